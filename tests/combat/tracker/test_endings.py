"""The end of a fight, and a fight that is opened again."""

from random import Random

import pytest

from rulewright.campaign.actions import gear, pools
from rulewright.campaign.fights import queries, setup, taps
from rulewright.campaign.fights.setup import Lineup
from rulewright.campaign.fights.stored_fight import opened
from rulewright.campaign.history import mends
from rulewright.combat.tracker import Deed, moves
from rulewright.errors import Refused
from rulewright.sheet import Account
from tests.combat.tracker.campaign_fight import FOE, ISOLDE, ODO, SESSKA, TAM

PARTY = (ODO, ISOLDE, SESSKA, TAM)


def second_wave(table, lines="Wolf"):
    setup.reinforce(table.gm, table.view.id, table.view.version, Lineup((), lines))


def test_a_lost_fight_stays_lost_until_newcomers_find_the_party_healed(table):
    table.start("Bandit")
    table.tap(moves.Hurt(PARTY, 99))
    pools.heal(table.gm, [table.party[ODO]])
    table.tap(moves.Hurt((ODO,), 1))
    assert (table.view.winner, table.view.combatant(ODO).status) == ("Foes", "standing")
    second_wave(table)
    assert table.view.waiting_for == (ODO,)


def test_a_fight_that_is_lost_on_the_sheets_stays_lost_unless_that_is_undone(table):
    table.start("Bandit")
    blow = pools.hurt(table.gm, table.party, 99)
    cure = pools.heal(table.gm, table.party)
    assert (table.view.winner, table.view.combatant(ODO).status) == ("Foes", "standing")
    assert queries.summons(table.gm) is None
    pools.hurt(table.gm, table.party[:1], 1)
    mends.undo(table.gm, cure.entry)
    mends.undo(table.gm, blow.entry)
    assert not table.view.is_over


def lost_on_the_sheets(table):
    """Sesska is blessed for some rounds, and the last of the party to stand."""
    table.start("Bandit")
    table.tap(moves.Hurt((ODO, ISOLDE, TAM), 99), moves.Afflict((SESSKA,), "blessed", 5))
    assert is_blessed(table)
    return pools.hurt(table.gm, [table.party[SESSKA]], 99).entry


def is_blessed(table):
    return bool(
        table.gm.campaign.ledger.holdings(table.party[SESSKA]).lines(Account.CONDITION, "blessed")
    )


def test_an_end_on_the_sheets_lifts_what_any_end_does(table):
    lost_on_the_sheets(table)
    assert not is_blessed(table)
    assert table.view.log[-1].text == "Victory: Foes."
    assert [each.outcome for each in queries.past(table.gm)] == ["Victory: Foes."]


@pytest.mark.parametrize("way", ["the fight's undo", "the last entry", "by its number"])
def test_an_end_on_the_sheets_goes_and_comes_back_with_its_cause(table, way):
    blow = lost_on_the_sheets(table)
    with pytest.raises(Refused, match="followed from a change to a sheet"):
        mends.undo(table.gm, table.view.version)
    if way == "the fight's undo":
        undoing = taps.undo(table.gm, table.view.id, table.view.version)
    else:
        undoing = mends.undo(table.gm, blow if way == "by its number" else None)
    assert (table.view.is_over, is_blessed(table), table.damage(SESSKA)) == (False, True, 0)
    mends.undo(table.gm, undoing.entry)
    assert (table.view.winner, is_blessed(table)) == ("Foes", False)


@pytest.mark.parametrize(("amount", "is_over"), [("1", False), ("50", True)])
def test_an_end_on_the_sheets_follows_a_correction(table, amount, is_over):
    mends.correct(table.gm, lost_on_the_sheets(table), amount)
    assert (table.view.is_over, is_blessed(table)) == (is_over, not is_over)


