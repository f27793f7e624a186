"""What can be chosen at this moment of a fight, each with its label and its exact chance."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from fractions import Fraction

from rulewright.campaign.fights import secrecy
from rulewright.campaign.fights.views import Menu, MenuOption, Tick
from rulewright.campaign.views.play import cost_text
from rulewright.combat.tracker import (
    blows,
    deeds,
    legality,
    moves,
    odds,
    offers,
    suggestions,
    usable,
    uses,
)
from rulewright.combat.tracker.base_fight import summed
from rulewright.combat.tracker.fight_sheets import sheet_of
from rulewright.combat.tracker.state import NOBODY, AgendaStep, Deed
from rulewright.combat.tracker.state_machine import Fight
from rulewright.dice.tree import symbol_dice
from rulewright.errors import Refused
from rulewright.formula import parse
from rulewright.sheet.actions.exchange_state import CheckWanted
from rulewright.sheet.actions.run import shortfalls
from rulewright.sheet.gear import count_of
from rulewright.sheet.requests import Applied

_THING_HINTS = {
    "hold": "Leave it blank to hold the person.",
    "break": "Leave it blank for what is in their hand.",
    "take": "Leave it blank for any small thing.",
}


def why_not(fight: Fight, who: int, deed: Deed) -> str:
    is_declaring = fight.prompt.kind == "declare"
    return (legality.why_not if is_declaring else legality.why_not_now)(fight, who, deed)


def menu(
    fight: Fight,
    who: int,
    target: int = NOBODY,
    toggled: Collection[str] = (),
    is_folded: bool = False,
) -> Menu:
    """The declarations while the round is being declared, and otherwise the turn.

    `toggled` are the ticks that a person has changed from those of the default.
    A menu that `is_folded` has only its default.
    """
    targets = [each for each in fight.everyone if each != who and fight.is_present(each)]
    foes = fight.foes(who)
    targets.sort(key=lambda each: each not in foes)
    usual = _usual(fight, who)
    if target in targets:
        usual = _turned(fight, who, usual, target)
    elif deeds.is_hostile(fight, usual):
        target = deeds.target_of(fight, who, usual)
    else:
        target = suggestions.target(fight, who)
    taken = set(usual.options if usual.kind == "strike" else ()).symmetric_difference(toggled)
    offered = [] if is_folded else offers.options(fight, who, target)
    others = (each for each in offered if each.kind != "use")
    possible = [usual, *(deed for deed in others if not _is_idle(fight, who, deed))]
    labelled: dict[str, MenuOption] = {}
    for deed in possible:
        if deed is usual or not why_not(fight, who, deed):
            option = option_for(fight, who, _with_ticks(fight, who, deed, taken), deed is usual)
            labelled.setdefault(option.label, option)
    options, is_declared = tuple(labelled.values()), fight.stance(who).deed is not None
    every_tick = (tick for option in options if not option.action for tick in option.ticks)
    ticks = {tick.id: replace(tick, is_taken=tick.id in taken) for tick in every_tick}
    return Menu(
        who, fight.name(who), is_declared, target, tuple(targets), options, tuple(ticks.values())
    )


def _usual(fight: Fight, who: int) -> Deed:
    declared = fight.stance(who).deed
    if fight.prompt.kind != "declare":
        usual = suggestions.turn(fight, who)
    elif declared and not why_not(fight, who, declared):
        usual = declared
    else:
        usual = suggestions.declaration(fight, who)
    return secrecy.aimed(fight, who, usual)


def _turned(fight: Fight, who: int, usual: Deed, target: int) -> Deed:
    """An action that has several targets keeps them."""
    if not deeds.is_hostile(fight, usual) or usual.others:
        return usual
    wanted = (replace(usual, target=target, thing=""), Deed(target=target))
    return next((deed for deed in wanted if not why_not(fight, who, deed)), usual)


def _with_ticks(fight: Fight, who: int, deed: Deed, taken: Collection[str]) -> Deed:
    """A blow takes those of them that its own check has, while it can pay for them."""
    if deed.kind != "strike" or not (taken or deed.options):
        return deed
    deed = replace(deed, options=())
    for tick in _ticks(fight, deeds.blows(fight, who, deed)[0]):
        with_it = replace(deed, options=(*deed.options, tick.id))
        if tick.id in taken and not why_not(fight, who, with_it):
            deed = with_it
    return deed


def _is_idle(fight: Fight, who: int, deed: Deed) -> bool:
    """Legal, but only clutter: it is offered out of turn anyway, or changes nothing."""
    if deed.kind != "strike":
        return False
    move, stance = fight.move(deed.move), fight.stance(who)
    if move.any_time or (deeds.takes_hold(move) and deeds.strikes_prisoner(fight, who, deed)):
        return True
    ready = [fight.arm(who, arm) for arm in stance.hands if arm not in stance.empty]
    new = [fight.arm(who, arm) for arm in deeds.drawn(fight, who, deed)]
    return not deed.both and any(arm in ready for arm in new)


def _chance(fight: Fight, who: int, deed: Deed) -> Fraction | None:
    is_aimed = deed.kind in ("strike", "use")
    opponent = deeds.target_of(fight, who, deed) if is_aimed else fight.holder_of(who)
    return None if secrecy.hides_chance(fight, opponent) else odds.chance(fight, who, deed)


def _damage(fight: Fight, who: int, deed: Deed) -> str:
    arms = (fight.arm(who, arm) for arm in deeds.drawn(fight, who, deed))
    return " and ".join(summed(arm.damage, arm.damage_bonus) for arm in arms if arm.damage != "0")


def option_for(fight: Fight, who: int, deed: Deed, is_default: bool = False) -> MenuOption:
    hint, is_declaring = _hint(fight, deed), fight.prompt.kind == "declare"
    wants: tuple[str, ...] = ("thing",) if hint else ()
    if is_declaring and deed.kind in ("other", "flee"):
        wants += ("speed",)
    struck = deeds.blows(fight, who, deed) if deed.kind == "strike" else []
    first = deeds.use_of(fight, who, deed) if deed.kind == "use" else next(iter(struck), None)
    action = fight.rules.game.actions[deed.move] if deed.kind == "use" else None
    return MenuOption(
        label=offers.described(fight, who, deed),
        move=moves.Declare(who, deed) if is_declaring else moves.DoDeed(deed),
        chance=_chance(fight, who, deed),
        initiative=deeds.initiative(fight, who, deed) if is_declaring else None,
        is_default=is_default,
        wants=wants,
        short=_short(fight, who, deed),
        hint=hint,
        blows=len(struck),
        dice=_first_dice(fight, first) if first and not is_declaring else "",
        damage=_damage(fight, who, deed),
        cost=_cost(fight, first) if first else "",
        action=action.id if action else "",
        most_targets=action.targets if action else 0,
        aimed_at=(first.target, *first.others) if first else (),
        ticks=_ticks(fight, first) if first else (),
    )


def _first_dice(fight: Fight, step: AgendaStep) -> str:
    if not step.action:
        return "" if blows.is_automatic(fight, step) else fight.combat.roll
    try:
        _, wanted = usable.exchange_for(fight, step).advance(step.progress)
    except Refused:
        return ""
    if not isinstance(wanted, CheckWanted) or wanted.by != "actor" or symbol_dice(wanted.dice):
        return ""
    reads_target = "target" in parse(wanted.attempt.check.roll).names()
    return "" if reads_target and secrecy.hides_chance(fight, step.target) else str(wanted.dice)


def _cost(fight: Fight, step: AgendaStep) -> str:
    who, arm, options = step.who, step.arm, step.options
    if step.action:
        costs = usable.state_of(fight, who, step.action, arm, options, bool(step.move)).costs
    else:
        costs = tuple(usable.option_bill(fight, who, arm, options))
    if step.move and (shot := blows.ammunition_for(fight, step)):
        costs = (*costs, Applied(does="item", to=shot, amount=-1))
    if not costs:
        return ""
    sheet = sheet_of(fight, who)
    # A list of actions says for itself how many are left.
    stock = [count_of(sheet, each.to) for each in costs if each.does == "item" and step.move]
    left = f", of {stock[0]:,}" if len(costs) == len(stock) == 1 else ""
    return cost_text(sheet, costs, not fight.keeps_secrets) + left


def _ticks(fight: Fight, step: AgendaStep) -> tuple[Tick, ...]:
    sheet, found = sheet_of(fight, step.who), []
    for option, costs in usable.offered_options(fight, step):
        if not shortfalls(sheet, costs):
            cost = cost_text(sheet, costs, not fight.keeps_secrets)
            name = option.name[:1].upper() + option.name[1:]
            found.append(Tick(option.id, name, option.text, cost, option.id in step.options))
    return tuple(found)


def _hint(fight: Fight, deed: Deed) -> str:
    if deed.kind == "other":
        return "Anything that is not listed."
    effects = fight.move(deed.move).effects if deed.kind == "strike" else ()
    return next((_THING_HINTS[each.do] for each in effects if each.do in _THING_HINTS), "")


def _short(fight: Fight, who: int, deed: Deed) -> str:
    if deed.kind == "use":
        return fight.rules.game.actions[deed.move].name
    if deed.kind != "strike":
        return offers.described(fight, who, deed)
    move, blow = fight.move(deed.move), deeds.blows(fight, who, deed)[0]
    text = move.name + (f" ({blow.thing})" if blow.thing else "")
    if move is fight.rules.attack:
        return text + offers.with_what(fight, who, deed)
    return f"{move.name} {fight.name(blow.target)}" if move.needs in ("hold", "threat") else text


def detailed(
    move: moves.Move,
    thing: str,
    speed: int | None,
    targets: Sequence[int] = (),
) -> moves.Move:
    """An option's move, with what was typed for its `wants` and the targets that were picked."""
    if not isinstance(move, moves.Declare | moves.DoDeed):
        return move
    deed = replace(move.deed, thing=thing or move.deed.thing, speed=speed or 0)
    if targets:
        deed = replace(deed, target=targets[0], others=tuple(targets[1:]))
    return replace(move, deed=deed)


