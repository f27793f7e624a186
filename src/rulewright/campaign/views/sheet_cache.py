"""What has been worked out from each sheet. A roll changes no sheet, so most refreshes are free."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import TypeVar

from rulewright.campaign.campaign import Campaign
from rulewright.campaign.visit import Holder, Visit
from rulewright.sheet import Sheet
from rulewright.store.read_cache import ReadCache

T = TypeVar("T")


class KnownSheet:
    """Unfiltered. Threads share it, so it is used only in a transaction, one at a time."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._answers = ReadCache()

    def answer(self, question: Hashable, work_out: Callable[[], T]) -> T:
        """The question must hold all that the answer rests on but the sheet, such as who asks."""
        return self._answers.get(question, work_out)


def of(visit: Visit, holder: Holder, workings: bool) -> KnownSheet:
    campaign = visit.campaign
    position = campaign.ledger.position_of(holder.id)
    if not campaign.database.is_committed(position):
        return KnownSheet(visit.sheet(holder, workings))
    return _at(campaign, holder.id, position, visit.rules.hash, workings)


@lru_cache(maxsize=128)
def _at(campaign: Campaign, holder: str, position: int, rules: str, workings: bool) -> KnownSheet:
    """`position` is that of the newest entry that bears on the sheet."""
    return KnownSheet(Sheet(campaign.rules_for(rules), campaign.ledger.holdings(holder), workings))
