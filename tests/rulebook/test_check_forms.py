"""What the forms of a check say, and warn of, while a GM makes a dice pool of it."""

from rulewright.rulebook.editor import forms, formula_trial, outcomes
from rulewright.rulebook.editor.formula_names import names_at
from tests.rulebook.games import draft_of, every_game

POOL = {"roll": ["(modifier)d6cs>=5"], "target": ["1"]}


def blank(draft, parts, part, key):
    return next(each for each in forms.blanks(draft.rules, parts, part) if each.key == key)


def test_a_total_is_shown_only_if_it_is_given_and_then_it_holds():
    draft = forms.fill(draft_of(), "checks", "skill", POOL)
    assert blank(draft, "checks", "skill", "total").value == ("",)
    draft = forms.fill(draft, "checks", "skill", {"total": ["roll + modifier"]})
    assert draft.rules.checks["skill"].total == "roll + modifier"
    draft = forms.fill(draft, "checks", "skill", {"total": [""]})
    assert draft.rules.checks["skill"].total == "roll"


def test_an_outcome_that_makes_the_best_rolls_fail_is_named():
    draft = forms.add(forms.fill(draft_of(), "checks", "skill", POOL), "outcomes.skill", "Triumph")
    draft = forms.fill(draft, "outcomes.skill", "Triumph", {"when": ["total >= target + 2"]})
    assert not outcomes.hidden_outcomes(draft.rules)
    draft = forms.fill(draft, "outcomes.skill", "Triumph", {"success": []})
    assert "so they fail" in outcomes.hidden_outcomes(draft.rules)["skill", "Triumph"]


@every_game
def test_no_fumble_is_taken_for_such_a_slip(game):
    assert not outcomes.hidden_outcomes(draft_of(game).rules)


def test_an_outcome_has_no_value_while_its_roll_is_broken():
    draft = forms.fill(draft_of(), "checks", "skill", {"roll": ["(modifier)d6>=5"]})
    names = names_at(draft.rules, ("checks", "skill", "outcomes", "success", "when"))
    assert formula_trial.reading(names, "total >= target").result == "unknown"


def test_a_part_is_not_offered_to_itself():
    draft = forms.add(forms.add(draft_of(), "pools", "Ward"), "pools", "Blood")
    assert dict(blank(draft, "pools", "ward", "shields").options) == {
        "": "Not set",
        "blood": "Blood",
    }


def test_a_tick_is_explained_unless_its_label_does_that():
    draft = draft_of("karil")
    assert blank(draft, "combat.properties", "stunning", "natural").hint.startswith("Never drawn")
    assert blank(draft, "currencies", "xp", "secret").hint == ""
