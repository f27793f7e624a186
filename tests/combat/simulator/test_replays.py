"""A simulated fight is one that the tracker would play, draw for draw."""

from collections import Counter
from random import Random

import pytest

from rulewright.combat.tracker import Fight, fight_rules, moves
from tests.combat.simulator.brawls import EASY, GAMES, HEXER, SHORT, a_fight, a_fight_under_way
from tests.combat.simulator.replays import replayed
from tests.combat.tracker.scripted_fight import (
    ANA,
    BO,
    CLUB,
    EXAMPLES,
    ScriptedFight,
    fighters,
    game,
)

EACH_GAME = pytest.mark.parametrize(("name", "changes"), GAMES, ids=range(len(GAMES)))


@EACH_GAME
def test_fresh_fights_are_the_trackers(name, changes):
    rng = Random(f"fresh {name} {changes}")
    count = 1 if name in EXAMPLES else 4
    story = "\n".join(replayed(a_fight(rng, name, changes), seed, 2) for seed in range(count))
    assert "is down" in story


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("Pistol", ["volley", "reloads"]),
        ("Foil, tactic smash", ["breaks"]),
        ("Foil, tactic carve", ["flees"]),
        ("Foil, tactic disarm", ["picks up"]),
        ("Master Blackjack, str 18, tactic kidnapper", ["Backstab on", "struggles", "the save"]),
        ("Foil, offhand Main Gauche, tactic shield", ["on guard"]),
        ("Fangs", ["is poisoned"]),
        ("Foil, mage level 5", ["casts Fire Burst"]),
        ("Foil, mage level 3, tactic hexer", ["is asleep"]),
        ("Blackjack, cleric level 1", ["regains"]),
    ],
)
def test_each_kind_of_deed_is_the_trackers(line, words):
    rules = game("karil", SHORT + EASY + HEXER)
    lines = [f"2 Friend: hp 14, thac0 14, side Party, {line}", "2 Foe: hp 16, Sabre, morale 7"]
    story = replayed(Fight(fight_rules(rules), fighters(rules, *lines)), 1, 4)
    assert [each for each in words if each not in story] == []


@EACH_GAME
def test_fights_taken_up_at_any_moment_are_the_trackers(name, changes):
    rng, moments = Random(f"under way {name} {changes}"), Counter()
    for seed in range(2):
        for fight in a_fight_under_way(rng, name, changes):
            moment = fight.state.agenda[0].do if fight.state.agenda else "declare"
            if moments[moment] < 1 or rng.random() < 0.03:
                moments[moment] += replayed(fight, seed, 1) is not None
    assert {"declare", "turn", "use" if name in EXAMPLES else "attack"} <= set(+moments)


def test_a_knockout_out_of_turn_can_be_taken_up_at_each_step():
    ring = ScriptedFight(f"{CLUB}, mastery Master", "hp 90, Foil", "hp 5, Foil")
    ring.stance(ANA).holds, ring.stance(ANA).threat = BO, 0
    ring.begin().play(5, 1, 9)
    ring.push(moves.Interrupt(ANA, "backstab"))
    moments = []
    while (moment := ring.state.agenda[0].do) != "turn":
        moments.append(moment)
        replayed(ring, 1, 3)
        ring.push(moves.Rolled(1))
    assert moments == ["damage", "saving", "stun"]
    replayed(ring, 1, 3)
