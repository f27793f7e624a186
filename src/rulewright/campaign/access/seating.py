"""Seats. There are no accounts: a link is swapped for a cookie, and only hashes are stored."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from secrets import token_hex, token_urlsafe

from rulewright.campaign.actions import characters
from rulewright.campaign.campaign import Campaign
from rulewright.campaign.payloads import now
from rulewright.campaign.visit import Holder, NotFound, Visit
from rulewright.errors import Refused
from rulewright.rules import fold
from rulewright.sheet.input_validation import LONGEST_NAME, clean_name
from rulewright.store import Seat

LINK_LIFE = timedelta(hours=24)
SHOWN_FOR = timedelta(hours=1)
MOST_SEATS = 100


def new_token() -> str:
    return token_urlsafe(24)


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def seats(visit: Visit) -> list[Seat]:
    visit.must_be_gm()
    return [seat for seat in visit.campaign.seats.all() if not seat.removed]


def add_seat(visit: Visit, name: str) -> Seat:
    with visit.campaign.database.writing():
        name = _free_name(visit, name)
        if len(seats(visit)) >= MOST_SEATS:
            raise Refused(f"That would be more seats than the limit of {MOST_SEATS}.")
        seat = Seat(f"s{token_hex(5)}", name)
        visit.campaign.seats.save(seat)
        return seat


def rename(visit: Visit, seat: str, name: str) -> Seat:
    """Its links and devices keep working, and the history uses the new name."""
    with visit.campaign.database.writing():
        renamed = replace(find(visit, seat), name=_free_name(visit, name, seat))
        visit.campaign.seats.save(renamed)
        return renamed


def remove(visit: Visit, seat: str) -> list[Holder]:
    """Revokes it for good. It returns the seat's characters, which go back to the GM."""
    with visit.campaign.database.writing():
        visit.campaign.seats.save(replace(find(visit, seat), revoked=True, removed=True))
        played = [holder for holder in visit.holders() if holder.seat == seat]
        for holder in played:
            characters.assign(replace(visit, key=None), holder.id, "")
        return played


def unseated(visit: Visit) -> list[Holder]:
    """Those whom a player could take up: in play, of the game's first kind, and nobody's yet."""
    # An undo or a restore can leave a character with a seat that has been removed.
    taken = {seat.id for seat in seats(visit)}
    playable = (each for each in visit.in_play() if each.kind == visit.rules.default_kind.id)
    return [each for each in playable if each.seat not in taken and not (each.hidden or each.npc)]


def seat_characters(visit: Visit, holders: Sequence[str]) -> None:
    """A seat for each of these that has none, named after the character."""
    visit.must_be_gm()
    with visit.campaign.database.writing():
        for key in holders:
            holder = visit.active_holder(key)
            if visit.campaign.seats.get(holder.seat):
                continue
            taken = {fold(seat.name) for seat in seats(visit)}
            name, number = holder.name, 1
            while fold(name) in taken:
                number += 1
                name = f"{holder.name[: LONGEST_NAME - 4]} {number}"
            characters.assign(replace(visit, key=None), holder.id, add_seat(visit, name).id)


def revoke(visit: Visit, seat: str) -> None:
    """Every link and device of the seat stops working at once. Its characters stay with it."""
    with visit.campaign.database.writing():
        visit.campaign.seats.save(replace(find(visit, seat), revoked=True))


def reopen(visit: Visit, seat: str) -> None:
    """A revoked seat can be given new links. Its old ones stay dead."""
    with visit.campaign.database.writing():
        visit.campaign.seats.save(replace(find(visit, seat), revoked=False))


def mint_link(visit: Visit, seat: str) -> str:
    """A fresh token for the seat's link. Earlier links and cookies stay valid."""
    with visit.campaign.database.writing():
        found = find(visit, seat)
        if found.revoked:
            raise Refused(f"The seat {found.name} is revoked.")
        token = new_token()
        visit.campaign.seats.drop_links_before(_oldest_link())
        visit.campaign.seats.add_token(token_hash(token), found.id, "link", now())
        return token


def link_to_show(visit: Visit, seat: str, shown: str = "") -> str:
    """The token shown last time while it has most of its life left, or else a fresh one."""
    visit.must_be_gm()
    lately = (datetime.now(UTC) - SHOWN_FOR).isoformat(timespec="seconds")
    found = visit.campaign.seats.by_token(token_hash(shown), "link", lately)
    return shown if found and found.id == seat else mint_link(visit, seat)


def join(campaign: Campaign, link: str, held: str = "") -> str | None:
    """The cookie's token for a link that is still good. `held` is the one that the device has."""
    if campaign.seats.by_token(token_hash(link), "link", _oldest_link()) is None:
        return None
    with campaign.database.writing():
        seat = campaign.seats.by_token(token_hash(link), "link")
        if seat is None:
            return None
        if seat_for(campaign, held) == seat:
            return held
        # A device has one seat in a campaign, so it leaves any other.
        campaign.seats.drop_cookie(token_hash(held))
        cookie = new_token()
        campaign.seats.add_token(token_hash(cookie), seat.id, "cookie", now())
        return cookie


def seat_for(campaign: Campaign, cookie: str) -> Seat | None:
    database, key = campaign.database, token_hash(cookie)
    with database.reading():
        return database.shared(("seat", key), lambda: campaign.seats.by_token(key, "cookie"))


def find(visit: Visit, key: str) -> Seat:
    found = next((seat for seat in seats(visit) if seat.id == key), None)
    if found is None:
        raise NotFound("There is no such seat.")
    return found


def _free_name(visit: Visit, name: str, own: str = "") -> str:
    name = clean_name(name)
    if any(seat.id != own and fold(seat.name) == fold(name) for seat in seats(visit)):
        raise Refused(f"There is already a seat called {name}.")
    return name


def _oldest_link() -> str:
    return (datetime.now(UTC) - LINK_LIFE).isoformat(timespec="seconds")
