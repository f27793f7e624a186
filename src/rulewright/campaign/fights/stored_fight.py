"""A stored fight, opened for one tap or one view, and written back as one entry."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import TypeVar

from pydantic import JsonValue, TypeAdapter

from rulewright.caching import cached_property
from rulewright.campaign.fights.step_history import head_of, step_of
from rulewright.campaign.payloads import FightStart, FightStep
from rulewright.campaign.views import sheet_cache
from rulewright.campaign.visit import Holder, NotFound, Receipt, Visit
from rulewright.combat.tracker import Combatant, Fight, fight_rules
from rulewright.combat.tracker.battlefield import Battlefield
from rulewright.combat.tracker.combatants import without_wounds
from rulewright.combat.tracker.endings import is_decided
from rulewright.combat.tracker.sheet_memory import SheetMemory
from rulewright.combat.tracker.state import FightLine, State
from rulewright.rules import Ruleset
from rulewright.sheet import Sheet, decide
from rulewright.sheet.requests import Applied
from rulewright.store import Entry, Visibility

T = TypeVar("T")
_ROSTER = TypeAdapter(list[Combatant])
_STATE = TypeAdapter(State)
_LINES = TypeAdapter(list[FightLine])


def lines_of(step: FightStep) -> list[FightLine]:
    return _LINES.validate_python(step.lines)


@dataclass
class StoredFight:
    visit: Visit
    id: str
    name: str
    seed: str
    rules: Ruleset
    """Those that the fight began with."""
    fight: Fight
    start: int = 0
    version: int = 0
    roster_at: int = 0
    stored_roster: list[Combatant] = field(default_factory=list)
    was_over: bool = False
    """As it was stored."""

    def __post_init__(self) -> None:
        self.fight.hidden = {key for key, holder in self.holders.items() if holder.hidden}
        self._wounds = [self._wounds_of(who) for who in self.fight.everyone]

    @cached_property
    def holders(self) -> dict[str, Holder]:
        return self.visit.everyone()

    def holder(self, who: int) -> Holder | None:
        return self.holders.get(self.fight.fighters[who].holder)

    def plays(self, who: int) -> bool:
        """Whether this viewer may answer for a combatant."""
        holder = self.holder(who) if who in self.fight.everyone else None
        return self.visit.is_gm or (holder is not None and self.visit.owns(holder))

    def sheet(self, holder: Holder) -> Sheet:
        return Sheet(self.rules, self.visit.campaign.ledger.holdings(holder.id))

    def save(self, cause: int = 0) -> Receipt:
        """A character's sheet is in the ledger, and is not stored a second time."""
        visit, fight = self.visit, self.fight
        roster, state = _without_sheets(fight.fighters), fight.state.copy()
        for fighter, stance in zip(roster, state.stances, strict=True):
            stance.since = () if fighter.holder else stance.since
        is_new_roster = roster != self.stored_roster
        wounds, marks = self._harm()
        step = FightStep(
            fight=self.id,
            name=self.name,
            round=fight.state.round,
            after=self.version,
            cause=cause,
            outcome=fight.prompt.text if fight.is_over and not self.was_over else "",
            roster_at=0 if is_new_roster else self.roster_at,
            roster=_compact(_ROSTER, roster) if is_new_roster else None,
            state=_compact(_STATE, state),
            lines=_compact(_LINES, fight.log),
            wounds=wounds,
            marks=marks,
            changes=self._changes(),
        )
        if not self.version:
            step = FightStart(seed=self.seed, **step.model_dump(exclude={"kind"}))
        postings = {}
        for holder in step.holders:
            before = visit.campaign.ledger.holdings(holder)
            postings[holder] = decide(self.rules, before, step, holder).after.since(before)
        subjects = [self.id, *step.holders]
        entry = visit.append(
            step,
            subjects,
            Visibility.OWNERS,
            postings=postings,
            bears=bool(step.holders),
            rules=self.rules,
        )
        return Receipt(entry, self.id)

    def _harm(self) -> tuple[dict[str, int], dict[str, tuple[str, ...]]]:
        fight = self.fight
        wounds: dict[str, int] = {}
        marks: dict[str, tuple[str, ...]] = {}
        for who, fighter in enumerate(fight.fighters):
            if (holder := self.holder(who)) is None:
                continue
            arrived_with = min(fighter.hit_points, fighter.wounds)
            before = self._wounds[who] if who < len(self._wounds) else arrived_with
            if lost := self._wounds_of(who) - before:
                # A sheet whose hit points have since shrunk can have more wounds than it can hold.
                excess = max(0, self.sheet(holder).damage_taken - fighter.hit_points)
                wounds[holder.id] = lost - excess
            if notes := tuple(note.text for note in fight.notes if note.who == who):
                marks[holder.id] = notes
        return wounds, marks

    def _wounds_of(self, who: int) -> int:
        return self.fight.fighters[who].hit_points - self.fight.stance(who).hit_points

    def _changes(self) -> dict[str, tuple[Applied, ...]]:
        changes: dict[str, tuple[Applied, ...]] = {}
        for who, applied in self.fight.applied:
            if holder := self.holder(who):
                changes[holder.id] = (*changes.get(holder.id, ()), applied)
        return changes


