"""Undo, redo and correction of any one entry, leaving the rest alone."""

from dataclasses import dataclass
from typing import Literal

from rulewright.campaign.access.audience import Audience
from rulewright.campaign.access.undo_permissions import UndoPermissions, root_of
from rulewright.campaign.actions.deeds import positive
from rulewright.campaign.fights.step_history import standing_cause
from rulewright.campaign.history.batches import is_member, members_of
from rulewright.campaign.history.draft_history import DraftHistory, without_change
from rulewright.campaign.history.log import LogReader
from rulewright.campaign.history.replays import (
    MendResult,
    latest_revision,
    standing_request,
    work_out,
)
from rulewright.campaign.history.revisions import restatements
from rulewright.campaign.history.undo_checks import must_be_fair, must_change_something, stranded_by
from rulewright.campaign.payloads import Awaited, Payload, payload_of
from rulewright.campaign.visit import Forbidden, NotFound, Receipt, Visit, reads, writes
from rulewright.errors import Refused
from rulewright.rules import Ruleset
from rulewright.sheet import Account, Particular, Sheet, requests
from rulewright.sheet.actions.trades import with_amount
from rulewright.sheet.input_validation import (
    check_adjustment,
    check_amount,
    check_modifier,
    read_number,
)
from rulewright.sheet.timelines import Aftermath, Mend, Revision
from rulewright.sheet.wording import money
from rulewright.store import Entry

# What to do about later entries that can no longer stand: nothing, reverse them, carry the debt.
Way = Literal["refuse", "cascade", "carry"]


class HasDependants(Refused):
    def __init__(self, *reasons: str, can_carry: bool) -> None:
        super().__init__(*reasons)
        self.can_carry = can_carry


@dataclass(frozen=True)
class Dependant:
    entry: int
    headline: str
    reasons: tuple[str, ...]

    @property
    def unnumbered(self) -> str:
        return f"{self.headline}. {' '.join(self.reasons)}"

    def __str__(self) -> str:
        return f"Entry {self.entry}, {self.unnumbered}"


@dataclass(frozen=True)
class MendImpact:
    """What one way of mending would do."""

    reversed: tuple[Dependant, ...]
    carried: tuple[Dependant, ...]
    effects: tuple[str, ...]
    debts: tuple[str, ...] = ()
    """Each balance that it would leave below zero."""


@dataclass(frozen=True)
class MendPreview:
    cascade: MendImpact
    carry: MendImpact | None
    """None unless this viewer could keep some dependant by carrying a debt."""


@reads
def preview(visit: Visit, entry: int, correction: str | None = None) -> MendPreview:
    """What undoing an entry would do or, given the right amount or step, correcting it."""
    target = _entry(visit, entry)
    mend = _undoing(visit, target) if correction is None else _correcting(visit, target, correction)
    carrying = _carrying(visit, target, mend) if visit.is_gm else None
    try:
        cascade = _impact(visit, _work(visit, target, mend, carry=False))
    except Refused:
        if carrying is None:
            raise
        cascade = MendImpact((), (), ())
    return MendPreview(cascade, _impact(visit, carrying) if carrying else None)


@writes
def undo(visit: Visit, entry: int | None = None, way: Way = "refuse", why: str = "") -> Receipt:
    """By default, the last entry still standing. To redo, undo the undo."""
    target = last_standing(visit) if entry is None else _entry(visit, entry)
    return _settle(visit, target, _undoing(visit, target), way, why)


@writes
def correct(
    visit: Visit, entry: int, correction: str, way: Way = "refuse", why: str = ""
) -> Receipt:
    """Makes an entry say another amount, or another step, as if it always had."""
    target = _entry(visit, entry)
    return _settle(visit, target, _correcting(visit, target, correction), way, why)


def take_back(visit: Visit, entry: Entry) -> Receipt:
    """For an entry that the app wrote by itself, and that nobody may undo by asking."""
    mend = Mend(purpose="undo", target=entry.id, reverses=(entry.id,), earliest=entry.id)
    return _settle(visit, entry, mend, "refuse", "")


def redraft(visit: Visit, entry: Entry, request: requests.Create, why: str) -> Receipt:
    revision = Revision(entry=entry.id, request=request, rules=visit.rules.hash)
    mend = Mend(purpose="redraft", target=entry.id, revisions=(revision,), earliest=entry.id)
    worked = _work(visit, entry, mend, carry=True)
    given_back = _impact(visit, worked).reversed
    remarks = tuple(f"Taken back: {each.unnumbered}" for each in given_back)
    return Receipt(_append(visit, entry, worked, why), request.holder, remarks)


def _entry(visit: Visit, key: int) -> Entry:
    entry = visit.campaign.ledger.get(key)
    if entry is None or LogReader(visit).line(entry) is None:
        raise NotFound(f"There is no entry {key}." if visit.is_gm else "There is no such entry.")
    return entry