def test_a_second_wave_is_under_way_and_earns_its_own_award(table):
    fight = table.start("Bandit")
    table.tap(moves.Hurt((FOE,), 99))
    assert table.view.award.amount == 22
    taps.award(table.gm, fight, 22, table.party)
    second_wave(table)
    assert [each.outcome for each in queries.past(table.gm)] == [""]
    table.tap(moves.Hurt((FOE + 1,), 99))
    assert (table.view.award.amount, table.view.award.given) == (58, False)
    taps.award(table.gm, fight, 58, table.party)
    assert table.view.award.given
    assert [each.outcome for each in queries.past(table.gm)] == ["Victory: Party."]


def test_a_tap_stands_when_what_it_used_up_is_taken_back(table):
    isolde = table.party[ISOLDE]
    gift = gear.add(table.gm, isolde, "Smelling Salts", 2)
    table.start("Ox: hp 99, damage 0")
    table.tap(moves.Declare(ISOLDE, Deed("use", "Smelling Salts", ODO)), moves.Begin())
    table.play(lambda view: view.prompt.who == ISOLDE)
    table.tap(table.view.prompt.options[0].move, moves.Hurt((ISOLDE,), 2))
    mends.undo(table.gm, gift.entry, "cascade")
    assert table.gm.campaign.ledger.holdings(isolde).total(Account.ITEM, "Smelling Salts") == 0
    assert table.damage(ISOLDE) == 2


def test_newcomers_roll_as_their_like_do(table):
    table.start("Bandit", real_dice=True, gm_dice=True)
    second_wave(table)
    assert table.view.combatant(FOE + 1).private.real_dice


def test_the_fallen_cannot_flee(table):
    table.start("2 Bandit")
    table.tap(moves.Hurt((FOE,), 99))
    with pytest.raises(Refused, match="Bandit 1 is down"):
        table.tap(moves.SetStatus((FOE,), "fled"))


def an_event(table, rng):
    view = table.view
    who = rng.choice(view.combatants).who
    holder = rng.choice(table.party)
    events = [
        lambda: table.tap(moves.Hurt((who,), rng.choice([1, 99, 99, -3]))),
        lambda: table.tap(moves.Hurt(PARTY, 99)),
        lambda: table.tap(moves.SetHitPoints(who, rng.randint(0, 3))),
        lambda: table.tap(moves.SetStatus((who,), rng.choice(["standing", "fled", "removed"]))),
        lambda: table.tap(
            moves.SetControl(PARTY[: rng.randint(1, 4)], rng.choice(["tactic", "asked"]))
        ),
        lambda: pools.heal(table.gm, [holder]),
        lambda: pools.hurt(table.gm, [holder], rng.choice([1, 99])),
        lambda: second_wave(table),
        lambda: table.tap(view.prompt.options[0].move) if view.prompt.options else None,
        table.undo if not view.is_untouched else lambda: None,
    ]
    place = rng.randrange(len(events))
    events[place]()
    return place


@pytest.mark.parametrize("seed", range(4))
def test_the_state_of_a_fight_follows_from_its_combatants(table, seed):
    rng = Random(seed)
    key = table.start("2 Bandit")
    for _ in range(45):
        before = opened(table.gm, key)
        try:
            an_event(table, rng)
        except Refused:
            continue
        stored = opened(table.gm, key)
        fight, is_undone = stored.fight, stored.version < before.version
        for who in fight.everyone:
            stance = fight.stance(who)
            if who in PARTY:
                assert stance.hit_points == fight.fighters[who].hit_points - table.damage(who)
            if not fight.state.agenda or fight.is_over:
                assert (
                    (stance.status == "down")
                    <= (stance.hit_points == 0)
                    <= (stance.status != "standing")
                )
        assert fight.is_over or len(fight.sides_standing()) > 1
        assert bool(queries.past(table.gm)[0].outcome) == fight.is_over
        if before.fight.is_over and not fight.is_over and not is_undone:
            assert stored.version > before.version
            assert sum(map(fight.is_standing, fight.everyone)) >= sum(
                map(before.fight.is_standing, before.fight.everyone)
            )
        if before.fight.prompt.kind == fight.prompt.kind == "declare" and not is_undone:
            has_declared = any(each.deed for each in fight.state.stances)
            assert fight.awaited() or not has_declared