def answers(fight: Fight) -> list[MenuOption]:
    """To any prompt but a turn, whose answers are its menu. The obvious one comes first."""
    default = fight.default()
    match fight.prompt.kind, default:
        case "declare", _:
            found = [MenuOption(f"Start round {fight.state.round}", moves.Begin())]
        case "parry", _:
            ways = [*fight.parries(fight.state.agenda[0]), moves.Parry()]
            found = [_parry(fight, way) for way in ways]
        case "choice", _:
            found = [
                _alternative(fight, each) for each in uses.choices(fight, fight.state.agenda[0])
            ]
        case "ruling", moves.Rule(yes):
            found = [
                MenuOption("Yes" if each else "No", moves.Rule(each)) for each in (yes, not yes)
            ]
        case "resolve", _:
            found = [MenuOption("Done", moves.Rule())]
        case "number", moves.TypedNumber(amount):
            found = [
                MenuOption(
                    f"{amount} {fight.rules.life_name.lower()}",
                    moves.TypedNumber(amount),
                )
            ]
        case _:
            return []
    return [replace(found[0], is_default=True), *found[1:]]


def before_the_captive(fight: Fight) -> list[MenuOption]:
    """The captor's answers, when the captive's turn has come."""
    captor = fight.captor()
    blows_first = (each for each in asides(fight, captor) if isinstance(each.move, moves.Interrupt))
    return [
        MenuOption("Let the struggle go on", moves.Forbear(captor), is_default=True),
        *blows_first,
    ]


