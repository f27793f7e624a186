"""What each part of a round does to one combatant. `combat.loop` says when."""

from typing import assert_never

from rulewright.combat import arithmetic
from rulewright.combat.tracker import deeds, legality, sheet_changes, tactics
from rulewright.combat.tracker.base_fight import BaseFight, summed
from rulewright.combat.tracker.moves import Rolled
from rulewright.combat.tracker.state import NOBODY, AgendaStep, Deed, DeferredStep


def begin(fight: BaseFight) -> None:
    fight.state.volley = opens_with_volley(fight)
    fight.say(f"Round {fight.state.round}.", weight="heading")
    fight.then(AgendaStep("next"))


def opens_with_volley(fight: BaseFight) -> bool:
    return fight.combat.volley and fight.state.round == 1


def declared_deed(fight: BaseFight, who: int) -> Deed:
    stance = fight.stance(who)
    if stance.deed is None:
        stance.deed = tactics.default_declaration(fight, who)
    if stance.deed.kind == "guard" and not (stance.saved or stance.engaged):
        stance.saved = deeds.attacks_in(fight, who, stance.deed)
    return stance.deed


def is_in_volley(fight: BaseFight, who: int, deed: Deed) -> bool:
    return fight.stance(who).in_volley or deeds.shoots(fight, who, deed)


def roll_initiative(fight: BaseFight, step: AgendaStep, rolled: Rolled) -> None:
    who, stance = step.who, fight.stance(step.who)
    count = take_count(fight, who, rolled.total)
    stance.roll = rolled.total
    what = "fires in the volley" if fight.state.volley else "acts"
    name = f"{fight.name(who)}'s side" if fight.combat.order == "sides" else fight.name(who)
    working = f"{summed(rolled.shown, count - rolled.total)} = {count}"
    fight.say(f"{name} {what} on {count}.", working, who, weight="faint")


def take_count(fight: BaseFight, who: int, roll: int) -> int:
    stance, combat = fight.stance(who), fight.combat
    stance.in_volley = fight.state.volley
    if not fight.rules.declares:
        own = fight.fighters[who].initiative + sum(e.initiative for e in fight.conditions(who))
        stance.count = roll if combat.order == "sides" else roll + own
        return stance.count
    deed = declared_deed(fight, who)
    if legality.why_not(fight, who, deed):
        # The volley has felled the target, or taken the weapon.
        is_possible = not legality.why_not(fight, who, tactics.unaimed(deed))
        deed = tactics.unaimed(deed) if is_possible else tactics.default_tactic(fight, who)
        stance.deed = deed
    stance.speed = deeds.speed_of(fight, who, deed)
    stance.count = deeds.initiative(fight, who, deed, roll)
    return stance.count


def settle_one(fight: BaseFight, step: AgendaStep) -> None:
    """A blow out of turn takes effect before anything else can happen."""
    state, victim = fight.state, step.target
    own = [each for each in state.deferred if (each.who, each.target) == (step.who, victim)]
    state.deferred = [each for each in state.deferred if each not in own]
    if fight.is_present(victim) and fight.is_beaten(victim):
        fight.leave(victim, "down")
    for each in own:
        come_about(fight, each)


def come_about(fight: BaseFight, step: DeferredStep) -> None:
    who, target = step.who, step.target
    match step.do:
        case "flee" if fight.is_present(who):
            give_up(fight, who)
        case "drop" | "lose" if step.arm in fight.stance(target).hands:
            stance = fight.stance(target)
            fight.wield(target, [arm for arm in stance.hands if arm != step.arm])
            (stance.dropped if step.do == "drop" else stance.lost).append(step.arm)
        case "free":
            fight.let_go(fight.holder_of(target))
        case "afflict" if fight.is_present(target):
            fight.afflict(target, step.thing, step.roll or None)
        case "hold" if fight.is_present(target) and _is_free(fight, who):
            for each in (who, target, fight.holder_of(target)):
                fight.let_go(each)
            fight.stance(who).holds = target
        case "flee" | "drop" | "lose" | "afflict" | "hold":
            pass
        case _:
            assert_never(step.do)


def _is_free(fight: BaseFight, who: int) -> bool:
    return fight.can_act(who) and fight.holder_of(who) == NOBODY


def roll_morale(fight: BaseFight, step: AgendaStep, rolled: Rolled) -> None:
    """A test that a blow brings names its `target`, and takes effect with the count."""
    who, score = step.who, fight.fighters[step.who].morale or 0
    holds = arithmetic.keeps_nerve(rolled.total, score)
    text = f"{fight.name(who)}'s nerve {'holds' if holds else 'fails'}."
    fight.say(text, f"{rolled.shown} against {score}", who)
    if not holds and step.target == NOBODY:
        give_up(fight, who)
    elif not holds:
        fight.state.deferred.append(DeferredStep("flee", who))


def give_up(fight: BaseFight, who: int) -> None:
    fight.leave(who, "fled" if fight.holder_of(who) == NOBODY else "surrendered")


def pass_round(fight: BaseFight, who: int) -> None:
    stance = fight.stance(who)
    for key, left in list(stance.conditions.items()):
        if left is not None and left > 1:
            stance.conditions[key] = left - 1
        elif left is not None:
            stance.lift(key)
            if fight.is_present(who):
                fight.say(f"{fight.name(who)} is no longer {fight.known_conditions.name_of(key)}.")
    sheet_changes.pass_round(fight, who)
    stance.deed = stance.count = None
    stance.acted = stance.engaged = stance.in_volley = False
    stance.at_prisoner = stance.forbears = False
    stance.speed = stance.saved = stance.saved_spent = 0
    stance.parried = []
