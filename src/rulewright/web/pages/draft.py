"""Creation. Every change is saved at once, and can be changed again until Finish."""

from contextlib import suppress

from rulewright.campaign import Holder, NotFound, Receipt
from rulewright.campaign.actions import characters, drafts
from rulewright.campaign.views import sheets
from rulewright.campaign.views.records import SheetView
from rulewright.sheet.requests import Answer
from rulewright.web.pages import Context, Response, Routes, Who, party, shop

routes = Routes()


def is_open(holder: Holder) -> bool:
    """A retired draft can only be read, like any retired sheet."""
    return not (holder.finished or holder.retired)


def page(here: Context, view: SheetView) -> Response:
    values = {**shop.shelves(here), **party.table_talk(here), **_makings(here, view)}
    return here.render("draft/page.html", **values)


@routes.get("/new", Who.TABLE)
def ask_name(here: Context) -> Response:
    return here.dialog("draft/new.html", kind=drafts.draft_form(here.visit, here.text("kind")).kind)


@routes.post("/new", Who.TABLE)
def create(here: Context) -> Response:
    pairs = [("kind", here.text("kind"))]
    hidden, npc = here.flag("hidden"), here.flag("npc")
    receipt = characters.create(here.visit, here.text("name"), pairs, hidden, npc=npc)
    return here.go(here.at("h", receipt.holder))


@routes.get("/h/{holder}/draft", Who.TABLE)
def makings(here: Context) -> Response:
    here.skip_if_same_sheet()
    view = sheets.sheet_view(here.visit, here.holder, workings=False)
    if not is_open(view.holder):
        return here.go(here.at("h", here.holder))
    return here.render("draft/makings.html", **_makings(here, view))


@routes.post("/h/{holder}/scores", Who.TABLE)
def type_scores(here: Context) -> Response:
    return here.say(*_save_scores(here))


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
        for each, _ in visit.rules.picks(visit.holder(here.holder).kind):
            if each.id == family:
                pairs += [(rival.id, "") for rival in visit.rules.rivals_of(each)]
    return _changed(here, characters.redraft(visit, here.holder, pairs))


@routes.post("/h/{holder}/answer-creation", Who.TABLE)
def answer(here: Context) -> Response:
    new = Answer(choice=here.text("choice"), option=here.text("option"))
    return _changed(here, drafts.answer(here.visit, here.holder, new, here.text("instead_of")))


@routes.post("/h/{holder}/discard", Who.TABLE)
def discard(here: Context) -> Response:
    characters.discard(here.visit, here.holder)
    return here.go(here.at())


@routes.post("/h/{holder}/finish", Who.TABLE)
def finish(here: Context) -> Response:
    """The scores come with it, so that it never finishes with others than those on show."""
    if here.texts("score") and not here.visit.holder(here.holder).finished:
        _save_scores(here)
    view = sheets.sheet_view(here.visit, here.holder)
    if here.flag("ask") and view.choices and not view.holder.finished:
        return here.dialog("draft/unchosen.html", view=view)
    characters.finish(here.visit, here.holder)
    return here.go(here.at("h", here.holder))


def _makings(here: Context, view: SheetView) -> dict[str, object]:
    return {
        "view": view,
        "form": drafts.draft_form(here.visit, holder=here.holder),
        "questions": drafts.creation_questions(here.visit, here.holder),
    }


def _save_scores(here: Context) -> tuple[str, ...]:
    pairs = list(zip(here.texts("score"), here.texts("value"), strict=False))
    return characters.type_scores(here.visit, here.holder, pairs)


def _changed(here: Context, receipt: Receipt) -> Response:
    # A player may hold a draft that was begun in secret, whose entries they cannot read.
    with suppress(NotFound):
        if not receipt.repeated:
            return here.done(receipt)
    return here.say(*receipt.remarks)
