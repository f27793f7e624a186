"""What the kernel looks up. Each answer is found out once, when it is first wanted, by having the
tracker rehearse it."""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence
from copy import copy
from typing import Generic, NamedTuple, TypeVar

from rulewright.combat import arithmetic, lots
from rulewright.combat.loop.records import FLAG_BITS, HIT_POINTS, IN_NEED
from rulewright.combat.simulator import kernel_records as k
from rulewright.combat.simulator import tasks
from rulewright.combat.simulator.pair_fight import (
    ACTOR,
    NoQuickForm,
    PairFight,
    PairMember,
    SheetState,
    posture,
)
from rulewright.combat.simulator.pair_outcomes import Bearing, PairOutcome, PairOutcomes
from rulewright.combat.simulator.sheet_classes import class_of, kind_of, own_actions
from rulewright.combat.tracker import Combatant, Fight, fight_sheets, sheet_changes
from rulewright.combat.tracker.joining import totals_of
from rulewright.combat.tracker.state import Stance
from rulewright.errors import Refused
from rulewright.sheet.requests import Applied

T = TypeVar("T")
MOST_ROWS = 200_000
MOST_TABLES = 12_000


class Register(Generic[T]):
    """Gives each different thing the next number, from 1."""

    def __init__(self, bits: int) -> None:
        self._most = (1 << bits) - 1
        self._numbers: dict[Hashable, int] = {}
        self._things: list[T] = []

    def number(self, key: Hashable, thing: T) -> int:
        if key not in self._numbers:
            if len(self._things) >= self._most:
                raise NoQuickForm
            self._things.append(thing)
            self._numbers[key] = len(self._things)
        return self._numbers[key]

    def __getitem__(self, number: int) -> T:
        return self._things[number - 1]


class _KernelState(NamedTuple):
    stance: Stance
    sheet_class: int
    is_held: bool
    surroundings: int = 0


