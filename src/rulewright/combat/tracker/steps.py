"""What each kind of step asks for, and what carries it out."""

from collections.abc import Callable
from dataclasses import replace
from typing import assert_never

from rulewright.combat.tracker import blow_effects, blows, rounds, scheduler, uses
from rulewright.combat.tracker.base_fight import BaseFight
from rulewright.combat.tracker.dice_prompts import roll_prompt
from rulewright.combat.tracker.moves import Parry, Prompt, Rolled
from rulewright.combat.tracker.state import (
    NOBODY,
    AgendaStep,
    DeferredStep,
    PlainRoll,
    RollKind,
    RulingKind,
)
from rulewright.dice import Dice
from rulewright.sheet.wording import signed

RollHandler = Callable[[BaseFight, AgendaStep, Rolled], None]


def is_moot(fight: BaseFight, step: AgendaStep) -> bool:
    """Whether someone has fallen or left since the step was queued."""
    if step.who == NOBODY or step.do in ("settle_one", "resolve"):
        return False
    if step.do in ("turn", "initiative"):
        return not fight.can_act(step.who)
    if step.do in ("attack", "begin_use") and not _can_begin(fight, step):
        return True
    if step.do in ("use", "begin_use") and not step.move:
        return not fight.is_present(step.who)  # It may be for someone who is down.
    return not all(who == NOBODY or fight.is_present(who) for who in (step.who, step.target))


def _can_begin(fight: BaseFight, step: AgendaStep) -> bool:
    if not step.move or fight.move(step.move).uses == "body":
        return fight.can_act(step.who)
    is_empty = step.arm in fight.stance(step.who).empty or fight.arm(step.who, step.arm).is_spent
    return fight.can_act(step.who) and not is_empty


def take_up(fight: BaseFight, step: AgendaStep) -> Prompt | None:  # noqa: C901
    """Gives a step's prompt or, if it needs no answer, carries it out."""
    match step.do:
        case "next":
            scheduler.next_count(fight)
        case "settle":
            scheduler.settle(fight)
        case "settle_one":
            rounds.settle_one(fight, step)
        case "end_round":
            scheduler.end_round(fight)
        case "initiative" if (roll := scheduler.rolls_in_hand(fight, step.who)[0]) is not None:
            rounds.take_count(fight, step.who, roll)
        case "begin_use":
            uses.begin(fight, step)
        case "use":
            return uses.take_up(fight, step)
        case "effect":
            blow_effects.next_effect(fight, step)
        case "apply":
            blow_effects.apply(fight, step)
        case "attack" if blows.is_automatic(fight, step):
            blows.strike_surely(fight, step)
        case "parry?" if not fight.parries(step):
            blows.choose_parry(fight, step, Parry())
        case "parry?":
            text, public = blows.parry_question(fight, step)
            return Prompt("parry", text, step.target, public_text=public)
        case "turn":
            return Prompt("turn", f"{fight.name(step.who)} is up.", step.who)
        case "toughness":
            text = f"How many hit points has {fight.name(step.target)}'s {step.thing}?"
            return Prompt("number", text, step.target)
        case "resolve":
            text = f"Resolve {fight.name(step.who)}'s action: {step.thing or 'other'}."
            return Prompt("resolve", text, step.who, ruling=step.do)
        case "yield":
            text = f"{fight.name(step.target)} has no morale score. Do they give up?"
            return Prompt("ruling", text, step.target, ruling=step.do)
        case "save":
            return Prompt("ruling", _save(fight, step), step.target, ruling=step.do)
        case "ask":
            return Prompt(
                "ruling", blow_effects.effect_of(fight, step).ask, step.target, ruling=step.do
            )
        case _:
            return _roll_prompt(fight, step, step.do)
    return None


def _terms(fight: BaseFight, step: AgendaStep) -> str:
    stun = blow_effects.stun_of(fight, step)
    versus = f" against {stun.versus}" if stun.versus else ""
    return f"{versus} {f'at {signed(stun.save)}' if stun.save else 'with no modifier'}"


def _save(fight: BaseFight, step: AgendaStep) -> str:
    """For rules that name no save."""
    stun, victim = blow_effects.stun_of(fight, step), fight.name(step.target)
    fate = f"{fight.known_conditions.name_of(stun.condition)} for {stun.rounds} rounds"
    return f"Roll {victim}'s save{_terms(fight, step)}. Failing leaves them {fate}. Is it made?"


def take_ruling(fight: BaseFight, step: AgendaStep, kind: RulingKind, yes: bool) -> None:
    match kind:
        case "ask" if yes:
            fight.then(replace(step, do="apply"))
        case "yield" if yes:
            fight.state.deferred.append(DeferredStep("flee", step.target))
        case "save":
            blow_effects.take_save(fight, step, yes)
        case "ask" | "yield" | "resolve":
            pass
        case _:
            assert_never(kind)


def _roll_prompt(fight: BaseFight, step: AgendaStep, kind: PlainRoll) -> Prompt:
    who = step.target if kind in ("parry", "resist", "saving") else step.who
    dice, what, _ = _roll_for(fight, step, kind)
    return roll_prompt(fight, who, dice, what, kind)


def take_roll(fight: BaseFight, step: AgendaStep, kind: RollKind, rolled: Rolled) -> None:
    carry_out = uses.take_roll if kind == "use" else _roll_for(fight, step, kind)[2]
    carry_out(fight, step, rolled)


def _roll_for(
    fight: BaseFight, step: AgendaStep, kind: PlainRoll
) -> tuple[Dice | str, str, RollHandler]:
    """The dice, what they are rolled for, and what carries the result out."""
    combat = fight.combat
    match kind:
        case "attack":
            return combat.roll, f"to hit {fight.name(step.target)}", blows.roll_attack
        case "parry":
            return combat.roll, "to parry", blows.roll_parry
        case "initiative":
            whose = "their side's " * (combat.order == "sides")
            return combat.initiative_roll, f"for {whose}initiative", rounds.roll_initiative
        case "damage":
            return blow_effects.damage_dice(fight, step), "for damage", blow_effects.roll_damage
        case "morale":
            return (combat.morale or combat).roll, "for morale", rounds.roll_morale
        case "grip":
            return (combat.grapple or combat).roll, "to grip", blow_effects.roll_grip
        case "resist":
            return (combat.grapple or combat).roll, "to resist", blow_effects.roll_resist
        case "saving":
            dice = blow_effects.saving_throw(fight, step).dice
            return dice, f"to save{_terms(fight, step)}", blow_effects.roll_save
        case "stun":
            return (
                blow_effects.stun_of(fight, step).rounds,
                "for how many rounds",
                blow_effects.roll_stun,
            )
        case _:
            assert_never(kind)
