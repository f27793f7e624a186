"""The one way to declare a route. Unless it says otherwise, a route is the GM's alone."""

from collections.abc import Callable
from dataclasses import dataclass

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from rulewright.campaign import Forbidden, NotFound
from rulewright.errors import Refused
from rulewright.web.access import Who
from rulewright.web.context import KEY_HEADER, Context, Link, Unchanged
from rulewright.web.guard import MOST_BYTES

Handler = Callable[[Context], Response]
CAMPAIGN = "/c/{campaign}"
MOST_FIELDS = 20_000


@dataclass(frozen=True)
class Endpoint:
    method: str
    path: str
    who: Who
    handler: Handler

    async def respond(self, request: Request) -> Response:
        """Handlers block, so they run in the thread pool."""
        here = Context(request)
        try:
            if self.method == "GET":
                return await here.site.turns.run(self._read, here)
            return await self._write(here)
        except Unchanged:
            return Response(status_code=304)
        except Refused as refusal:
            return here.refuse(_status_of(refusal), refusal.reasons)
        except HTTPException as error:
            return here.refuse(error.status_code, [error.detail])

    def _read(self, here: Context) -> Response:
        here.admit(self.who)
        return self.handler(here)

    async def _write(self, here: Context) -> Response:
        # Nothing that a stranger sends is even parsed.
        await run_in_threadpool(here.admit, self.who)
        if not here.key:
            raise Refused(f"A write needs an {KEY_HEADER} header. Is JavaScript switched off?")
        try:
            async with here.request.form(max_fields=MOST_FIELDS, max_part_size=MOST_BYTES) as form:
                here.sent = form
                return await run_in_threadpool(self.handler, here)
        finally:
            if here.table:
                here.table.wake()


class Routes:
    """One feature's routes, under the campaign's address unless `prefix` says otherwise."""

    def __init__(self, link: Link | None = None, prefix: str = CAMPAIGN) -> None:
        self.link = link
        self.prefix = prefix
        self.endpoints: list[Endpoint] = []

    def get(self, path: str, who: Who = Who.GM) -> Callable[[Handler], Handler]:
        return self._declare("GET", path, who)

    def post(self, path: str, who: Who = Who.GM) -> Callable[[Handler], Handler]:
        return self._declare("POST", path, who)

    def _declare(self, method: str, path: str, who: Who) -> Callable[[Handler], Handler]:
        def add(handler: Handler) -> Handler:
            self.endpoints.append(Endpoint(method, self.prefix + path, who, handler))
            return handler

        return add


def _status_of(refusal: Refused) -> int:
    if isinstance(refusal, Forbidden):
        return 403
    return 404 if isinstance(refusal, NotFound) else 422
