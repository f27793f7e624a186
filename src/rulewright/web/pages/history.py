"""The whole log, or one character's, with undo and redo."""

from starlette.responses import Response

from rulewright.campaign import Forbidden, NotFound, mends, sheets, story
from rulewright.errors import Refused
from rulewright.store.ledger import NEWEST
from rulewright.web.access import Who
from rulewright.web.context import Context, Link
from rulewright.web.routing import Routes

PAGE = 40
WAYS: dict[str, mends.Way] = {"cascade": "cascade", "carry": "carry"}

routes = Routes(Link("History", "history", Who.TABLE))


@routes.get("/history", Who.TABLE)
def page(here: Context) -> Response:
    holder = here.text("holder")
    view = sheets.sheet_view(here.visit, holder) if holder else None
    return here.render("history/page.html", view=view, **_lines(here))


@routes.get("/history/lines", Who.TABLE)
def lines(here: Context) -> Response:
    return here.render("history/lines.html", **_lines(here))


@routes.post("/undo", Who.TABLE)
def undo(here: Context) -> Response:
    """It acts at once, unless later entries depend on this one. Then it asks what to do."""
    visit, entry, way = here.visit, here.number("entry"), WAYS.get(here.text("way"), "refuse")
    try:
        receipt = mends.undo(visit, entry, way)
    except (Forbidden, NotFound):
        raise
    except Refused:
        preview = mends.preview(visit, entry)
        if way != "refuse" or not (preview.cascade.reversed or preview.carry):
            raise
        line = story.log_line(visit, entry)
        return here.dialog("history/dependants.html", line=line, preview=preview)
    if receipt.holder and receipt.holder not in (holder.id for holder in visit.holders()):
        return here.go(here.at("history"))
    return here.done(receipt)


def _lines(here: Context) -> dict[str, object]:
    holder, before = here.text("holder"), here.maybe_number("before") or NEWEST
    found = story.log(here.visit, holder, before, PAGE + 1)
    return {"lines": found[:PAGE], "more": len(found) > PAGE, "subject": holder}
