"""Plans for a holder: asking for one, pinning it to the sheet, and buying it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from rulewright.analysis import planner
from rulewright.analysis.planner import Goal, Plan, PlanStep
from rulewright.analysis.watch import Watch
from rulewright.campaign.texts import check_amount
from rulewright.campaign.visit import Receipt, Visit, reads, writes
from rulewright.errors import Refused
from rulewright.rules.parts import Record
from rulewright.sheet import Particular, Posting, Sheet
from rulewright.sheet.requests import Buy, Finish, Write


class _Pin(Record):
    """Only the goals are stored, so the route always starts from today's sheet and rules."""

    goals: tuple[Goal, ...]


@dataclass(frozen=True)
class Pinned:
    goals: tuple[str, ...]
    plan: Plan | None
    """What is still to buy. It has no steps once the goals are met."""
    problems: tuple[str, ...]
    """Why there is no plan any more."""
    ready: tuple[PlanStep, ...]
    """The first steps, which this viewer can buy now."""
    stopped_by: str
    """Why the rest must wait."""


@reads
def sheet_of(visit: Visit, holder: str) -> Sheet:
    """For the workshop to work on outside any transaction. It is unfiltered: never show it."""
    return visit.sheet(visit.holder(holder))


def plan(visit: Visit, holder: str, goals: Sequence[str], watch: Watch | None = None) -> Plan:
    sheet = sheet_of(visit, holder)
    return _planned(visit, sheet, planner.read_goals(sheet, goals, visit.is_gm), watch)


def best_use(
    visit: Visit,
    holder: str,
    tracks: Sequence[str],
    budget: int | None = None,
    currency: str = "",
    watch: Watch | None = None,
) -> Plan:
    check_amount(budget or 0, zero_too=True)
    return planner.best_use(sheet_of(visit, holder), tracks, budget, currency, visit.is_gm, watch)


@writes
def pin(visit: Visit, holder: str, goals: Sequence[Goal]) -> Receipt:
    """`goals` are a plan's. They take the place of any that were pinned."""
    sheet = visit.sheet(visit.active_holder(holder))
    if not goals:
        raise Refused("This plan buys nothing, so there is nothing to pin.")
    _planned(visit, sheet, tuple(goals))
    return _write(visit, holder, sheet, _Pin(goals=tuple(goals)).model_dump_json())


@writes
def unpin(visit: Visit, holder: str) -> Receipt:
    return _write(visit, holder, visit.sheet(visit.active_holder(holder)), "")


def pinned(visit: Visit, holder: str, watch: Watch | None = None) -> Pinned | None:
    sheet = sheet_of(visit, holder)
    goals = _pinned_goals(sheet)
    if not goals:
        return None
    texts = tuple(goal.text(sheet.rules) for goal in goals)
    try:
        found = _planned(visit, sheet, goals, watch)
    except Refused as refusal:
        return Pinned(texts, None, refusal.reasons, (), "")
    return Pinned(texts, found, (), *ready(sheet.name, found, confirm=visit.is_gm))


def ready(name: str, found: Plan, confirm: bool) -> tuple[tuple[PlanStep, ...], str]:
    """The steps that can be bought now, and what stops the next."""
    for place, step in enumerate(found.steps):
        if isinstance(step.move, Finish):
            return found.steps[:place], f"The rest must wait until {name} is finished."
        if not step.affordable:
            return found.steps[:place], f"{name} is {found.short_text} short of the whole plan."
        if step.needs and not confirm:
            return found.steps[:place], f"{step.text} needs {step.needs}, which the GM confirms."
    return found.steps, ""


@writes
def buy(
    visit: Visit,
    holder: str,
    goals: Sequence[Goal] | None = None,
    partly: bool = False,
    confirm: bool = False,
    quoted: Mapping[str, int] | None = None,
) -> Receipt:
    """Buys the plan for `goals`, or the pinned one: all of it or, `partly`, all that is ready.

    `quoted` is the cost that was on show. Each purchase is an entry, and the receipt is the last.
    """
    sheet = visit.sheet(visit.active_holder(holder))
    if confirm:
        visit.must_be_gm()
    if goals is None and not (goals := _pinned_goals(sheet)):
        raise Refused(f"{sheet.name} has no pinned plan.")
    found = _planned(visit, sheet, tuple(goals))
    if quoted is not None and any(due > quoted.get(key, 0) for key, due in found.cost.items()):
        raise Refused(f"The plan now costs {found.cost_text}, so nothing was bought.")
    steps, stopped_by = ready(sheet.name, found, confirm)
    if not steps or (stopped_by and not partly):
        raise Refused(stopped_by or "There is nothing left to buy.")
    purchases, receipts = planner.merged(steps), []
    for step in purchases:
        move = step.move.model_copy(update={"holder": holder})
        if isinstance(move, Buy):
            move = move.model_copy(update={"confirmed": confirm})
        # A key belongs to one entry, and a repeat is answered with that one.
        writer = visit if step is purchases[-1] else replace(visit, key=None)
        receipts.append(writer.submit(move))
    remarks = [remark for receipt in receipts for remark in receipt.remarks]
    return replace(receipts[-1], remarks=tuple(filter(None, (*remarks, stopped_by))))


def _pinned_goals(sheet: Sheet) -> tuple[Goal, ...]:
    text = sheet.holdings.particular(Particular.PLAN)
    return _Pin.model_validate_json(text).goals if text else ()


def _write(visit: Visit, holder: str, sheet: Sheet, text: str) -> Receipt:
    if text == sheet.holdings.particular(Particular.PLAN):
        return Receipt(visit.campaign.ledger.position_of(holder), holder, repeated=True)
    return visit.submit(Write(holder=holder, particular=Particular.PLAN, text=text))


@dataclass(frozen=True)
class _Question:
    rules: str
    postings: frozenset[Posting]
    goals: tuple[Goal, ...]
    secrets: bool
    sheet: Sheet = field(compare=False)
    watch: Watch | None = field(compare=False)


def _planned(
    visit: Visit, sheet: Sheet, goals: tuple[Goal, ...], watch: Watch | None = None
) -> Plan:
    postings = frozenset(each for each in sheet.holdings if each.item != Particular.PLAN)
    return _answer(_Question(sheet.rules.hash, postings, goals, visit.is_gm, sheet, watch))


@lru_cache(maxsize=64)
def _answer(question: _Question) -> Plan:
    """Remembered, so that buying a plan on show does not hold the ledger while it is found."""
    return planner.plan(question.sheet, question.goals, question.secrets, question.watch)
