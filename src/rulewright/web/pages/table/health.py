"""Harm, healing, pools, conditions, passing rounds and rests, from the GM's side."""

from rulewright.campaign import Visit
from rulewright.campaign.actions import pools, uses
from rulewright.campaign.fights import wounds
from rulewright.campaign.views import sheets
from rulewright.campaign.views.actions import rests_roll
from rulewright.campaign.views.records import Glance
from rulewright.errors import Refused
from rulewright.web.pages import Context, Response, Routes

routes = Routes()


@routes.get("/wounds")
def ask(here: Context) -> Response:
    """With a `holder`, all of that one's state. Otherwise harm or healing for several."""
    visit = here.visit
    if not here.flag("holder"):
        living = [v for v in sheets.glances(visit) if any(e.pool.life for e in v.play.pools)]
        return here.dialog("gm/harm.html", party=living)
    view = sheets.sheet_view(visit, here.text("holder"))
    levels = {each.key: each.level for each in view.play.conditions}
    on_offer = [
        (each, levels.get(each.id, 0) + 1)
        for each in visit.rules.conditions.values()
        if each.kind == view.holder.kind and not each.when and levels.get(each.id, 0) < each.most
    ]
    return here.dialog("gm/tend.html", view=view, on_offer=on_offer)


@routes.post("/wounds")
def tend(here: Context) -> Response:
    visit, holders, holder = here.visit, here.texts("holder"), here.text("holder")
    amount = here.text("amount").strip() or "1"
    match here.text("do"):
        case "heal" | "hurt" as deed:
            return here.done(wounds.by_dice(visit, holders, amount, deed == "heal"))
        case "heal_fully":
            return here.done(pools.heal(visit, holders))
        case "spend" | "regain" as deed:
            pool = here.text("pool")
            return here.done(wounds.pool_by_dice(visit, holder, pool, amount, deed == "regain"))
        case "condition":
            level = here.number("level", "The level")
            rounds = here.maybe_number("rounds", "The rounds")
            return here.done(
                pools.set_condition(visit, holder, here.text("condition"), level, rounds)
            )
        case "erase":
            return here.done(wounds.erase_mark(visit, holder, here.text("mark")))
    raise Refused("Choose something to do.")


@routes.post("/rounds")
def pass_round(here: Context) -> Response:
    visit = here.visit
    return here.done(pools.pass_rounds(visit, [each.id for each in visit.in_play()]))


@routes.get("/rest")
def ask_rest(here: Context) -> Response:
    visit = here.visit
    if not visit.rules.rests:
        raise Refused("These rules have no rests.")
    rests, rolls = visit.rules.rests.values(), rests_roll(visit.rules)
    return here.dialog("gm/rest.html", party=_resters(visit), rests=rests, rolls=rolls)


@routes.post("/rest")
def rest(here: Context) -> Response:
    holders, days = here.texts("holder"), here.number("days", "The days")
    return here.done(uses.rest(here.visit, holders, here.text("kind"), days, here.rolls()))


def _resters(visit: Visit) -> list[Glance]:
    """A town does not sleep."""
    rules = visit.rules
    parts = (*rules.pools.values(), *rules.conditions.values())
    kinds = {rules.default_kind.id, *(each.kind for each in parts)}
    return [view for view in sheets.glances(visit) if view.holder.kind in kinds]