def _alternative(fight: Fight, each: uses.Alternative) -> MenuOption:
    cost = cost_text(sheet_of(fight, fight.prompt.who), each.costs, not fight.keeps_secrets)
    return MenuOption(each.label, moves.Decide(each.key), cost=cost)


def _parry(fight: Fight, parry: moves.Parry) -> MenuOption:
    if parry.way == "none":
        return MenuOption("Take the blow", parry)
    weapon = fight.arm(fight.prompt.who, parry.arm).name
    labels = {
        "crossed": blows.crossed_name(fight),
        "saved": f"Parry with {weapon}, for the saved attack",
    }
    blow = fight.state.agenda[0]
    is_hidden = secrecy.hides_chance(fight, blow.who)
    chance = None if is_hidden else odds.parry_chance(fight, blow, parry)
    label = labels.get(parry.way, f"Parry with {weapon}")
    return MenuOption(label, parry, chance, dice=fight.combat.roll)


def asides(fight: Fight, who: int) -> list[MenuOption]:
    name, found = fight.name(who), []
    for aside in fight.asides(who):
        if isinstance(aside, moves.Interrupt):
            deed = Deed(move=aside.move)
            label = f"{name}: {offers.described(fight, who, deed)}"
            found.append(MenuOption(label, aside, _chance(fight, who, deed)))
        elif isinstance(aside, moves.FreeHand):
            weapon = fight.arm(who, fight.stance(who).hands[1]).name
            found.append(MenuOption(f"{name}: put {weapon} away", aside, is_minor=True))
        elif isinstance(aside, moves.SaveAttack):
            found.append(MenuOption(f"{name}: save an attack to parry", aside, is_minor=True))
        else:
            found.append(MenuOption(f"{name}: let {fight.name(fight.stance(who).holds)} go", aside))
    return found
