"""The end of a fight, and opening it again."""

from rulewright.combat.tracker import fight_sheets, scheduler, sheet_changes
from rulewright.combat.tracker.base_fight import BaseFight
from rulewright.combat.tracker.battlefield import Battlefield


def is_decided(fight: Battlefield) -> bool:
    state = fight.state
    return state.ended or state.round > fight.combat.rounds or len(fight.sides_standing()) < 2


def close(fight: BaseFight) -> None:
    """What was waiting for the end of the count happens first."""
    scheduler.settle(fight)
    record(fight)
    fight.say(f"{fight.state.outcome}.")
    for who in fight.everyone:
        if fight.fighters[who].holder and not fight.is_simulated:
            sheet_changes.end_fight(fight, who)
            fight_sheets.stand_or_fall(fight, who)


def record(fight: BaseFight) -> None:
    sides = fight.sides_standing()
    fight.state.outcome, fight.state.winner = (
        outcome_of(fight),
        sides[0] if len(sides) == 1 else None,
    )


def outcome_of(fight: Battlefield) -> str:
    """Of a fight that is decided."""
    sides = fight.sides_standing()
    unwon = "The GM has ended the fight" if fight.state.ended else "The fight is a draw"
    return fight.state.outcome or (f"Victory: {sides[0]}" if len(sides) == 1 else unwon)


def reopen(fight: BaseFight) -> None:
    """It goes on with a new round, if there are two sides to fight it."""
    state = fight.state
    if not fight.is_over or len(fight.sides_standing()) < 2 or state.round >= fight.combat.rounds:
        return
    state.outcome, state.winner, state.ended, state.volley = "", None, False, False
    # A side that has been made up again is judged by its losses from here on.
    state.shaken = scheduler.how_shaken(fight)
    if state.agenda:
        state.agenda.clear()
        scheduler.end_round(fight)
    fight.say("The fight goes on.")
