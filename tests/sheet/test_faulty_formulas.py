"""A formula that fails in play says whose it is."""

import pytest

from rulewright.errors import Refused
from rulewright.rulebook.editor.samples import sample_sheet
from rulewright.rulebook.starter import small_game
from rulewright.rules import Layer, restore
from rulewright.sheet import Sheet
from rulewright.sheet.checks.attempts import Attempt

FAULTY = """
[values.pace]
name = "Pace"
formula = "12 / (body - 1)"
[values.stride]
formula = "pace * 2"
[currencies.doom]
secret = true
[values.dread]
formula = "doom / 0"
[checks.skill.modifiers.Luck]
formula = "3 % (mind - 1)"
"""


@pytest.fixture
def sheet():
    return sample_sheet(restore((Layer("game.toml", small_game("Marsh") + FAULTY),)))


def first_line(work):
    with pytest.raises(Refused) as caught:
        work()
    return str(caught.value).splitlines()[0]


@pytest.mark.parametrize("formula", ["pace", "stride + 1"])
def test_only_the_part_at_fault_is_named(sheet, formula):
    said = "In Pace (Worked out as): This divides by zero."
    assert first_line(lambda: sheet.evaluate(formula)) == said
    assert first_line(lambda: sheet.explain(formula, "Sum")) == said
    assert first_line(lambda: sheet.inputs(formula, {}, frozenset())) == said


def test_a_part_inside_another_is_named_with_its_owner(sheet):
    said = first_line(lambda: Attempt(sheet, sheet.rules.tracks["Scuffling"]).odds)
    assert said == "In Skill check, Luck (Worked out as): This divides by zero."


def test_a_typed_formula_belongs_to_no_part(sheet):
    assert first_line(lambda: sheet.evaluate("1 / 0")) == "This divides by zero."


@pytest.mark.parametrize("is_gm", [True, False])
def test_a_secret_part_is_named_to_the_gm_alone(sheet, is_gm):
    viewed = Sheet(sheet.rules, sheet.holdings, is_for_gm=is_gm)
    assert ("dread" in first_line(lambda: viewed.evaluate("dread"))) == is_gm
