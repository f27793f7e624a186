"""The entries of one fight. Each holds the state that it led to, so nothing is ever replayed."""

from collections.abc import Iterator

from rulewright.campaign.payloads import FightStep, payload_of
from rulewright.store import Entry, Ledger
from rulewright.store.ledger import NEWEST

KINDS = ("fight", "fight_step")
_PAGE = 4


def step_of(entry: Entry | None) -> FightStep | None:
    payload = payload_of(entry) if entry and entry.kind in KINDS else None
    return payload if isinstance(payload, FightStep) else None


def head_of(ledger: Ledger, fight: str) -> Entry | None:
    """The newest entry that stands. Its number is the fight's version."""
    before = NEWEST
    while fight and (page := ledger.page(before, _PAGE, fight)):
        for entry in page:
            if entry.kind in KINDS and not entry.undone:
                return entry
        before = page[-1].id
    return None


def steps_back(ledger: Ledger, entry: int) -> Iterator[FightStep]:
    """From this entry to the fight's start."""
    while step := step_of(ledger.get(entry)):
        yield step
        entry = min(step.after, entry - 1)


def award_for(ledger: Ledger, start: int) -> Entry | None:
    """The latest award that stands for the fight that this entry started."""
    awards = reversed(ledger.of_kind("award"))
    return next((each for each in awards if each.answers == start and not each.undone), None)


def has_award_after(ledger: Ledger, fight: str, entry: Entry) -> bool:
    start = ledger.first_about(fight)
    award = award_for(ledger, start.id) if start else None
    return award is not None and award.id > entry.id


def why_not_step_back(ledger: Ledger, root: Entry) -> str:
    """A fight is undone from its end, and redone in the same order."""
    step = step_of(root)
    if step is None:
        return ""
    if step.cause and (root.undone or standing_cause(ledger, root)):
        return "The fight's end followed from a change to a sheet. Undo or redo that change."
    head = head_of(ledger, step.fight)
    if not root.undone:
        if has_award_after(ledger, step.fight, root):
            return "This fight's award came after that. Undo the award first."
        is_last = head is not None and head.id == root.id
        return "" if is_last else "A fight is undone one step at a time, from its last step."
    latest = ledger.latest_standing("fight")
    is_next = step.after == (head.id if head else 0)
    is_overtaken = latest is not None and latest.id > root.id
    return "" if is_next and not is_overtaken else "The fight has moved on since then."


def standing_cause(ledger: Ledger, entry: Entry | None) -> int:
    """The change to a sheet that this step followed from, unless that has been undone."""
    step = step_of(entry)
    cause = ledger.get(step.cause) if step else None
    return cause.id if cause and not cause.undone else 0


def has_ended_latest_fight(ledger: Ledger, entry: Entry) -> bool:
    start = step_of(ledger.latest_standing("fight"))
    return start is not None and standing_cause(ledger, head_of(ledger, start.fight)) == entry.id
