"""The event stream. It says only that something has changed: each device refetches its own view."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import aclosing, suppress
from dataclasses import dataclass, replace
from time import monotonic

from sse_starlette import EventSourceResponse, ServerSentEvent

from rulewright.campaign import Visit
from rulewright.campaign.access.seating import seat_for
from rulewright.errors import Refused
from rulewright.store import Seat
from rulewright.web import access
from rulewright.web.context import digest
from rulewright.web.pages import Context, Response, Routes, Who
from rulewright.web.site import OpenCampaign

POLL_SECONDS = 0.5  # Other programs, such as the command line, cannot wake a stream.
# Proxies cut a connection that is quiet for long. A page that misses two beats takes it for lost.
BEAT_SECONDS = 10

routes = Routes()


@dataclass(frozen=True)
class _Standing:
    position: int
    sheets: object
    """For a seat, whatever a secret entry can change on its pages."""
    seats: list[Seat]
    """Joining is no entry in the ledger, yet the GM waits to see it."""


@routes.get("/events", Who.TABLE)
def events(here: Context) -> Response:
    assert here.table
    if here.seat:
        here.site.lan.renew()
    is_poll = "since" in here.sent
    # It also sends X-Accel-Buffering, which tells nginx to pass each event on at once.
    return EventSourceResponse(
        _long_poll(here, here.table) if is_poll else _stream(here, here.table),
        ping=BEAT_SECONDS,
        ping_message_factory=lambda: ServerSentEvent("-", event="beat"),
    )


async def _stream(here: Context, table: OpenCampaign) -> AsyncIterator[ServerSentEvent]:
    told: _Standing | None = None
    async with aclosing(_standings(here, table)) as standings:
        async for standing in standings:
            for event in _news(here, told, standing):
                yield event
            told = standing


async def _long_poll(here: Context, table: OpenCampaign) -> AsyncIterator[ServerSentEvent]:
    """For a proxy that holds a reply back until it ends. This one ends as soon as it has news.

    Its last event gives the `since` of the next, so that nothing falls between the two.
    """
    deadline = monotonic() + BEAT_SECONDS
    async with aclosing(_standings(here, table)) as standings:
        async for standing in standings:
            # The run is secret, so the mark says only whether something has changed.
            mark = digest((here.site.run, here.era, standing))
            if mark != here.text("since"):
                for event in _news(here, None, standing):
                    yield event
            elif monotonic() < deadline:
                continue
            yield ServerSentEvent(mark, event="again")
            return


def _news(here: Context, told: _Standing | None, standing: _Standing) -> Iterator[ServerSentEvent]:
    if told is None or replace(standing, seats=told.seats) != told:
        yield ServerSentEvent(str(standing.position) if here.is_gm else "-")
    if told is None:
        yield ServerSentEvent(here.era, event="era")
    if here.is_gm and (told is None or standing.seats != told.seats):
        yield ServerSentEvent("-", event="seats")


async def _standings(here: Context, table: OpenCampaign) -> AsyncGenerator[_Standing, None]:
    """One now, and another whenever something may have changed."""
    woken = asyncio.Event()
    table.listeners.add(woken)
    try:
        with suppress(Refused):
            while standing := await here.site.turns.run(_standing, here, table):
                yield standing
                with suppress(TimeoutError):
                    await asyncio.wait_for(woken.wait(), POLL_SECONDS)
                woken.clear()
    finally:
        table.listeners.discard(woken)


def _standing(here: Context, table: OpenCampaign) -> _Standing | None:
    """None once the device is shut out, the GM has closed the network, or the file is restored."""
    if not here.site.answers_on(here.request.scope["server"][0]):
        return None
    if here.is_gm and not access.is_gm(here.site, here.request):
        return None
    campaign, ledger = table.campaign, table.campaign.ledger
    with campaign.database.reading():
        if not campaign.database.is_current():
            return None
        if here.is_gm:
            return _Standing(ledger.position(), None, campaign.seats.all())
        if not seat_for(campaign, access.token_in(here.site, here.request, table.key)):
            return None
        known = [each for each in Visit(campaign).everyone().values() if not each.hidden]
        own = [each for each in known if here.seat and each.seat == here.seat.id]
        sheets = (known, [ledger.position_of(each.id) for each in own])
        return _Standing(ledger.open_position(), sheets, [])
