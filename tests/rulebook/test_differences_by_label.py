"""The preview of edits speaks as the forms do."""

from rulewright.rulebook.differences import differences
from rulewright.rulebook.editor import forms
from tests.rulebook.games import draft_of


def told(before, after):
    return list(map(str, differences(before.rules, after.rules)))


def test_a_new_score_and_a_changed_one():
    start = draft_of()
    draft = forms.fill(forms.add(start, "scores", "Heart"), "scores", "body", {"least": ["1"]})
    assert told(start, draft) == [
        "Scores, Body, lowest at creation: 0 becomes 1",
        "Added: Scores, Heart (If none is given: 1; Lowest at creation: 0; At most: 3)",
    ]


def test_a_new_list_is_one_change_and_leaves_out_what_nobody_chose():
    start = draft_of()
    draft = forms.fill(forms.add(start, "ladders", "Oath"), "ladders", "oath", {"check": ["skill"]})
    assert told(start, draft) == [
        "Added: Oath (Steps: Learnt (price: 2); Paid in: advances; Rolled as: Skill check)"
    ]


def test_a_new_formula_goes_by_names():
    start = forms.fill(draft_of(), "scores", "mind", {"name": ["Quick Wits"]})
    draft = forms.add(start, "values", "Pace")
    draft = forms.fill(draft, "values", "pace", {"formula": ["2 * Quick Wits"]})
    assert told(start, draft) == ["Added: Worked-out numbers, Pace (Worked out as: 2 * Quick Wits)"]
