"""The event stream. It says only where the ledger stands: each device refetches its own view."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response

from rulewright.errors import Refused
from rulewright.web import access
from rulewright.web.access import Who
from rulewright.web.context import Context
from rulewright.web.routing import Routes
from rulewright.web.site import Table

POLL_SECONDS = 0.5  # Other programs, such as the command line, cannot wake a stream.
BEAT_SECONDS = 10  # A page that misses two beats takes the connection for lost.

routes = Routes()


@routes.get("/events", Who.TABLE)
def events(here: Context) -> Response:
    assert here.table
    return EventSourceResponse(
        _positions(here, here.table),
        ping=BEAT_SECONDS,
        ping_message_factory=lambda: ServerSentEvent("-", event="beat"),
    )


async def _positions(here: Context, table: Table) -> AsyncIterator[ServerSentEvent]:
    woken, told = asyncio.Event(), None
    table.listeners.add(woken)
    try:
        with suppress(Refused):
            while (position := await run_in_threadpool(_position, here, table)) is not None:
                if position != told:
                    told = position
                    yield ServerSentEvent(str(position))
                with suppress(TimeoutError):
                    await asyncio.wait_for(woken.wait(), POLL_SECONDS)
                woken.clear()
    finally:
        table.listeners.discard(woken)


def _position(here: Context, table: Table) -> int | None:
    """None once the seat is revoked."""
    if here.seat and not access.seat_at(here.site, table.key, here.request):
        return None
    return table.campaign.ledger.position()
