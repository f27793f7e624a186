"""Whatever is remembered must be just what would be worked out afresh, for whoever asks."""

from contextlib import suppress
from dataclasses import fields, is_dataclass
from pathlib import Path
from random import Random

import pytest

from rulewright.campaign import Campaign, Visit
from rulewright.campaign.access import seating
from rulewright.campaign.actions import characters, gm, pools, rolls, spending
from rulewright.campaign.fights import queries, setup, taps
from rulewright.campaign.history import log, mends
from rulewright.campaign.history.recent import MOST_LINES, recent
from rulewright.campaign.views import sheets, shop
from rulewright.campaign.views.track_cache import TrackCache
from rulewright.campaign.views.tracks import track_view
from rulewright.errors import Refused
from rulewright.formula import Working
from rulewright.formula.work_limit import TooMuchWork, bounded
from rulewright.sheet import Account, Holdings, Particular, Posting, Sheet, order, quote
from tests.analysis.random_games import random_game

EXAMPLES = Path(__file__).parents[2] / "examples"
GAMES = [
    "karil",
    "skilless-basic",
    str(EXAMPLES / "under-keep.toml"),
    str(EXAMPLES / "fog-harbour.toml"),
]


def seated_party(visit):
    characters.add_sample_party(visit)
    party = [each.id for each in visit.party()]
    seating.seat_characters(visit, party)
    seats = (visit.campaign.seats.get(visit.holder(each).seat) for each in party)
    return party, [Visit(visit.campaign, seat) for seat in seats]


def change_something(visit, holder, rng):
    rules, luck = visit.rules, rng.random()
    with suppress(Refused):
        if luck < 0.5:
            spending.buy(visit, holder, rng.choice(list(rules.tracks)), confirm=True)
        elif luck < 0.75:
            gm.award(
                visit, rng.choice((1, 300, 4000)), rng.choice(list(rules.currencies)), [holder]
            )
        elif luck < 0.85:
            pools.hurt(visit, [holder], rng.choice((1, 50)))
        else:
            mends.undo(visit, visit.campaign.ledger.position())


def without_workings(value):
    if isinstance(value, Working):
        return None
    if is_dataclass(value):
        return [without_workings(getattr(value, each.name)) for each in fields(value)]
    if isinstance(value, dict):
        value = tuple(value.items())
    return list(map(without_workings, value)) if isinstance(value, tuple) else value


@pytest.mark.parametrize("game", GAMES, ids=lambda game: Path(game).stem)
def test_sheets_and_shops_are_those_worked_out_afresh(begin, game):
    visit, rng = begin(game), Random(3)
    (holder, *_), (player, *_) = seated_party(visit)
    for _ in range(8):
        change_something(visit, holder, rng)
        for viewer in rng.sample([visit, player], 2):
            who, secrets = visit.holder(holder), viewer.is_gm
            fresh = sheets.view_of_sheet(visit.sheet(who, explaining=True), who, secrets)
            fresh = sheets.with_earnings(visit, fresh)
            assert sheets.sheet_view(viewer, holder) == fresh
            quick = sheets.sheet_view(viewer, holder, workings=False)
            assert without_workings(quick) == without_workings(fresh)
            glance = next(each for each in sheets.glances(viewer) if each.holder == who)
            assert (glance.values, glance.flags) == (quick.values, quick.flags)
            sheet = visit.sheet(who)
            for shelf in shop.browse(viewer, holder).sections:
                for shown in shelf.tracks:
                    plain = track_view(sheet, shown.track, secrets)
                    assert (shown.offer, shown.check) == (plain.offer, plain.check)
                    assert (shown.values, shown.banked) == (plain.values, plain.banked)


@pytest.mark.parametrize("seed", range(25))
def test_offers_under_every_kind_of_price_gate_and_grant(seed):
    rng = Random(seed)
    rules = random_game(rng)
    tracks = list(rules.tracks.values())
    particulars = {Particular.NAME: "Ana", Particular.KIND: "character", Particular.FINISHED: "yes"}
    sheet = Sheet(
        rules,
        Holdings(Posting(Account.PARTICULAR, key, 1, text) for key, text in particulars.items()),
    )
    for _ in range(10):
        holdings = quote(sheet, order(sheet, "", rng.choice(tracks))).after
        for key in rules.currencies:
            gap = rng.randrange(-1, 6) - holdings.total(Account.BALANCE, key)
            holdings.post(Posting(Account.BALANCE, key, gap))
        sheet = Sheet(rules, holdings)
        offers = TrackCache(sheet, secrets=True, priced=True)
        assert list(map(offers.view, tracks)) == [track_view(sheet, e, True) for e in tracks]


