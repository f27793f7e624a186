"""A key, a section or a list that the schema declares needs no entry anywhere else."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import rulewright
from rulewright.rulebook.chapters import chapters
from rulewright.rulebook.differences import differences
from rulewright.rulebook.formula_text import FormulaText
from rulewright.rules import Layer, build
from rulewright.rules.layers import stack

ADDITIONS = {
    "class Limit(Part):": """
class Stage(Part):
    days: int = 1


class Curse(Part):
    short_key = "strength"
    minimal = {"strength": 1}
    strength: Expression
    stages: Parts[Stage] = key({}, noun="stage")
    modifiers: Parts[Modifier] = {}

""",
    "    point_buy": '    fed_by: Names = key((), "Its food.", "Grows on", refers="currencies")',
    "    combat: Combat": '    curses: Parts[Curse] = key({}, noun="curse")',
}
PROBE = """
import json
from rulewright.rulebook.chapters import handout
from rulewright.rulebook.differences import differences
from rulewright.rulebook.editor import forms
from rulewright.rulebook.editor.overlay import overlay_of
from rulewright.rules import BadRules, Layer, build
from rulewright.rules.json_schema import json_schema

old = build((Layer("game.toml", '''
name = "Game"
scores.wit = {}
currencies.gold = { name = "Gold" }
curses.Hex = "wit + 1"
curses.Rot = { strength = 2, modifiers = [{ to = "wit", amount = -1 }] }
'''),))
draft = forms.fill(overlay_of(old), "scores", "wit", {"fed_by": ["gold"]})
draft = forms.add(forms.add(draft, "curses", "Pox"), "curses_stages.Pox", "Fever")
draft = forms.fill(draft, "curses_stages.Pox", "Fever", {"days": ["3"]})
new = build(draft.layers)
try:
    build(draft.set_values({("scores", "wit", "fed_by"): ["goold"]}).layers)
except BadRules as refusal:
    problems = [each.message for each in refusal.problems]
print(json.dumps({
    "problems": problems,
    "form": [[b.label, b.sort, b.hint, b.value] for b in forms.blanks(new, "scores", "wit")],
    "differences": list(map(str, differences(old, new))),
    "handout": {
        f"{block.title}/{row.name}": row.said
        for chapter in handout(new) for block in chapter.blocks for row in block.rows
    },
    "schema": json_schema(),
}))
"""


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    """What a copy of the package shows, once its schema alone has been added to."""
    folder = tmp_path_factory.mktemp("source")
    shutil.copytree(Path(rulewright.__file__).parent, folder / "rulewright")
    schema = folder / "rulewright/rules/schema.py"
    text = schema.read_text("utf-8")
    for before, lines in ADDITIONS.items():
        text = text.replace(before, f"{lines}\n{before}")
    schema.write_text(text, "utf-8")
    command = [sys.executable, "-c", PROBE]
    return json.loads(
        subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout
    )


def test_a_new_key_is_in_the_form_the_differences_the_handout_and_the_json_schema(seen):
    assert ["Grows on", "many", "Its food.", ["gold"]] in seen["form"]
    assert "Scores, wit, grows on: none becomes Gold" in seen["differences"]
    assert seen["handout"]["Scores/wit"] == ["Grows on: Gold."]
    keys = seen["schema"]["$defs"]["Score"]["properties"]
    assert keys["fed_by"]["description"] == "Its food."


def test_what_a_new_key_refers_to_is_checked(seen):
    assert seen["problems"] == ["There is no currency called goold. Did you mean gold?"]


def test_a_new_section_has_its_short_form_its_effects_and_its_inner_list(seen):
    assert seen["handout"]["Curses/Hex"] == ["Strength: wit + 1."]
    assert seen["handout"]["Curses/Rot"] == ["Strength: 2.", "Adds -1 to wit."]
    assert seen["handout"]["Pox: stages/Fever"] == ["Days: 3."]
    assert "Added: Curses, Pox (Strength: 1; Stages: Fever (Days: 3))" in seen["differences"]
    forms = seen["schema"]["properties"]["curses"]["anyOf"][0]["additionalProperties"]["anyOf"]
    assert {"type": ["string", "number", "boolean"]} in forms


def game(text):
    return build(stack(Layer("game.toml", text)))


def test_a_row_or_a_key_is_not_taken_for_its_namesake_elsewhere():
    table = 'name = "Game"\n[tables.size]\nmodifiers = 1\nparty = {}'
    old, new = game(table.format(4)), game(table.format(5))
    assert list(map(str, differences(old, new))) == ["Size, party: 4 becomes 5"]
    rows = next(each for each in chapters(new) if each.key == "tables").blocks[0].rows
    assert [(row.name, row.cells) for row in rows] == [("modifiers", ("1",)), ("party", ("5",))]


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("not finished", "creation is not over"),
        ("not track.trained", "it is not learnt"),
        ("not any(track.children.trained)", "not any of its children is learnt"),
    ],
)
def test_not_denies_the_whole_of_what_follows(formula, words):
    assert FormulaText(game('name = "Game"'))(formula) == words
