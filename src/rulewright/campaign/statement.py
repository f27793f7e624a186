"""The working of a balance: each entry that moved it."""

from dataclasses import dataclass

from rulewright.campaign.lines import LogLine
from rulewright.campaign.story import Storyteller
from rulewright.campaign.visit import NotFound, Visit, reads
from rulewright.sheet import Account
from rulewright.store.ledger import NEWEST

MOST_MOVEMENTS = 20


@dataclass(frozen=True)
class Movement:
    entry: int
    line: LogLine | None
    """None where this viewer may not read the entry."""
    amount: int
    after: int


@dataclass(frozen=True)
class Statement:
    movements: tuple[Movement, ...]
    """Newest first."""
    has_older: bool


@reads
def statement(visit: Visit, holder: str, currency: str, before: int = NEWEST) -> Statement:
    who, found = visit.holder(holder), visit.rules.currencies.get(currency)
    if found is None or (found.secret and not visit.is_gm):
        raise NotFound("This sheet has no such number.")
    ledger, teller = visit.campaign.ledger, Storyteller(visit)
    balance = visit.sheet(who).balance(found.id)
    movements: list[Movement] = []
    for entry in reversed(ledger.bearing_on([who.id], 0)):
        postings = ledger.postings(entry.id).get(who.id, [])
        amount = sum(
            p.amount for p in postings if (p.account, p.item) == (Account.BALANCE, found.id)
        )
        if amount and entry.id < before:
            if len(movements) == MOST_MOVEMENTS:
                return Statement(tuple(movements), has_older=True)
            movements.append(Movement(entry.id, teller.line(entry), amount, balance))
        balance -= amount
    return Statement(tuple(movements), has_older=False)