def last_standing(visit: Visit, holder: str = "") -> Entry:
    """The campaign's, or one holder's. The entry that began either is never offered.

    Undos are passed over, so that undoing twice goes two entries back.
    """
    visit.must_be_gm()
    creation = visit.campaign.ledger.first_about(holder) if holder else None
    first = creation.id if creation else 1
    before, rights = visit.campaign.ledger.position() + 1, UndoPermissions(Audience(visit))
    while page := visit.campaign.ledger.page(before, subject=holder):
        for entry in page:
            payload = payload_of(entry)
            is_undo = isinstance(payload, Mend) and payload.purpose == "undo"
            is_answered = isinstance(payload, Awaited) and bool(rights.why_not_undo(entry))
            is_final = entry.id == first or entry.kind == "dismiss" or is_answered
            if not (entry.undone or is_undo or is_final or _goes_with_another(visit, entry)):
                return entry
        before = page[-1].id
    raise Refused("There is nothing to undo.")


def _goes_with_another(visit: Visit, entry: Entry) -> bool:
    ledger = visit.campaign.ledger
    return _is_outfit(entry) or is_member(ledger, entry) or bool(standing_cause(ledger, entry))


def _is_outfit(entry: Entry) -> bool:
    """To the GM it is part of the change of rules that brought it, and goes when that does."""
    payload = payload_of(entry)
    return isinstance(payload, requests.Act) and payload.deed == "outfit"


def _undoing(visit: Visit, target: Entry) -> Mend:
    if reason := UndoPermissions(Audience(visit)).why_not_undo(target):
        raise Refused(reason) if visit.is_gm or target.undone else Forbidden(reason)
    payload = payload_of(target)
    earliest = payload.earliest if isinstance(payload, Mend) else target.id
    members = (each.id for each in members_of(visit.campaign.ledger, target) if not each.undone)
    mend = Mend(purpose="undo", target=target.id, reverses=(target.id, *members), earliest=earliest)
    draft = _draft_without(visit, target)
    revisions = (draft,) if draft else restatements(visit, target, mend)
    earliest = min([earliest, *(revision.entry for revision in revisions)])
    return mend.model_copy(update={"revisions": revisions, "earliest": earliest})


def _draft_without(visit: Visit, target: Entry) -> Revision | None:
    """Each change to a draft restates all of it, so a later one would keep this one alive."""
    root = root_of(visit, target)
    creation = payload_of(root)
    if root.id == target.id or not isinstance(creation, requests.Create):
        return None
    moments = (visit.campaign.ledger.position(), target.id - 1, target.id)
    now, before, after = map(DraftHistory(visit, root, creation).as_of, moments)
    latest = visit.campaign.ledger.linked_to(root.id, "revises")
    if not (now and before and after and latest) or before == after or latest.id <= target.id:
        return None
    rules = (latest_revision(visit.campaign.ledger, root) or root).rules
    return Revision(entry=root.id, request=without_change(now, before, after), rules=rules)


def _correcting(visit: Visit, target: Entry, correction: str) -> Mend:
    visit.must_be_gm()
    if target.undone:
        raise Refused(f"Entry {target.id} is undone, so there is nothing to correct.")
    earlier = latest_revision(visit.campaign.ledger, target)
    rules = earlier.rules if earlier else target.rules
    old = standing_request(visit.campaign.ledger, target)
    new = _corrected(visit, old, correction, rules)
    if new == old:
        raise Refused(f"Entry {target.id} already says that.")
    revision = Revision(entry=target.id, request=new, rules=rules)
    return Mend(purpose="correct", target=target.id, revisions=(revision,), earliest=target.id)


def _corrected(visit: Visit, old: Payload, correction: str, rules_hash: str) -> requests.Request:
    match old:
        case requests.Award():
            amount = _sum(visit.campaign.rules_for(rules_hash), old.currency, correction)
            return old.model_copy(update={"amount": check_amount(amount)})
        case requests.ChangeScore():
            return old.model_copy(update={"amount": check_modifier(read_number(correction))})
        case requests.Adjust(adjustment=was):
            amount = check_adjustment(read_number(correction), was.to, was.fixed)
            adjustment = was.model_copy(update={"amount": amount})
            return old.model_copy(update={"adjustment": adjustment})
        case requests.Act() if old.is_correctable:
            rules = visit.campaign.rules_for(rules_hash)
            sheet = Sheet(rules, visit.campaign.ledger.holdings(old.holders[0]))
            amount = _sum(rules, old.thing if old.is_of_money else "", correction)
            return with_amount(sheet, old, positive(amount))
        case requests.Buy() if old.pay is not None:
            return old.model_copy(update={"pay": check_amount(read_number(correction))})
        case requests.Buy() | requests.Give():
            rules = visit.campaign.rules_for(rules_hash)
            steps = rules.steps_of(rules.tracks.need(old.track))
            new = old.model_copy(update={"goal": steps.find(correction).id})
            return _with_days(rules, new) if isinstance(new, requests.Buy) and new.days else new
    raise Refused("That entry has no amount or step to correct. Undo it, and do it again.")


