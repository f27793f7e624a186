"""Creation. Every change is saved at once, and can be changed again until Finish."""

from starlette.responses import Response

from rulewright.campaign import characters, drafts, sheets
from rulewright.campaign.views import SheetView
from rulewright.web.access import Who
from rulewright.web.context import Context
from rulewright.web.pages import party, shop
from rulewright.web.routing import Routes

routes = Routes()


def page(here: Context, view: SheetView) -> Response:
    values = {**shop.shelves(here), **party.table_talk(here), "view": view}
    return here.render(
        "draft/page.html", form=drafts.draft_form(here.visit, holder=here.holder), **values
    )


@routes.get("/new", Who.TABLE)
def ask_name(here: Context) -> Response:
    return here.dialog("draft/new.html", kind=drafts.draft_form(here.visit, here.text("kind")).kind)


@routes.post("/new", Who.TABLE)
def create(here: Context) -> Response:
    pairs = [("kind", here.text("kind"))]
    receipt = characters.create(here.visit, here.text("name"), pairs, here.flag("hidden"))
    return here.go(here.at("h", receipt.holder))


@routes.get("/h/{holder}/draft", Who.TABLE)
def makings(here: Context) -> Response:
    here.skip_if_same_sheet()
    view = sheets.sheet_view(here.visit, here.holder)
    if view.holder.finished:
        return here.go(here.at("h", here.holder))
    form = drafts.draft_form(here.visit, holder=here.holder)
    return here.render("draft/makings.html", view=view, form=form)


@routes.post("/h/{holder}/scores", Who.TABLE)
def type_scores(here: Context) -> Response:
    pairs = list(zip(here.texts("score"), here.texts("value"), strict=False))
    return here.say(*characters.redraft(here.visit, here.holder, pairs).remarks)


@routes.post("/h/{holder}/roll-scores", Who.TABLE)
def roll_scores(here: Context) -> Response:
    thrown = drafts.roll_scores(here.visit, here.visit.holder(here.holder).kind)
    pairs = [(score, str(roll.total)) for score, roll in thrown.items()]
    receipt = characters.redraft(here.visit, here.holder, pairs)
    shown = [] if receipt.repeated else list(thrown.values())
    return here.render("draft/thrown.html", thrown=shown, remarks=receipt.remarks)


@routes.post("/h/{holder}/pick", Who.TABLE)
def pick(here: Context) -> Response:
    visit, family = here.visit, here.text("family")
    picked = here.texts("picked") or [""]
    pairs = [(family, name) for name in picked]
    if any(picked):
        # Whatever cannot be combined with this pick gives way to it.
        picks = {each.id: pick for each, pick in visit.rules.picks(visit.holder(here.holder).kind)}
        own_rivals = picks[family].instead_of if family in picks else ()
        rivals = (key for key in picks if key in own_rivals or family in picks[key].instead_of)
        pairs += [(rival, "") for rival in rivals]
    return here.say(*characters.redraft(visit, here.holder, pairs).remarks)


@routes.post("/h/{holder}/discard", Who.TABLE)
def discard(here: Context) -> Response:
    characters.discard(here.visit, here.holder)
    return here.go(here.at())


@routes.post("/h/{holder}/finish", Who.TABLE)
def finish(here: Context) -> Response:
    characters.finish(here.visit, here.holder)
    return here.go(here.at("h", here.holder))
