"""Records inside a part are set from its own form."""

import pytest

from rulewright.errors import Refused
from rulewright.rulebook.chapters import chapters
from rulewright.rulebook.differences import differences
from rulewright.rulebook.editor import effect_forms, forms, formula_trial, nested_forms
from rulewright.rulebook.part_lists import list_called
from rulewright.rules import build
from tests.rulebook.games import draft_of

YES, NO = ["yes"], []


def combat(draft):
    return build(draft.layers).book.combat


def effects(draft, move):
    return [each.model_dump(exclude_defaults=True) for each in combat(draft).moves[move].effects]


def test_a_moves_effects_are_changed_added_and_taken_out():
    start = draft_of("karil")
    answers = {
        "effects.0.amount": ["2"],
        "effects.1": NO,
        "effects.2": NO,
        "effects.3": YES,
        "effects.3.do": ["condition"],
        "effects.3.condition": ["unconscious"],
        "effects.3.against": ["npc and Strength < 9"],
    }
    draft = forms.fill(start, "combat.moves", "carve", answers)
    assert effects(draft, "carve") == [
        {"do": "damage", "amount": 2},
        {"do": "condition", "condition": "unconscious", "against": "npc and str < 9"},
    ]
    (told,) = differences(start.rules, draft.rules)
    assert told.new.startswith("(The blow: deals damage; Amount: 2) and (The blow: gives a cond")


def test_keys_that_need_one_another_change_together():
    answers = {"needs": ["weapon"], "effects.0.do": ["drop"]}
    draft = forms.fill(draft_of("karil"), "combat.moves", "smash", answers)
    assert effects(draft, "smash") == [{"do": "drop"}]
    answers = {"needs": ["nothing"], "effects.0.do": ["break"]}
    assert effects(forms.fill(draft, "combat.moves", "smash", answers), "smash")[0]["do"] == "break"


def test_a_knockout_is_given_trimmed_and_taken_away():
    start, parts = draft_of("karil"), "combat.properties"
    answers = {"knockout": YES, "knockout.condition": ["unconscious"], "knockout.save": ["-2"]}
    given = combat(forms.fill(start, parts, "venomous", answers)).properties["venomous"].knockout
    assert (given.save, given.condition, given.rounds) == ("-2", "unconscious", "1d6")
    draft = forms.fill(start, parts, "stunning", {"knockout.versus": [""]})
    draft = forms.fill(draft, parts, "stunning", {"knockout.rounds": ["2d4"]})
    shown = next(
        e for e in forms.blanks(draft.rules, parts, "stunning") if e.key == "knockout.save"
    )
    assert shown.value == ("track.Victim's save",)
    draft = forms.fill(draft, parts, "stunning", {shown.key: list(shown.value)})
    kept = combat(draft).properties["stunning"].knockout
    assert (kept.save, kept.versus, kept.rounds) == ("track.knockout_save", "", "2d4")
    draft = forms.fill(draft, parts, "stunning", {"knockout": NO})
    assert combat(draft).properties["stunning"].knockout is None


def test_a_game_is_given_hit_dice_and_loses_them_again():
    draft = forms.add(draft_of("under-keep"), "combat.stats", "Bulk")
    key = list_called(draft.rules, "combat.stats").parts.find("Bulk").id
    draft = forms.fill(draft, "combat.stats", key, {"hit_dice": YES, "hit_dice.die": ["10"]})
    assert combat(draft).stats[key].hit_dice.model_dump() == {"die": 10, "half": 4, "gives": {}}
    with pytest.raises(Refused, match="Choose what it gives"):
        forms.fill(draft, "combat.stats", key, {"hit_dice": NO})
    stat = combat(forms.fill(draft, "combat.stats", key, {"gives": ["means:speed"]})).stats[key]
    assert (stat.hit_dice, stat.means) == (None, "speed")


def test_a_line_that_is_left_out_leaves_the_base_too():
    draft = forms.fill(
        draft_of("karil"), "combat.stats", "hd", {"hit_dice.gives": ["level=dice+1"]}
    )
    assert combat(draft).stats["hd"].hit_dice.gives == {"level": "dice+1"}


def test_a_check_counts_faces_for_its_outcomes():
    draft = forms.fill(draft_of(), "checks", "skill", {"counts": ["ones = 1\r\nhigh = 5, 6\n"]})
    draft = forms.fill(draft, "outcomes.skill", "success", {"when": ["high > ones"]})
    assert build(draft.layers).checks["skill"].counts == {"ones": (1,), "high": (5, 6)}


def test_a_list_is_picked_at_creation_or_not():
    draft = forms.fill(draft_of(), "ladders", "skill", {"pick": YES})
    assert draft.rules.ladders["skill"].pick.most == 1
    draft = forms.fill(draft, "ladders", "skill", {"pick.least": ["2"], "pick.most": ["3"]})
    pick = build(draft.layers).ladders["skill"].pick
    assert (pick.least, pick.most, pick.optional) == (2, 3, False)
    assert forms.fill(draft, "ladders", "skill", {"pick": NO}).rules.ladders["skill"].pick is None


@pytest.mark.parametrize("section", ["hands", "grapple", "morale"])
def test_a_section_of_fights_is_switched_on(section):
    draft = forms.fill(draft_of("dust-road"), "combat", "combat", {section: YES})
    assert getattr(combat(draft), section) is not None


@pytest.mark.parametrize(
    ("parts", "part", "answers", "said"),
    [
        ("combat.properties", "venomous", {"knockout": YES}, "“Failing it brings” needs an answer"),
        ("combat.stats", "hd", {"hit_dice.die": ["many"]}, "“Sides of a die”: should be a valid"),
        ("combat.stats", "hd", {"hit_dice.gives": ["level"]}, "Each line of “They also give”"),
        ("combat.moves", "smash", {"effects.0.do": ["note"]}, "note needs the key text"),
    ],
)
def test_a_bad_answer_is_refused(parts, part, answers, said):
    with pytest.raises(Refused, match=said):
        forms.fill(draft_of("karil"), parts, part, answers)


@pytest.mark.parametrize(
    ("parts", "part", "key", "typed"),
    [
        ("combat.moves", "smash", "effects.1.against", "npc or level > 0"),
        ("combat.properties", "venomous", "knockout.save", "track.rank"),
    ],
)
def test_a_formula_of_a_record_that_is_not_there_yet_has_its_names(parts, part, key, typed):
    names = effect_forms.names_in(draft_of("karil").rules, effect_forms.Place(parts, part, ""), key)
    reading = formula_trial.reading(names, typed)
    assert reading.result and not reading.problem


@pytest.mark.parametrize("game", ["karil", "skilless-loose", "lantern-court"])
def test_saving_what_a_form_shows_changes_nothing(game):
    start = draft = draft_of(game)
    blocks = [e for chapter in chapters(start.rules) for e in chapter.blocks if e.sort != "table"]
    values = {}
    for block in blocks:
        found = list_called(start.rules, block.address)
        for part in (found.need(row.id) for row in block.rows):
            asked = forms.blanks(start.rules, block.address, part.id or "untrained")
            shown = {each.key: list(each.value) for each in asked if each.sort != "formula"}
            answered = nested_forms.answered(part, shown)
            values |= {(*found.path_of(part), key): each for key, each in answered.items()}
    assert any(values.values())
    for path, value in values.items():
        draft = draft.set_whole(path, value)
    assert differences(start.rules, draft.rules) == []