def _without_sheets(fighters: Iterable[Combatant]) -> list[Combatant]:
    return [replace(each, postings=()) if each.holder else each for each in fighters]


def _compact(adapter: TypeAdapter[T], value: T) -> JsonValue:
    plain: JsonValue = adapter.dump_python(value, mode="json", exclude_defaults=True)
    return plain


def current_id(visit: Visit) -> str:
    """The latest fight, over or not. Nothing if there has been none."""
    start = step_of(visit.campaign.ledger.latest_standing("fight"))
    return start.fight if start else ""


def opened(visit: Visit, fight: str) -> StoredFight:
    """Readers share what is worked out from the combatants' sheets, each with a copy to play on."""
    database = visit.campaign.database
    # A script's visit may know of only some characters.
    stored = database.shared(("fight", fight, *visit.everyone()), lambda: _read(visit, fight))
    return (
        stored if database.is_writing else replace(stored, visit=visit, fight=stored.fight.copy())
    )


def _read(visit: Visit, fight: str) -> StoredFight:
    ledger = visit.campaign.ledger
    first = ledger.first_about(fight)
    start = step_of(first)
    head = head_of(ledger, fight) if start else None
    step = step_of(head)
    if not (first and head and step and isinstance(start, FightStart) and start.fight == fight):
        raise NotFound("There is no such fight.")
    rules, roster, state = visit.campaign.rules_for(first.rules), *_stored(visit, head)
    fighters, changed, holders = list(roster), {}, visit.everyone()
    for who, fighter in enumerate(roster):
        if fighter.holder in holders:
            known = sheet_cache.of(visit, holders[fighter.holder], workings=False)
            holdings = known.sheet.holdings
            postings = known.answer("postings", partial(without_wounds, holdings))
            fighters[who] = replace(fighter, postings=postings)
            # The last tap may have changed it, and the GM may have healed someone since.
            if ledger.position_of(fighter.holder) >= head.id:
                changed[who] = holdings.copy()
    was_over = bool(state.outcome) or is_decided(Battlefield(fight_rules(rules), roster, state))
    memory = _memory_of(fight, rules)
    playing = Fight(fight_rules(rules), fighters, state, sheets=changed, memory=memory)
    facts = (first.id, head.id, step.roster_at or head.id, roster, was_over)
    return StoredFight(visit, fight, start.name, start.seed, rules, playing, *facts)


@lru_cache(maxsize=4)
def _memory_of(fight: str, rules: Ruleset) -> SheetMemory:
    return SheetMemory()


def field_after(visit: Visit, entry: Entry) -> Battlefield:
    """Who stood where, as one of a fight's entries left it."""
    return Battlefield(fight_rules(visit.campaign.rules_for(entry.rules)), *_stored(visit, entry))


def _stored(visit: Visit, entry: Entry) -> tuple[list[Combatant], State]:
    step = step_of(entry)
    assert step is not None
    listing = visit.campaign.ledger.get(step.roster_at) if step.roster_at else entry
    return list(_roster_in(listing)), _STATE.validate_python(step.state)


@lru_cache(maxsize=4)
def _roster_in(entry: Entry | None) -> list[Combatant]:
    step = step_of(entry)
    return _ROSTER.validate_python(step.roster if step else None)
