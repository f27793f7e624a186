import re

import pytest

from rulewright.analysis.audit import audit
from rulewright.analysis.planner import plan, read_goals, tabulation
from tests.analysis.test_planner import finished
from tests.rulesets.games import game, refusal, written

SMALL = """
name = "Small"
currencies.points = {{}}
currencies.gold = {{ money = true, sells_for = "{sells_for}" }}
[ladders.skill]
steps = "1..4"
currency = "points"
price = 1
check = "test"
{ladder}
[tracks.skill]
Runes = {{}}
[checks.test]
roll = "d6"
target = 6
modifiers.Rank = "{modifier}"
outcomes.fumble = "total <= 3"
outcomes.success = {{ when = "total >= target", success = true }}
outcomes.failure = {{}}
{more}
"""


def small(more="", ladder="", modifier="track.rank", sells_for="price"):
    text = SMALL.format(more=more, ladder=ladder, modifier=modifier, sells_for=sells_for)
    return found(written(text))


def found(rules):
    return {(each.code, each.subject): each for each in audit(rules)}


def test_a_level_cap_is_followed_for_each_class_alone():
    findings = found(game("under-keep"))
    burglar, warden = (findings["earliest_level", e].figures for e in ("Burglar", "Warden"))
    assert (burglar["rank 5"], burglar["rank 23"]) == (2, 20)
    assert (warden["rank 11"], warden["rank 12"]) == (19, "never")
    assert not {"not_audited", "idle_gate"} & {code for code, _ in findings}
    assert findings["earliest_action", "Scholar"].figures["level 3"] == "Ember Fan"
    assert findings["gear_bonus", "Grapnel"].figures["price_in_steps"] == 2


def test_a_gate_is_not_idle_for_a_step_that_everyone_starts_with():
    gate = 'start = 1\ngates.Shut = { only_if = "false", otherwise = "No." }'
    findings = small(ladder=gate)
    assert ("idle_gate", "Shut") not in findings
    assert "At Runes 2, paying is not enough" in findings["whole_price", "skill"].text


def test_a_price_is_counted_from_where_the_track_starts():
    assert found(game("free-company"))["whole_price", "Attribute"].figures["total"] == 80


def test_an_outcome_that_needs_more_dice_than_a_step_has_is_not_called_always_possible():
    text = SMALL.format(more="", ladder="", modifier="track.rank", sells_for="price")
    text = text.replace('"d6"', '"(max(1, modifier))d6cs>=6"')
    findings = found(written(text.replace("total <= 3", "total == 3")))
    assert ("outcome_always_possible", "fumble") not in findings
    assert "cannot happen" in findings["outcome_impossible", "fumble"].text


def test_steps_that_are_bare_numbers_are_named_by_their_track():
    findings = small(modifier="2 * track.rank")
    assert findings["cannot_fail", "skill"].text.startswith("From Runes 3 to Runes 4, a roll")
    assert findings["outcome_impossible", "fumble"].text == (
        "In Runes, the outcome “fumble” cannot happen from Runes 2 to Runes 4. "
        "At other steps it is ruled out by a further +1 at Runes 1."
    )
    assert not any(re.search(r"\b(at|and) \d\b", each.text) for each in findings.values())


def test_where_one_rolls_under_the_modifier_a_bonus_is_more_of_it():
    text = SMALL.format(more="", ladder="", modifier="track.rank", sells_for="price")
    text = text.replace("target = 6", 'total = "roll"\nbetter = "low"')
    text = text.replace("total <= 3", "roll > modifier + 1").replace(">= target", "<= modifier")
    assert "a further +2 to be certain" in found(written(text))["cannot_fail", "skill"].text


@pytest.mark.parametrize(
    "use",
    [
        'pools.mana = "tracks.Runes.rank"',
        'actions.Bolt.effects = [{ harm = "tracks.Runes.rank" }]\n'
        "pools.hits = { most = 5, life = true }",
        'ladders.art = { steps = "1..1", currency = "points", price = "9 - tracks.Runes.rank" }\n'
        "tracks.art.Carving = {}",
    ],
)
def test_a_step_is_not_idle_if_it_changes_a_pool_a_spell_or_a_price(use):
    flat = SMALL.format(more="", ladder="", modifier="0", sells_for="price")
    assert found(written(flat))["idle_step", "Runes"].is_flaw
    assert ("idle_step", "Runes") not in found(written(f"{use}\n{flat}"))


def test_spells_that_nobody_can_know_or_pay_for():
    findings = small("""
        [pools]
        mana = "tracks.Runes.rank"
        [actions]
        Spark = { costs = [{ pool = "mana", amount = 2 }] }
        Storm = { costs = [{ pool = "mana", amount = 5 }] }
        Wish = { known = "tracks.Runes.rank >= 5" }
    """)
    assert findings["earliest_action", "Runes"].figures == {"Runes 2": "Spark"}
    flaws = {key for key, each in findings.items() if each.is_flaw}
    assert flaws == {("unpayable_action", "Storm"), ("unknown_action", "Wish")}


def test_gear_that_makes_a_roll_certain_or_makes_money():
    lens = (
        '[items.Lens]\nprice = "4 gold"\nequip = "worn"\nmodifiers = [{ to = "check", amount = 2 }]'
    )
    findings = small(lens, sells_for="price + 1")
    assert findings["gear_cannot_fail", "Lens"].figures["step"] == "3"
    assert findings["profitable_sale", "Gear"].figures == {"Lens": "1 gold"}
    assert ("profitable_sale", "Gear") not in small(lens)


def test_rules_that_multiply_are_refused_before_anything_is_tabulated(monkeypatch):
    tracks = "\n".join(f"S{place} = {{}}" for place in range(1000))
    rules = written(f"""
        name = "Sprawl"
        currencies.points = {{}}
        [ladders.skill]
        steps = "1..3"
        currency = "points"
        price = 1
        grants.all = {{ ladder = "skill", points = 1 }}
        [tracks.skill]
        {tracks}
    """)
    monkeypatch.delattr(tabulation.Tabulation, "offers")
    sheet, limit = finished(rules), "limit of 1,000,000 steps"
    assert limit in refusal(plan, sheet, read_goals(sheet, ["S0>=2"]))
    (finding,) = audit(rules)
    assert (finding.code, limit in finding.text) == ("not_audited", True)


def test_steps_that_leave_the_chance_alone_are_named_by_their_price():
    texts = " ".join(each.text for each in audit(game("free-company")))
    assert "What is paid from rank 9 to rank 10 adds nothing to that chance." in texts
