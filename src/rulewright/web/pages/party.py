"""A campaign's own page: the party, what waits for an answer, and the shared log."""

from rulewright.campaign.actions import pending_requests, player_requests, rolls, uses
from rulewright.campaign.history import calendar, evenings
from rulewright.campaign.history.recent import recent
from rulewright.campaign.views import sheets
from rulewright.campaign.views.gear import stash
from rulewright.campaign.views.valuables import has_stash
from rulewright.errors import Refused
from rulewright.sheet.gear import STASH
from rulewright.web.pages import Context, Link, Response, Routes, Who

routes = Routes(Link("Party", "", Who.TABLE))


@routes.get("/", Who.TABLE)
def page(here: Context) -> Response:
    return here.render("party/page.html", **_party(here), **table_talk(here))


@routes.get("/mine", Who.TABLE)
def mine(here: Context) -> Response:
    """A player with one character goes straight to it."""
    own = here.visit.in_play()
    return here.go(here.at("h", own[0].id) if here.seat and len(own) == 1 else here.at())


@routes.get("/party", Who.TABLE)
def party(here: Context) -> Response:
    here.skip_if_same_party(
        now(here), here.site.lan.door, here.visit.campaign.ledger.position_of(STASH)
    )
    return here.render("party/party.html", **_party(here))


@routes.get("/recent", Who.TABLE)
def recent_lines(here: Context) -> Response:
    return here.render("party/recent.html", lines=recent(here.visit))


@routes.get("/waiting", Who.TABLE)
def still_waiting(here: Context) -> Response:
    found = pending_requests.waiting(here.visit)
    here.skip_if_same(found)
    return here.render("party/waiting.html", waiting=found)


@routes.post("/h/{holder}/answer", Who.TABLE)
def answer(here: Context) -> Response:
    visit, entry = here.visit, here.entry()
    match here.text("kind"):
        case "call":
            options = here.texts("with")
            return here.done(rolls.answer_call(visit, entry, here.holder, here.dice(), options))
        case "ask_training":
            return here.done(
                player_requests.accept_training(visit, entry, here.holder, here.dice())
            )
        case "ask_action":
            return here.done(uses.accept(visit, entry, here.holder, here.rolls()))
        case "proposal":
            return here.done(player_requests.accept_proposal(visit, entry, here.holder))
        case "dismiss":
            return here.done(pending_requests.dismiss(visit, entry, here.holder))
    raise Refused("That cannot be answered in this way.")


def table_talk(here: Context) -> dict[str, object]:
    """What party/waiting.html and party/recent.html need, for any page that includes them."""
    return {
        "lines": recent(here.visit),
        "waiting": pending_requests.waiting(here.visit),
    }


def now(here: Context) -> dict[str, object]:
    """What evening/now.html needs."""
    evening = evenings.under_way(here.visit)
    return {"day": calendar.today(here.visit), "evening": evening.name if evening else ""}


def _party(here: Context) -> dict[str, object]:
    visit = here.visit
    retired = [holder for holder in visit.holders() if holder.retired]
    return {
        "party": sheets.glances(visit),
        "retired": retired,
        "stash": stash(visit) if has_stash(visit) else None,
        "rules": visit.rules,
        **now(here),
    }