def _with_days(rules: Ruleset, purchase: requests.Buy) -> requests.Buy:
    """Training for more steps or fewer takes as much more or less."""
    track = rules.tracks[purchase.track]
    places = [None, *rules.steps_of(track)]
    steps = max(0, places.index(purchase.goal) - places.index(purchase.start))
    days = steps * rules.ladder_of(track).training_days
    return purchase.model_copy(update={"days": {purchase.holder: days}})


def _sum(rules: Ruleset, currency: str, typed: str) -> int:
    """Where there are coins, a bare number could be any of them."""
    found = rules.currencies.get(currency)
    if found is None or not found.coins:
        return read_number(typed)
    sign, unsigned = (-1, typed.strip()[1:]) if typed.strip()[:1] in "-−" else (1, typed)
    named, amount = rules.read_money(unsigned.removeprefix("+"))
    if named != found:
        raise Refused(f"That entry is in {found.name}.")
    return sign * amount


def _work(visit: Visit, target: Entry, mend: Mend, carry: bool) -> MendResult:
    holders, struck = stranded_by(visit, target)
    if target.bears or target.kind == "batch":
        holders += target.subjects
    if not holders:
        return MendResult(mend, Aftermath({}), {})
    worked = work_out(visit.campaign, mend, holders, carry, struck)
    root = root_of(visit, target)
    # What is being revised or brought back cannot be its own dependant.
    for key in (*(each.entry for each in mend.revisions), *([root.id] if root.undone else [])):
        if key in worked.aftermath.refused:
            raise Refused(*worked.aftermath.refused[key])
    if mend.purpose == "undo":
        must_change_something(visit, target, worked)
        if not visit.is_gm:
            must_be_fair(visit, target, worked)
    return worked


def _settle(visit: Visit, target: Entry, mend: Mend, way: Way, why: str) -> Receipt:
    if way == "carry":
        visit.must_be_gm()
    worked = _work(visit, target, mend, carry=way == "carry")
    impact = _impact(visit, worked)

    def said(each: Dependant) -> str:
        return str(each) if visit.is_gm else each.unnumbered

    if impact.reversed and way == "refuse":
        raise HasDependants(
            f"Later entries depend on {f'entry {target.id}' if visit.is_gm else 'that'}:",
            *map(said, impact.reversed),
            can_carry=visit.is_gm and _carrying(visit, target, mend) is not None,
        )
    remarks = [f"Also reversed: {said(each)}" for each in impact.reversed]
    remarks += [f"Kept: {said(each)}" for each in impact.carried]
    remarks += [f"Also brought back: {each}." for each in _also_back(visit, target, worked)]
    entry = _append(visit, target, worked, why)
    return Receipt(entry, next(iter(target.subjects), ""), tuple(remarks))


def _carrying(visit: Visit, target: Entry, mend: Mend) -> MendResult | None:
    """None unless a debt would save some dependant."""
    worked = _work(visit, target, mend, carry=True)
    return worked if worked.aftermath.carried else None


def _also_back(visit: Visit, target: Entry, worked: MendResult) -> list[str]:
    named = {root_of(visit, target).id, *worked.aftermath.refused}
    others = (visit.campaign.ledger.get(e.id) for e in worked.brought_back if e.id not in named)
    lines = map(LogReader(visit).line, filter(None, others))
    return [line.headline for line in lines if line]


def _append(visit: Visit, target: Entry, worked: MendResult, why: str) -> int:
    _must_keep_names_apart(visit, worked)
    subjects = [*target.subjects, *worked.postings]
    bears = bool(worked.postings)
    return visit.append(
        worked.mend, subjects, target.visibility, why, postings=worked.postings, bears=bears
    )


def _must_keep_names_apart(visit: Visit, worked: MendResult) -> None:
    everyone = visit.everyone()
    for key, holdings in worked.aftermath.holdings.items():
        name = holdings.particular(Particular.NAME)
        is_new = name and not (key in everyone and everyone[key].name == name)
        if is_new and visit.namesake(name, key):
            raise Refused(f"There would be two characters called {name}. Rename one first.")


def _impact(visit: Visit, worked: MendResult) -> MendImpact:
    reader = LogReader(visit)

    def dependants(found: dict[int, tuple[str, ...]]) -> tuple[Dependant, ...]:
        named = []
        for key, reasons in found.items():
            entry = visit.campaign.ledger.get(key)
            if entry and _is_outfit(entry):
                continue
            line = reader.line(entry) if entry else None
            is_own = entry is not None and entry.actor == visit.actor
            if line is None or not (visit.is_gm or is_own or worked.mend.purpose == "redraft"):
                raise Forbidden("Something that the GM did depends on this. Ask the GM to mend it.")
            named.append(Dependant(key, line.headline, reasons))
        return tuple(named)

    aftermath = worked.aftermath
    effects = tuple(reader.describer.effects(worked.postings, name_each=True))
    debts = tuple(
        f"{after.particular(Particular.NAME)} would have {money(left, currency)}"
        for after in aftermath.holdings.values()
        for currency in visit.rules.currencies.values()
        if visit.is_gm and (left := after.total(Account.BALANCE, currency.id)) < 0
    )
    return MendImpact(dependants(aftermath.refused), dependants(aftermath.carried), effects, debts)
