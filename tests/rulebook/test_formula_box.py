import pytest

from rulewright.rulebook import chapters
from rulewright.rulebook.differences import differences
from rulewright.rulebook.editor import effect_forms, first_fight, forms
from rulewright.rulebook.editor.effect_forms import Place, names_in
from rulewright.rulebook.editor.formula_trial import FormulaReading, reading
from rulewright.rulebook.editor.playtest import playtest
from rulewright.rulebook.editor.samples import sample_sheet
from rulewright.rulebook.part_lists import list_called
from tests.rulebook.games import draft_of, every_game

STAMINA, HARM = Place("values", "stamina", ""), Place("actions", "Attack", "effects")


@pytest.fixture(scope="module")
def draft():
    draft = forms.fill(draft_of(), "scores", "body", {"name": ["Might"]})
    for name in ("Quick Wits", "Quick", "Cat's Grace", "Fire"):
        draft = forms.add(draft, "scores", name)
    return first_fight.add(draft, {})


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("6 + 2 * Might", "6 + 2 * body"),
        ("quick  wits+Quick*body", "quick_wits+quick*body"),
        ("max(Cat's Grace, Cat's Grace)", "max(cat_s_grace, cat_s_grace)"),
        ("Old Tales + Scuffling.rank", "tracks['Old Tales'] + tracks.Scuffling.rank"),
        ("pools.Stamina.spent + Might", "pools.stamina.spent + body"),
        ("(Might)d6 + 1d8[Fire] # Might", "(body)d6 + 1d8[Fire] # Might"),
        (
            "if 'Might' == \"Fire\" then Mightier else Might",
            "if 'Might' == \"Fire\" then Mightier else body",
        ),
    ],
)
def test_a_formula_is_typed_with_names_and_kept_with_ids(draft, typed, written):
    assert names_in(draft.rules, STAMINA, "formula").written(typed) == written


def test_a_name_with_an_ampersand_is_shown_as_it_was_given(draft):
    renamed = forms.fill(draft, "scores", "body", {"name": ["Nerve & Steel"]})
    assert names_in(renamed.rules, STAMINA, "formula").shown("2 * body") == "2 * Nerve & Steel"


def test_a_formula_follows_a_renaming(draft):
    draft = forms.fill(draft, "values", "stamina", {"formula": ["Might + Quick Wits"]})
    draft = forms.fill(draft, "scores", "quick_wits", {"name": ["Cunning"]})
    shown = {each.key: each.value for each in forms.blanks(draft.rules, "values", "stamina")}
    assert (shown["formula"], draft.problems) == (("Might + Cunning",), [])


def test_an_effect_reads_the_target_and_the_rolls_by_name(draft):
    typed = "Damage + Might - target.Quick Wits"
    draft = effect_forms.fill(draft, HARM, "effects-harm", {"harm": [typed], "to": ["target"]})
    effect = list(draft.rules.actions["Attack"].effects.values())[-1]
    assert (effect.harm, draft.problems) == ("damage + body - target.quick_wits", [])


@pytest.mark.parametrize(
    ("place", "key", "typed", "result", "given"),
    [
        (STAMINA, "formula", "6 + 2 * Might", "8", ": Might 1"),
        (HARM, "harm", "2d6 + target.Might", "2d6+1, 8 on average", ": target.Might 1"),
        (
            Place("ladders", "skill", ""),
            "price",
            "step.price * 3",
            "6",
            ", in Scuffling at Adept: step.price 2",
        ),
        (
            Place("outcomes.skill", "success", ""),
            "when",
            "total >= 12",
            "16.7% of rolls",
            ", in Scuffling",
        ),
        (Place("rests", "rest", "effects"), "when", "days > 3", "no", ": days 1"),
    ],
)
def test_a_formula_is_worked_out_on_a_sample(draft, place, key, typed, result, given):
    found = reading(names_in(draft.rules, place, key), typed)
    assert found == FormulaReading(result, f"A sample character{given}")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("Migth", "nothing called Migth"),
        ("total", "not known at this point"),
        ("1 / 0", "zero"),
        ("Stamina + 1", "from itself"),
    ],
)
def test_a_mistake_is_told_while_it_is_typed(draft, typed, said):
    assert said in reading(names_in(draft.rules, STAMINA, "formula"), typed).problem


def test_only_the_names_that_fit_are_offered(draft):
    def offered(place, key, typed=""):
        return [
            (e.phrase, begun) for e, begun in names_in(draft.rules, place, key).completions(typed)
        ]

    assert offered(STAMINA, "formula", "2 * quick w") == [("Quick Wits", "quick w")]
    assert not {"total", "Stamina", "Damage"} & dict(offered(STAMINA, "formula")).keys()
    assert {"total", "Damage", "target.Armour", "Might"} <= dict(offered(HARM, "harm")).keys()


@every_game
def test_every_formula_reads_back_unchanged_and_has_a_value(game):
    rules, seen = draft_of(game).rules, 0
    blocks = (each for chapter in chapters.chapters(rules) for each in chapter.blocks)
    for block, row in ((b, row) for b in blocks if b.sort != "table" for row in b.rows[:4]):
        part = list_called(rules, block.address).need(row.id)
        asked = [
            (Place(block.address, row.id, ""), part, forms.blanks(rules, block.address, row.id))
        ]
        for place, _ in effect_forms.effects_of(rules, block.address, row.id)[:3]:
            asked.append(
                (place, getattr(part, place.under)[place.id], effect_forms.blanks(rules, place))
            )
        for place, owner, blanks in asked:
            for blank in (e for e in blanks if e.sort == "formula" and e.value[0] and not e.under):
                names, seen = names_in(rules, place, blank.key), seen + 1
                assert names.written(blank.value[0]) == getattr(owner, blank.key)
                if blank.key in owner.model_fields_set:
                    assert reading(names, blank.value[0]).problem == "", (place, blank)
                assert all(
                    names.written(e.phrase) in (e.formula, e.phrase) for e in names.offers[:30]
                )
    assert seen > 5


def test_a_try_shows_what_a_pending_edit_moves(draft):
    edited = forms.fill(draft, "checks", "skill", {"target": ["9"]})
    roll = playtest(sample_sheet(edited.rules), draft.rules, "wayf", seed=3)["Rolls"][0]
    assert roll.now == "2d6, modifier +1: success 41.7%, failure 58.3%"
    assert roll.was == "2d6, modifier +1: success 58.3%, failure 41.7%"
    assert roll.rolled.startswith("Rolled 2d6")


@every_game
def test_every_game_can_be_tried(game):
    rules = draft_of(game).rules
    results = playtest(sample_sheet(rules), rules, "", seed=1)
    assert "%" in results["Rolls"][0].now
    assert ("The next step costs" in results) == (game != "skilless-basic")
    assert all(each.log for each in results.get("Fights", ()))


def test_a_preview_tells_a_changed_formula_by_names(draft):
    changed = forms.fill(draft, "values", "stamina", {"formula": ["Might + Quick Wits"]})
    assert list(map(str, differences(draft.rules, changed.rules))) == [
        "Worked-out numbers, Stamina, worked out as: 6 + 2 * Might becomes Might + Quick Wits"
    ]
