"""The ways that a task can end for a pair, rehearsed once for all the fights compared."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from rulewright.combat import arithmetic, lots
from rulewright.combat.simulator import kernel_records as k
from rulewright.combat.simulator import tasks
from rulewright.combat.simulator.pair_fight import (
    ACTOR,
    ACTORS_PARTNER,
    OTHER,
    NoQuickForm,
    PairFight,
    PairMember,
)
from rulewright.combat.simulator.tasks import Task
from rulewright.combat.tracker import Fight
from rulewright.combat.tracker.state import NOBODY, Stance
from rulewright.progress import PastLimit
from rulewright.sheet.requests import Applied

# What a turn neither reads nor changes, of its actor and of the other. Leaving it out saves most
# rehearsals.
UNTOUCHED = (("parried", "saved_spent"), ("deed", "speed", "in_volley", "empty"))


class Bearing(NamedTuple):
    """How one combatant stands."""

    stance: Stance
    is_held: bool
    flags: int
    changes: tuple[Applied, ...] = ()

    @classmethod
    def of(cls, fight: Fight, who: int) -> "Bearing":
        changes = tuple(each for to, each in fight.applied if to == who)
        is_held = fight.holder_of(who) != NOBODY
        return cls(fight.stance(who), is_held, fight.flags(who), changes)


@dataclass(frozen=True)
class PairOutcome:
    row: k.Row
    """All of it that needs no number from the tables."""
    bearings: tuple[Bearing, ...]
    later: Task | None
    next: Task | None


class PairOutcomes:
    def __init__(self) -> None:
        self._known: dict[Hashable, list[PairOutcome]] = {}

    def of(
        self, whole: Fight, task: Task, members: Sequence[PairMember], setting: int
    ) -> list[PairOutcome]:
        is_turn = bool(task.steps) and all(step.who == ACTOR for step in task.steps)
        untouched = UNTOUCHED if is_turn else ((), ())
        plain = [
            replace(each, stance=_with(each.stance, names, Stance(0)))
            for each, names in zip(members, untouched, strict=False)
        ]
        alike = ((e.sheet_class, e.stance.frozen(), e.is_held, e.surroundings) for e in plain)
        key = (whole.rules, task, setting, *alike)
        if key not in self._known:
            self._known[key] = _rehearsed(PairFight(whole, plain, setting), task)
        return [_restored(each, members, untouched) for each in self._known[key]]


def bounds_of(chances: Iterable[Fraction]) -> list[int]:
    return [int(each * (1 << lots.DRAW_BITS)) for each in accumulate(chances)]


def _with(stance: Stance, names: Sequence[str], source: Stance) -> Stance:
    return replace(stance, **{name: getattr(source, name) for name in names})


def _restored(
    outcome: PairOutcome, members: Sequence[PairMember], untouched: Sequence[Sequence[str]]
) -> PairOutcome:
    each = zip(outcome.bearings, members, untouched, strict=False)
    bearings = (
        one._replace(stance=_with(one.stance, names, was.stance)) for one, was, names in each
    )
    return replace(outcome, bearings=tuple(bearings))


def _rehearsed(start: PairFight, task: Task) -> list[PairOutcome]:
    try:
        endings = tasks.rehearse(task, start.copy())
    except PastLimit:
        raise NoQuickForm from None
    bounds = bounds_of(each.chance for each in endings)
    return [_outcome(start, each.fight, bound) for each, bound in zip(endings, bounds, strict=True)]


def _outcome(start: PairFight, end: Fight, bound: int) -> PairOutcome:
    stance, deferred, agenda = end.stance(ACTOR), tuple(end.state.deferred), end.state.agenda
    row = k.Row(bound, count=stance.count or 0, tie=end.tie_figure(ACTOR))
    if abs(row.count) > arithmetic.LARGEST_COUNT:
        raise NoQuickForm
    row.aims_at_other, row.aims_at_partner = stance.foe == OTHER, stance.foe == ACTORS_PARTNER
    for who, flag in ((ACTOR, k.ACTOR_LETS_GO), (OTHER, k.OTHER_LETS_GO)):
        row.links += flag * (start.partner_of(who) not in (NOBODY, end.partner_of(who)))
    row.links += k.TAKES_HOLD * (start.partner_of(ACTOR) != OTHER == end.partner_of(ACTOR))
    row.next_at, rest = tasks.rest_of_the_turn(agenda) if agenda else (k.SAME, None)
    bearings = tuple(Bearing.of(end, who) for who in range(len(start.members)))
    return PairOutcome(row, bearings, Task("later", later=deferred) if deferred else None, rest)
