"""What a character could buy or roll, at its own prices."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from rulewright.campaign.payloads import payload_of
from rulewright.campaign.sheets import sections
from rulewright.campaign.spending import purchase_order
from rulewright.campaign.track_view import check_view, in_tree_order, offer_view, track_view
from rulewright.campaign.views import Offer, Section, TrackView
from rulewright.campaign.visit import NotFound, Visit, reads
from rulewright.rules import Ruleset, Track, fold
from rulewright.rules.fields import field_items
from rulewright.rules.parts import Part
from rulewright.sheet import quote
from rulewright.sheet.requests import Buy

MOST_SHOWN = 200


@dataclass(frozen=True)
class Shelves:
    sections: tuple[Section, ...]
    left_out: int
    """How many more tracks match than are shown."""


@reads
def browse(visit: Visit, holder: str, search: str = "", ladder: str = "") -> Shelves:
    """Every track of the holder's kind that has each word of the search, held or not.

    Workings take long and are left out. `one_track` has them.
    """
    sheet, rules = visit.sheet(visit.holder(holder)), visit.rules
    ladders = [each for each in rules.ladders.values() if each.kind == sheet.kind]
    words = _plain(search[:200]).split()
    found = [
        track
        for each in ladders
        if ladder in ("", each.id)
        for track in in_tree_order(rules, rules.tracks_on(each), by_name=True)
        if not words or all(word in _searched_text(rules, track) for word in words)
    ]
    shown = sections(sheet, found[:MOST_SHOWN], visit.is_gm)
    return Shelves(shown, max(0, len(found) - MOST_SHOWN))


@reads
def rolls_untrained(visit: Visit, holder: str) -> bool:
    """Whether any track that the holder lacks can be rolled all the same."""
    sheet, rules = visit.sheet(visit.holder(holder)), visit.rules
    lacking = (track for track in rules.tracks.values() if sheet.step(track) is None)
    return any(not check_view(sheet, track).reasons for track in lacking if rules.check_of(track))


@reads
def one_track(visit: Visit, holder: str, track: str) -> TrackView:
    sheet, found = visit.sheet(visit.holder(holder), True), visit.rules.tracks.find(track)
    if visit.rules.ladder_of(found).kind != sheet.kind:
        raise NotFound(f"{sheet.name} cannot have {found.name}.")
    return track_view(sheet, found, visit.is_gm)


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
def draft_purchases(visit: Visit, holder: str) -> dict[str, int]:
    """For a draft, the entry to undo to give back the last purchase of each track."""
    if visit.holder(holder).finished:
        return {}
    entries = (each for each in visit.campaign.ledger.bearing_on([holder], 0) if not each.undone)
    payloads = ((entry.id, payload_of(entry)) for entry in entries if entry.kind == "buy")
    return {payload.track: key for key, payload in payloads if isinstance(payload, Buy)}


def _searched_text(rules: Ruleset, track: Track) -> str:
    ladder = rules.ladder_of(track)
    items = [
        item for column in ladder.fields.values() for item in field_items(rules, track, column)
    ]
    parts = [track, ladder, *rules.parents_of(track), *(i for i in items if isinstance(i, Part))]
    return _plain(" ".join([*(part.name for part in parts), track.text, *track.tags]))


def _plain(text: str) -> str:
    """Without accents, which are slow to type on a phone."""
    letters = unicodedata.normalize("NFD", fold(text))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
