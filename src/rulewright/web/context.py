"""What a handler is given: who is asking, what they sent, and the ways to answer."""

import hashlib
import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from markupsafe import Markup
from starlette.datastructures import FormData, QueryParams, UploadFile
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from rulewright.caching import cached_property
from rulewright.campaign import NotFound, Receipt, Visit
from rulewright.campaign.history import log
from rulewright.campaign.views.pushes import pushes_on
from rulewright.errors import Refused
from rulewright.sheet.input_validation import read_dice, read_number
from rulewright.store import Seat
from rulewright.web import access, rendering
from rulewright.web.access import Stranger, Who
from rulewright.web.entry_refs import from_ref, to_ref
from rulewright.web.site import OpenCampaign, Site

KEY_HEADER = "Idempotency-Key"
FAULT = "Rulewright has a fault here. The details are in the window where it was started."
MOST_STAMPS = 10_000

_stamps: dict[str, str] = {}
"""The ETag of each fragment that was sent lately, by a digest of all that it depends on."""


def digest(facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:24]


def _address(start: str, path: Sequence[object], query: Mapping[str, object]) -> str:
    address = "/".join([start, *map(str, path or [""])])
    return f"{address}?{urlencode(query)}" if query else address


class Unchanged(Exception):
    """The device already shows this fragment."""


@dataclass(frozen=True)
class Link:
    """An item of a campaign's navigation."""

    label: str
    path: str
    who: Who = Who.GM
    needs: Callable[[Visit], bool] | None = None
    """For a feature that only some games have."""


