"""The GM's screen: the party at a glance, and calls for a check."""

from collections import Counter

from rulewright.campaign import Visit
from rulewright.campaign.actions import rolls
from rulewright.campaign.actions.party import granted_levels
from rulewright.campaign.views import sheets
from rulewright.campaign.views.valuables import has_stash
from rulewright.errors import Refused
from rulewright.web.pages import Context, Link, Response, Routes, party

routes = Routes(Link("Screen", "screen"))


@routes.get("/screen")
def page(here: Context) -> Response:
    track = commonest_track(here.visit)
    values = {**_glance(here, track), **party.table_talk(here), "has_loot": has_stash(here.visit)}
    values |= {**party.now(here), "has_levels": granted_levels(here.visit.rules) is not None}
    return here.render("gm/screen.html", rollable=rolls.rollable(here.visit.rules), **values)


@routes.get("/screen/glance")
def glance(here: Context) -> Response:
    here.skip_if_same_party()
    return here.render("gm/glance.html", **_glance(here, here.text("track")))


@routes.get("/screen/now")
def now(here: Context) -> Response:
    return here.render("evening/now.html", **party.now(here))


@routes.get("/screen/tracks")
def tracks(here: Context) -> Response:
    rules = here.visit.rules
    here.skip_if_same(rules.hash)
    return here.render("gm/tracks.html", rollable=rolls.rollable(rules), track="")


@routes.post("/call")
def call(here: Context) -> Response:
    receipt = rolls.call_for_check(
        here.visit,
        here.texts("only") or here.texts("holder"),
        here.text("track"),
        *here.situation(),
        secret=here.text("way") == "secret",
        roll_now=here.text("way") == "now",
        why=here.text("why"),
    )
    return here.done(receipt)


def commonest_track(visit: Visit) -> str:
    """The name of the check that most of the party know. Empty in a game without checks."""
    members = (view for view in sheets.party(visit, workings=False) if not view.holder.npc)
    known = Counter(t.track.name for view in members for t in view.tracks if t.check)
    names = (track.name for each in rolls.rollable(visit.rules).values() for track in each)
    return max(names, key=known.__getitem__, default="")


def _glance(here: Context, track: str) -> dict[str, object]:
    visit = here.visit
    try:
        odds = sheets.party_odds(visit, track, *here.situation()) if track else []
        reasons: tuple[str, ...] = ()
    except Refused as refusal:
        odds, reasons = [], refusal.reasons
    chances = {holder.id: check for holder, check in odds}
    # What stops everyone is likely to be a slip in the form, so it is said once, above them.
    if len(objections := {check.reasons for check in chances.values()}) == 1:
        reasons = objections.pop()
    return {
        "party": sheets.glances(visit),
        "chances": chances,
        "track": track,
        "reasons": reasons,
        "counts_rounds": sheets.anyone_counts_rounds(visit),
    }
