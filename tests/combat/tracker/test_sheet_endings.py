"""A fight that is ended from a sheet, and what mends do to that end."""

from random import Random

import pytest

from rulewright.campaign import Visit
from rulewright.campaign.actions import characters, pools
from rulewright.campaign.backup.archive_export import archive
from rulewright.campaign.backup.archive_import import new_from_file
from rulewright.campaign.fights import queries, sheet_endings, taps
from rulewright.campaign.fights.stored_fight import opened
from rulewright.campaign.history import mends
from rulewright.combat.tracker import moves
from rulewright.errors import Refused
from tests.combat.tracker.campaign_fight import ISOLDE, ODO, SESSKA, TAM


@pytest.fixture
def last_stand(table):
    """Only Isolde, who is on a phone, still stands."""
    table.start("Bandit")
    table.tap(moves.Hurt((ODO, SESSKA, TAM), 99))
    return table


def hurt(table, amount, by=None):
    return pools.hurt(by or table.gm, [table.party[ISOLDE]], amount).entry


def left(table):
    return table.view.combatant(ISOLDE).private.hit_points


def test_the_end_goes_with_harm_that_was_brought_back(last_stand):
    table = last_stand
    blow = hurt(table, 99)
    mends.undo(table.gm, mends.undo(table.gm, blow).entry)
    mends.undo(table.gm)
    assert (table.view.is_over, table.damage(ISOLDE)) == (False, 0)


def test_the_end_goes_with_harm_that_was_corrected(last_stand):
    table = last_stand
    blow = hurt(table, 1)
    mends.correct(table.gm, blow, "99")
    assert table.view.is_over
    mends.undo(table.gm, blow)
    assert not table.view.is_over


def test_the_end_goes_with_a_correction(last_stand):
    table = last_stand
    mends.undo(table.gm, mends.correct(table.gm, hurt(table, 1), "99").entry)
    assert (table.view.is_over, table.damage(ISOLDE)) == (False, 1)


def test_the_end_goes_with_earlier_harm_that_it_needed(last_stand):
    table = last_stand
    first = hurt(table, left(table) - 1)
    hurt(table, 1)
    mends.undo(table.gm, first)
    assert (table.view.is_over, table.damage(ISOLDE)) == (False, 1)


def test_an_end_that_still_follows_stands_though_all_are_healed(last_stand):
    table = last_stand
    blow = hurt(table, 99)
    pools.heal(table.gm, table.party)
    mends.correct(table.gm, blow, "50")
    assert table.view.winner == "Foes"
    table.undo()
    assert not table.view.is_over


def test_a_player_takes_back_a_slip_that_ended_the_fight(last_stand):
    table = last_stand
    mends.undo(table.phone, hurt(table, 99, table.phone))
    assert (table.view.is_over, table.damage(ISOLDE)) == (False, 0)


def test_an_award_keeps_the_end_until_it_is_undone(last_stand):
    table = last_stand
    blow = hurt(table, 99)
    taps.award(table.gm, table.view.id, 40, table.party)
    mends.undo(table.gm, blow)
    assert table.view.award.given
    table.undo()
    assert not table.view.award.given
    table.undo()
    assert not table.view.is_over


@pytest.mark.parametrize("then", ["award", "note", "new fight"])
def test_an_end_that_was_never_written_is_written_first(last_stand, monkeypatch, then):
    """As in a campaign of the first release."""
    table = last_stand
    with monkeypatch.context() as patch:
        patch.setattr(sheet_endings, "follow", lambda *_: None)
        blow = hurt(table, 99)
    if then == "award":
        taps.award(table.gm, table.view.id, 40, table.party)
        assert table.view.award.given
    elif then == "note":
        characters.keep_notes(table.gm, table.party[ODO], "Lost")
        mends.undo(table.gm, blow)
        assert not table.view.is_over
    else:
        table.party = []
        table.start("Wolf, side Pack\nBandit")
        assert queries.past(table.gm)[1].outcome == "Victory: Foes."


def test_an_export_keeps_the_end_with_its_cause(last_stand, tmp_path):
    hurt(last_stand, 99)
    (tmp_path / "all.json").write_text("".join(archive(last_stand.gm)), "utf-8")
    with new_from_file(tmp_path / "b.campaign", tmp_path / "all.json") as campaign:
        gm = Visit(campaign)
        assert queries.current(gm) == last_stand.view
        mends.undo(gm)
        assert not queries.current(gm).is_over


@pytest.mark.parametrize("seed", range(4))
def test_however_harm_is_mended_undo_leads_back_to_the_fight(last_stand, seed):
    table, rng = last_stand, Random(seed)
    version, entries = table.view.version, [hurt(table, 1)]
    for _ in range(25):
        entry, amount = rng.choice(entries), rng.choice([1, 4, 99])
        try:
            match rng.randrange(4):
                case 0:
                    entries.append(hurt(table, amount))
                case 1:
                    entries.append(mends.correct(table.gm, entry, str(amount)).entry)
                case _:
                    entries.append(mends.undo(table.gm, entry).entry)
        except Refused:
            continue
        stored = opened(table.gm, table.view.id)
        assert stored.was_over == stored.fight.is_over == (left(table) == 0)
    for _ in entries:
        if table.view.is_over:
            table.undo()
    assert table.view.version == version