class Context:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.site: Site = request.app.state.site
        self.sent: FormData | QueryParams = request.query_params
        """A write's form, or a read's query."""
        self.is_gm = False
        self.seat: Seat | None = None
        self.table: OpenCampaign | None = None
        self.position = 0
        self._causes = ""

    def admit(self, who: Who) -> None:
        self.is_gm = access.is_gm(self.site, self.request)
        key = self.request.path_params.get("campaign")
        if key and self.is_gm:
            self.table = self.site.table(key)
            if self.table is None:
                raise NotFound("This campaign has been moved or deleted.")
        elif key and (seated := access.seat_at(self.site, key, self.request)):
            self.table, self.seat = seated
        self._must_be(who)
        if self.table:
            # Read before the page is, so that a write in between is never missed.
            self.position = self.table.campaign.ledger.position()

    def admit_with(self, outer: "Context", who: Who) -> None:
        """For a part of a request that was admitted to the same campaign."""
        self.is_gm, self.seat, self.table = outer.is_gm, outer.seat, outer.table
        self.position = outer.position
        self._must_be(who)

    def _must_be(self, who: Who) -> None:
        if who is not Who.ANYONE and not (self.is_gm or self.seat):
            raise Stranger
        if who is Who.GM and self.table:
            self.visit.must_be_gm()

    @property
    def key(self) -> str:
        return self.request.headers.get(KEY_HEADER, "")

    @property
    def visit(self) -> Visit:
        if self.table is None:
            raise Stranger
        return Visit(self.table.campaign, self.seat, self.key or None)

    @property
    def era(self) -> str:
        """It changes when the campaign is restored, and then open pages load afresh."""
        return self.table.campaign.database.era if self.table else ""

    @property
    def is_fragment(self) -> bool:
        return "HX-Request" in self.request.headers

    # What was sent

    def part(self, name: str) -> str:
        """A {part} of the route's path."""
        return str(self.request.path_params[name])

    @property
    def holder(self) -> str:
        return self.part("holder")

    def text(self, name: str) -> str:
        value = self.sent.get(name, "")
        return value if isinstance(value, str) else ""

    def texts(self, name: str) -> list[str]:
        return [value for value in self.sent.getlist(name) if isinstance(value, str)]

    def flag(self, name: str) -> bool:
        return bool(self.text(name))

    def number(self, name: str, what: str = "The amount") -> int:
        return read_number(self.text(name), what)

    def maybe_number(self, name: str, what: str = "The amount") -> int | None:
        return self.number(name, what) if self.text(name).strip() else None

    def entry(self, name: str = "entry") -> int:
        """An entry's number, from a field that `ref` filled in."""
        if self.is_gm:
            return self.number(name, "The entry")
        found = from_ref(self._ref_key, self.text(name))
        if found is None:
            raise NotFound("There is no such entry.")
        return found

    def dice(self, name: str = "dice") -> tuple[int, ...]:
        return read_dice(self.text(name))

    def rolls(self, name: str = "dice") -> list[tuple[int, ...]]:
        """Real dice for several rolls: "9 3" is two totals, and "4+5 3" gives the first's faces."""
        joined = "+".join(part.strip() for part in self.text(name).split("+"))
        return [read_dice(word) for word in re.split(r"[\s,;]+", joined) if word]

    def situation(self) -> tuple[int, int | None]:
        """A check's modifier and target."""
        mod = self.maybe_number("mod", "The modifier")
        return mod or 0, self.maybe_number("target", "The target")

    def has_upload(self, name: str) -> bool:
        file = self.sent.get(name)
        return isinstance(file, UploadFile) and bool(file.filename)

    def upload(self, name: str) -> tuple[str, bytes]:
        """The file's name and its bytes."""
        file = self.sent.get(name)
        if not isinstance(file, UploadFile) or not file.filename:
            raise Refused("Choose a file first.")
        return file.filename, file.file.read()

    # Answers

    def at(self, *path: object, **query: object) -> str:
        """An address in this campaign: at("h", holder, "shop", search="rope")."""
        return _address(self.table.prefix if self.table else self.site.folder, path, query)

    def site_at(self, *path: object, **query: object) -> str:
        """An address outside any campaign. The site may be in a folder, so "/" is never right."""
        return _address(self.site.folder, path, query)

    def static(self, name: str) -> str:
        return self.site_at("static", name)

    def ref(self, entry: int) -> str:
        """How a page names an entry. Only the GM is given its number."""
        return str(entry) if self.is_gm else to_ref(self._ref_key, entry)

    @cached_property
    def _ref_key(self) -> str:
        return self.visit.campaign.database.identity()

    def render(self, template: str, /, **values: object) -> Response:
        """A page or a fragment. A live region that already shows it is told so."""
        reply = HTMLResponse(self._html(template, values))
        if self.request.method != "GET":
            return reply
        # The stamp follows from the text alone. One made from causes would change with a secret.
        stamp = reply.headers["ETag"] = f'"{hashlib.sha256(reply.body).hexdigest()[:24]}"'
        if self._causes:
            if len(_stamps) >= MOST_STAMPS:
                _stamps.clear()
            _stamps[self._causes] = stamp
        self._skip_if_shown(stamp)
        return reply

    def row(self, place: Hashable, *facts: object, caller: Callable[[], Markup]) -> Markup:
        """`{% call here.row(place, facts) %}` renders its body only if the facts have changed.

        They must be all that the body shows. Each seat has rows of its own.
        """
        assert self.table
        viewer = self.seat and self.seat.id
        return self.table.fragments.get((viewer, place), facts, caller)

    def skip_if_same(self, *causes: object) -> None:
        """Ends the request early, if the fragment depends on only these and they have not moved."""
        scope = self.request.scope
        facts = (self.site.run, self.era, scope["path"], scope["query_string"])
        self._causes = digest((facts, self.seat and self.seat.id, causes))
        if stamp := _stamps.get(self._causes):
            self._skip_if_shown(stamp)

    def _skip_if_shown(self, stamp: str) -> None:
        if self.request.headers.get("If-None-Match") == stamp:
            raise Unchanged

    def skip_if_same_sheet(self) -> None:
        """A mere roll changes no sheet."""
        visit = self.visit
        with visit.campaign.database.reading():
            holder = visit.holder(self.holder)
            position = visit.campaign.ledger.position_of(holder.id)
            self.skip_if_same(holder, position, visit.rules.hash)

    def skip_if_same_party(self, *causes: object) -> None:
        visit = self.visit
        holders, position_of = visit.holders(), visit.campaign.ledger.position_of
        positions = [position_of(each.id) for each in holders]
        self.skip_if_same(holders, positions, visit.rules.hash, causes)

    def dialog(self, template: str, /, **values: object) -> Response:
        """Opens in the page's one dialog, whatever asked for it."""
        return self._into("#dialog-body", template, values)

    def done(self, receipt: Receipt) -> Response:
        """Closes the dialog, and shows what was written: a roll's result, or a line with Undo."""
        line = log.log_line(self.visit, receipt.entry)
        pushes = pushes_on(self.visit, line) if line.rolls else []
        values: dict[str, object] = {"line": line, "remarks": receipt.remarks, "pushes": pushes}
        return self._into("#toast", "toast.html", values)

    def say(self, *remarks: str) -> Response:
        """Like `done`, in other words or in none."""
        if not remarks:
            return Response(status_code=204)
        return self._into("#toast", "toast.html", {"line": None, "remarks": remarks, "pushes": []})

    def go(self, address: str) -> Response:
        if self.is_fragment:
            return Response(headers={"HX-Redirect": address})
        return RedirectResponse(address, 303)

    def refuse(self, status: int, reasons: Sequence[str]) -> Response:
        template = "refusal.html" if self.is_fragment else "refused.html"
        return HTMLResponse(self._html(template, {"reasons": reasons, "status": status}), status)

    def _into(self, target: str, template: str, values: dict[str, object]) -> Response:
        headers = {"HX-Retarget": target, "HX-Reswap": "innerHTML"}
        return HTMLResponse(self._html(template, values), headers=headers)

    def _html(self, template: str, values: dict[str, object]) -> str:
        links: list[Link] = self.request.app.state.links
        common = {
            "is_gm": self.is_gm,
            "links": [link for link in links if self.is_gm or link.who is not Who.GM],
        }
        return rendering.render(template, self, common | values)
