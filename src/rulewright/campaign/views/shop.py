"""What a character could buy or roll, at its own prices."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice

from rulewright.campaign.actions.spending import purchase_order
from rulewright.campaign.history.log import LogReader
from rulewright.campaign.history.log_views import LogLine
from rulewright.campaign.history.replays import recorded
from rulewright.campaign.views import sheet_cache
from rulewright.campaign.views.recall import recalled
from rulewright.campaign.views.records import Offer, Section, TrackView
from rulewright.campaign.views.search import plain, search_words
from rulewright.campaign.views.sheets import ladders_on_sale, sections
from rulewright.campaign.views.track_cache import TrackCache
from rulewright.campaign.views.tracks import check_view, in_tree_order, offer_view, track_view
from rulewright.campaign.visit import NotFound, Visit, reads
from rulewright.rules import Ladder, Rollable, Ruleset, Track
from rulewright.rules.fields import field_items
from rulewright.rules.parts import Part
from rulewright.sheet import Account, Holdings, Sheet, quote
from rulewright.sheet.checks.direction import plus_helps
from rulewright.sheet.requests import Buy, BuyPlan, Choose
from rulewright.sheet.timelines import replay, timeline
from rulewright.sheet.wording import effects, purchase_text

MOST_SHOWN = 200
NEAR_ENOUGH = 0.75


@dataclass(frozen=True)
class Shelves:
    sections: tuple[Section, ...]
    left_out: int
    """How many more tracks match than are shown."""
    on_sale: tuple[Ladder, ...]
    guessed: bool = False
    """Nothing matched the search, and these are the names nearest to it."""


@dataclass(frozen=True)
class Purchase:
    """Something that a draft has bought or chosen, and can give back."""

    line: LogLine
    what: str
    tracks: tuple[str, ...]
    """A plan may have bought several."""
    paid: tuple[str, ...]
    """What it does to the purse at the draft's present prices."""


@reads
def browse(
    visit: Visit, holder: str, search: str = "", ladder: str = "", guess: bool = False
) -> Shelves:
    """Every track of the holder's kind that has each word of the search, held or not.

    Workings take long and are left out. `one_track` has them.
    """
    sheet, rules = sheet_cache.of(visit, visit.holder(holder), workings=False).sheet, visit.rules
    ladders = [each for each in rules.ladders.values() if each.kind == sheet.kind]
    words = search_words(search)
    stock = [
        track
        for each in ladders
        if ladder in ("", each.id)
        for track in in_tree_order(rules, rules.tracks_on(each), by_name=True)
    ]
    found = [t for t in stock if all(word in _searched_text(rules, t) for word in words)]
    guessed = guess and not found
    if guessed:
        found = [track for track in stock if _is_near(words, track)]
    shown = sections(rules, found[:MOST_SHOWN], TrackCache(sheet, visit.is_gm, priced=True).view)
    on_sale = tuple(ladders_on_sale(sheet, visit.is_gm))
    return Shelves(shown, max(0, len(found) - MOST_SHOWN), on_sale, guessed and bool(found))


@reads
def rolls_untrained(visit: Visit, holder: str) -> bool:
    """Whether any track that the holder lacks can be rolled all the same."""
    sheet = sheet_cache.of(visit, visit.holder(holder), workings=False).sheet
    return bool(recalled(_first_untrained, sheet, True))


def _first_untrained(sheet: Sheet, secrets: bool) -> Iterator[str]:
    rules = sheet.rules
    lacking = (e for e in rules.tracks.values() if rules.check_of(e) and sheet.step(e) is None)
    return islice((each.id for each in lacking if not check_view(sheet, each).reasons), 1)


@reads
def one_track(visit: Visit, holder: str, track: str) -> TrackView:
    sheet, found = visit.sheet(visit.holder(holder), True), visit.rules.tracks.find(track)
    if visit.rules.ladder_of(found).kind != sheet.kind:
        raise NotFound(f"{sheet.name} cannot have {found.name}.")
    return track_view(sheet, found, visit.is_gm)


@reads
def is_plus_good(visit: Visit, holder: str, rolled: Rollable) -> bool:
    return plus_helps(visit.sheet(visit.holder(holder)), rolled)


@reads
def offer(
    visit: Visit,
    holder: str,
    track: str,
    to: str | None = None,
    pay: int | None = None,
    choose: Sequence[str] = (),
    confirm: bool = False,
) -> Offer:
    """The quote for exactly what `spending.buy` would do with the same arguments."""
    sheet = visit.sheet(visit.holder(holder), explaining=True)
    request = purchase_order(visit, sheet, holder, track, to, pay, choose, confirm)
    return offer_view(sheet, quote(sheet, request), visit.is_gm)


@reads
def draft_purchases(visit: Visit, holder: str) -> list[Purchase]:
    """Oldest first. Prices change with the draft, so they are found by deciding it again."""
    if visit.holder(holder).finished:
        return []
    entries = {each.id: each for each in visit.campaign.ledger.bearing_on([holder], 0)}
    teller, after, found = LogReader(visit, mending=True), Holdings(), []
    for step in timeline(recorded(entries.values())):
        before, request = after, step.request
        after = replay({holder: before}, [step], visit.campaign.rules_for, True).holdings[holder]
        if isinstance(request, Buy | BuyPlan | Choose) and (line := teller.line(entries[step.id])):
            spent = (each for each in after.since(before) if each.account is Account.BALANCE)
            moves = request.moves if isinstance(request, BuyPlan) else (request,)
            tracks = tuple(dict.fromkeys(each.track for each in moves if isinstance(each, Buy)))
            paid = tuple(effects(visit.rules, spent, visit.is_gm))
            found.append(Purchase(line, purchase_text(visit.rules, request), tracks, paid))
    return found


def _is_near(words: Sequence[str], track: Track) -> bool:
    name = plain(track.name)
    spellings = [name, *re.findall(r"\w+", name)]
    return all(get_close_matches(word, spellings, 1, NEAR_ENOUGH) for word in words)


def _searched_text(rules: Ruleset, track: Track) -> str:
    ladder = rules.ladder_of(track)
    items = [
        item for column in ladder.fields.values() for item in field_items(rules, track, column)
    ]
    parts = [track, ladder, *rules.parents_of(track), *(i for i in items if isinstance(i, Part))]
    return plain(" ".join([*(part.name for part in parts), track.text, *track.tags]))
