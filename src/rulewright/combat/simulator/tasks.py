"""The pieces of a round that the kernel has the tracker carry out, each for one pair."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, TypeVar, assert_never

from rulewright.combat.simulator import kernel_records as k
from rulewright.combat.simulator import pair_fight as cast
from rulewright.combat.simulator.pair_fight import ACTOR, OTHER, PairFight
from rulewright.combat.tracker import Fight, rehearsal, rounds
from rulewright.combat.tracker.rehearsal import Ending
from rulewright.combat.tracker.state import NOBODY, AgendaStep, DeferredStep

Step = TypeVar("Step", AgendaStep, DeferredStep)
SCHEDULING = ("turn", "initiative", "next", "settle", "settle_one", "end_round")


@dataclass(frozen=True)
class Task:
    does: Literal["steps", "later", "declare", "count", "fall", "restock", "let_go", "end_round"]
    steps: tuple[AgendaStep, ...] = ()
    later: tuple[DeferredStep, ...] = ()


# In the order of their numbers in `kernel_records`.
USUAL = (
    Task("steps", (AgendaStep("turn", ACTOR),)),
    Task("declare"),
    Task("count"),
    Task("steps", (AgendaStep("morale", ACTOR),)),
    Task("fall"),
    Task("restock"),
    Task("let_go"),
    Task("end_round"),
)


def rehearse(task: Task, fight: PairFight) -> list[Ending]:
    fight.defers_changes = True
    fight.take_stock()
    match task.does:
        case "steps":
            fight.then(*task.steps)
            return rehearsal.endings(fight, range(cast.FURTHER_FOE), _is_for_the_pair)
        case "later":
            for step in task.later:
                rounds.come_about(fight, step)
        case "declare":
            deed = rounds.declared_deed(fight, ACTOR)
            fight.stance(ACTOR).count = rounds.is_in_volley(fight, ACTOR, deed)
        case "count":
            rounds.take_count(fight, ACTOR, 0)
        case "fall":
            fight.leave(ACTOR, "down")
        case "let_go":
            fight.let_go(ACTOR)
            fight.let_go(fight.holder_of(ACTOR))
        case "end_round":
            rounds.pass_round(fight, ACTOR)
        case "restock":
            pass
        case _:
            assert_never(task.does)
    fight.take_stock()
    return [Ending(fight, Fraction(1))]


def _is_for_the_pair(fight: Fight, step: AgendaStep) -> bool:
    """What follows a change to a sheet may read that sheet, so it is another task."""
    return not fight.applied and max(step.who, step.target) <= OTHER


def rest_of_the_turn(agenda: Sequence[AgendaStep]) -> tuple[int, Task]:
    """With whom it is aimed at."""
    other = max(agenda[0].who, agenda[0].target)
    aims = {cast.ACTORS_PARTNER: k.PARTNER, cast.FURTHER_FOE: k.NEXT_FOE, cast.FRIEND: k.FRIEND}
    places = {ACTOR: ACTOR, OTHER: OTHER, other: min(other, OTHER)}
    return aims.get(other, k.SAME), Task("steps", tuple(recast(each, places) for each in agenda))


def recast(step: Step, places: dict[int, int]) -> Step:
    return replace(step, who=places.get(step.who, NOBODY), target=places.get(step.target, NOBODY))