def test_a_price_that_reads_the_purse_follows_it(begin, tmp_path):
    path = tmp_path / "tithe.toml"
    path.write_text('extends = "karil"\nname = "Tithe"\n[ladders.skill]\nprice = "xp / 10"\n')
    visit = begin(str(path))
    holder = characters.create(visit, "Ana", [("class", "Fighter")]).holder
    characters.finish(visit, holder)
    for _ in range(2):
        gm.award(visit, 1000, "XP", [holder])
        (shelf,) = shop.browse(visit, holder, "sailing").sections
        assert shelf.tracks[0].offer.cost == shop.offer(visit, holder, "Sailing").cost


def test_a_track_cut_short_by_the_work_limit_is_not_remembered(begin, monkeypatch):
    visit = begin()
    (holder, *_), _ = seated_party(visit)
    gm.adjust(visit, holder, "check", 7, "Unlike any other sheet")
    sheet, track = visit.sheet(visit.holder(holder)), visit.rules.tracks.find("Sailing")
    view = bounded(TrackCache(sheet, secrets=True, priced=True).view)
    with monkeypatch.context() as patch, pytest.raises(TooMuchWork):
        patch.setattr("rulewright.formula.work_limit.MOST_STEPS", 30)
        view(track)
    assert view(track) == track_view(sheet, track, secrets=True)
    assert not view(track).offer.barred


def test_each_viewer_of_a_fight_sees_what_a_new_program_shows_them(begin):
    visit = begin()
    party, players = seated_party(visit)
    foes = "Guard: hp 20, ac 5, thac0 12, weapon Sabre, count 2"
    setup.start(visit, setup.Lineup(party[:2], foes), real_dice=True)
    for number in range(10):
        viewers = Random(number).sample([visit, *players[:2]], 3)
        seen = [(queries.current(each), log.log(each)) for each in viewers]
        with Campaign.open(visit.campaign.path) as other:
            afresh = [Visit(other, each.seat) for each in viewers]
            with other.database.writing():
                assert seen == [(queries.current(each), log.log(each)) for each in afresh]
        view = queries.current(visit)
        if view.prompt.kind == "roll":
            taps.roll(visit, view.id, view.version)
        elif not view.is_over:
            taps.tap(visit, view.id, view.version, view.prompt.options[0].move)


def test_the_head_of_the_log_is_what_reading_it_afresh_gives(begin):
    visit, rng = begin(), Random(5)
    party, players = seated_party(visit)
    deeds = [
        lambda holder: change_something(visit, holder, rng),
        lambda holder: rolls.free_roll(rng.choice(players), "2d6"),
        lambda holder: rolls.check(visit, holder, "Swimming", secret=rng.random() < 0.3),
        lambda holder: characters.rename(visit, holder, f"Name {rng.random()}"),
        lambda holder: characters.hide(visit, holder, not visit.holder(holder).hidden),
        lambda holder: seating.rename(visit, players[0].actor, f"Seat {rng.random()}"),
    ]
    for deed in rng.choices(deeds, [4, 4, 4, 1, 1, 1], k=60):
        with suppress(Refused):
            deed(rng.choice(party[:2]))
        for viewer in rng.sample([visit, *players[:2]], 2):
            assert list(recent(viewer)) == log.log(viewer, most=MOST_LINES)


def test_a_folded_menu_has_the_same_default(begin):
    visit = begin()
    party, _ = seated_party(visit)
    setup.start(visit, setup.Lineup(party, "2 Bandit"))
    whole, folded = (queries.current(visit, {1: -1}, folds=each).menus for each in (False, True))
    assert [each.options[0] for each in folded] == [each.options[0] for each in whole]
    assert (len(folded[0].options), folded[1]) == (1, whole[1])


def test_another_programs_write_is_seen_at_once(begin):
    visit = begin()
    (holder, *_), (player, *_) = seated_party(visit)
    assert [each.holder.id for each in sheets.party(player)] == [holder]
    with Campaign.open(visit.campaign.path) as other:
        characters.rename(Visit(other), holder, "Renamed")
    assert [each.holder.name for each in sheets.party(player)] == ["Renamed"]


def test_a_write_within_a_read_is_seen_and_one_rolled_back_is_not(begin):
    visit = begin()
    (holder, *_), _ = seated_party(visit)
    name = sheets.sheet_view(visit, holder).holder.name
    with suppress(KeyError), visit.campaign.database.reading():
        assert visit.holder(holder).name == name
        characters.rename(visit, holder, "Renamed")
        assert visit.holder(holder).name == "Renamed"
        raise KeyError
    assert sheets.sheet_view(visit, holder).holder.name == name
