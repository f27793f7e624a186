"""Looking at a fight: the running one, the call to it on other pages, and those that are past."""

from starlette.responses import Response

from rulewright.campaign import Visit
from rulewright.campaign.fights import queries, setup
from rulewright.campaign.fights.stored_fight import current_id
from rulewright.combat.tracker import NOBODY
from rulewright.web.access import Who
from rulewright.web.context import Context, Link
from rulewright.web.pages.fight.turns import toggled
from rulewright.web.routing import Routes


def _has_any(visit: Visit) -> bool:
    """Fights stay on view after the rules have lost their combat section."""
    return setup.has_fights(visit) or bool(current_id(visit))


routes = Routes(Link("Fight", "fight", Who.TABLE, needs=_has_any))


@routes.get("/fight", Who.TABLE)
def page(here: Context) -> Response:
    """A sheet leads here with `for` and `use`, to aim that action if it can be chosen now."""
    who = here.maybe_number("for")
    view = queries.current(here.visit, {} if who is None else {who: NOBODY})
    has_fights = setup.has_fights(here.visit)
    if view is None and here.is_gm and has_fights:
        return here.go(here.at("fight", "new"))
    user = next((menu for menu in view.menus if menu.who == who), None) if view else None
    return here.render("fight/page.html", view=view, opened=None, has_fights=has_fights, user=user)


@routes.get("/fight/board", Who.TABLE)
def board(here: Context) -> Response:
    """`for` is the combatant whose menu is open, and `aim` its target."""
    opened, aim = here.maybe_number("for"), here.maybe_number("aim")
    targets = {} if opened is None else {opened: NOBODY if aim is None else aim}
    view = queries.current(here.visit, targets, toggled(here), folds=True)
    has_fights = setup.has_fights(here.visit)
    return here.render("fight/board.html", view=view, opened=opened, has_fights=has_fights)


@routes.get("/fight/summons", Who.TABLE)
def summons(here: Context) -> Response:
    return here.render("fight/summons.html", summons=queries.summons(here.visit))


@routes.get("/fight/past", Who.TABLE)
def past(here: Context) -> Response:
    return here.render("fight/past.html", fights=queries.past(here.visit))


@routes.get("/fight/log", Who.TABLE)
def log(here: Context) -> Response:
    visit, fight = here.visit, here.text("fight")
    view, lines = queries.fight_view(visit, fight), queries.whole_log(visit, fight)
    return here.render("fight/log.html", view=view, lines=lines)