class Tables(dict[int, int]):
    def __init__(self, fight: Fight, outcomes: PairOutcomes) -> None:
        self.fight, self._outcomes = fight, outcomes
        self.rows, self.guide = [k.Row()], [0]
        self.heed: Callable[[], None] = lambda: None
        """Called before each piece of slow work, which it may stop."""
        self._tasks = Register[tasks.Task](13)
        for task in tasks.USUAL:
            self.task_number(task)
        self._kinds = Register[tuple[str, Combatant]](lots.PLACE_BITS)
        self._sheets = Register[SheetState](20)
        self._sheet_numbers: dict[SheetState, int] = {}
        self._classes = Register[tuple[Hashable, SheetState]](k.SHEET_SHIFT - k.CLASS_SHIFT)
        self._states = Register[_KernelState](k.STATE_BITS - FLAG_BITS)
        self._changes = Register[tuple[Applied, ...]](k.ARGUMENT_BITS)
        self._actions: dict[int, dict[str, bool]] = {}
        self._guards: set[int] = set()
        self.kinds = [self._enrol(who) for who in fight.everyone]
        self._met = {key for own in self._actions.values() for key in own}

    def _enrol(self, who: int) -> int:
        fight, deed = self.fight, self.fight.stance(who).deed
        name = kind_of(fight.fighters[who])
        kind = self._kinds.number(name, (name, fight.fighters[who]))
        self._actions.setdefault(kind, {}).update(own_actions(fight, who))
        if fight.tactic(who).shields or (deed and deed.kind == "guard"):
            self._guards.add(kind)
        return kind

    def __missing__(self, key: int) -> int:
        kind, rest = key & (1 << k.KIND_BITS) - 1, key >> k.KIND_BITS
        subject, argument = divmod(rest, 1 << k.ARGUMENT_BITS)
        if kind == k.OF_A_TASK:
            self.heed()
            found = self._rehearsed(rest)
        elif kind == k.OF_SURROUNDINGS:
            state = self._states[subject >> FLAG_BITS]._replace(surroundings=argument)
            found = self._number(state, subject % (1 << FLAG_BITS))
        else:
            found = self.sheet_number(self._changed(self._sheets[subject], kind, argument))
        self[key] = found
        return found

    def dice(self, roll: str) -> int:
        try:
            totals, bounds = totals_of(roll)
        except Refused:
            raise NoQuickForm from None
        if max(map(abs, totals)) > arithmetic.LARGEST_COUNT:
            raise NoQuickForm
        return self._table([k.Row(b, count=total) for total, b in zip(totals, bounds, strict=True)])

    def sheet_number(self, sheet: SheetState) -> int:
        if sheet not in self._sheet_numbers:
            if sheet.most > HIT_POINTS:
                raise NoQuickForm
            name = self._kinds[sheet.kind][0]
            found = class_of(self._solo(sheet), name, self._actions[sheet.kind], self._met)
            number = self._sheets.number(sheet, sheet) << k.SHEET_SHIFT
            number += self._classes.number(found, (found, sheet)) << k.CLASS_SHIFT
            number += IN_NEED * arithmetic.is_in_need(sheet.hit_points, sheet.most)
            self._sheet_numbers[sheet] = number + sheet.hit_points
        return self._sheet_numbers[sheet]

    def state_number(self, bearing: Bearing, sheet_class: int) -> int:
        """The kernel looks round before a tactic is asked, so surroundings start as none."""
        stance = posture(bearing.stance, self._classes[sheet_class][1].kind in self._guards)
        return self._number(_KernelState(stance, sheet_class, bearing.is_held), bearing.flags)

    def _number(self, state: _KernelState, flags: int) -> int:
        return (
            self._states.number((state.stance.frozen(), *state[1:]), state) << FLAG_BITS
        ) + flags

    def _solo(self, sheet: SheetState) -> PairFight:
        fighter = self._kinds[sheet.kind][1]
        return PairFight(
            self.fight, [PairMember(fighter, sheet, Stance(0, hands=list(fighter.hands)))]
        )

    def _changed(self, sheet: SheetState, kind: int, argument: int) -> SheetState:
        if kind == k.OF_HEADS:
            return sheet._replace(heads=divmod(argument, 1 << lots.PLACE_BITS))
        if kind == k.OF_HIT_POINTS:
            return sheet._replace(hit_points=argument, most=argument)
        changes, rules = self._changes[argument] if argument else (), self.fight.rules
        # Most changes are plain wounds, and a monster with hit dice has thousands to take.
        is_plain = all((each.does, each.to) == ("harm", rules.pools[0]) for each in changes)
        has_wards = any(each.shields for each in rules.game.pools.values())
        if is_plain and not (changes and has_wards):
            return sheet._replace(
                hit_points=max(0, sheet.hit_points - sum(e.amount for e in changes))
            )
        solo = self._solo(sheet)
        for applied in changes:
            sheet_changes.apply(solo, ACTOR, applied)
        fight_sheets.take_stock(solo, ACTOR)
        return solo.sheet_state()

    def _rehearsed(self, key: int) -> int:
        rest, other = divmod(key, 1 << k.STATE_BITS)
        rest, actor = divmod(rest, 1 << k.STATE_BITS)
        number, setting = divmod(rest, 4)
        states = [self._states[actor >> FLAG_BITS]]
        if number == k.RESTOCK:
            states[0] = states[0]._replace(sheet_class=other)
        elif other:
            states.append(self._states[other >> FLAG_BITS])
        members = list(map(self._member, states))
        outcomes = self._outcomes.of(self.fight, self._tasks[number], members, setting)
        rows = [self._row(each, states, (actor, other * (len(states) > 1))) for each in outcomes]
        return self._table(rows) if len(rows) > 1 else self._add(rows) << 1

    def _member(self, state: _KernelState) -> PairMember:
        alike, sheet = self._classes[state.sheet_class]
        fighter = self._kinds[sheet.kind][1]
        return PairMember(fighter, sheet, state.stance, state.is_held, state.surroundings, alike)

    def _row(
        self, outcome: PairOutcome, states: Sequence[_KernelState], before: tuple[int, int]
    ) -> k.Row:
        row, bearings = copy(outcome.row), outcome.bearings
        after = map(self.state_number, bearings, (each.sheet_class for each in states))
        row.actor, row.other = (*after, 0)[:2]
        row.actor_change, row.other_change = (*(self._change(e.changes) for e in bearings), 0)[:2]
        row.later, row.next = map(self.task_number, (outcome.later, outcome.next))
        is_striking = ((row.actor ^ before[0]) | (row.other ^ before[1])) & k.STRIKING
        is_more = row.actor_change or row.links or row.later or row.next or row.aims_at_partner
        row.is_plain = not (is_striking or is_more)
        return row

    def _change(self, changes: tuple[Applied, ...]) -> int:
        is_nothing = all(each.does == "harm" and not each.amount for each in changes)
        return 0 if is_nothing else self._changes.number(changes, changes)

    def task_number(self, task: tasks.Task | None) -> int:
        return self._tasks.number(task, task) if task else k.NO_TASK

    def _table(self, rows: list[k.Row]) -> int:
        if len(self.guide) >> k.GUIDE_BITS >= MOST_TABLES:
            raise NoQuickForm
        first, start, bounds = self._add(rows), len(self.guide), [each.bound for each in rows]
        draws = range(0, 1 << lots.DRAW_BITS, 1 << lots.DRAW_BITS - k.GUIDE_BITS)
        self.guide += [first + bisect_right(bounds, each) for each in draws]
        return (start << 1) + 1

    def _add(self, rows: list[k.Row]) -> int:
        if len(self.rows) + len(rows) > MOST_ROWS:
            raise NoQuickForm
        self.rows += rows
        return len(self.rows) - len(rows)
