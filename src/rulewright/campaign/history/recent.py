"""The head of the log, which every device asks for after each tap. Only new entries are read."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache

from rulewright.campaign.campaign import Campaign
from rulewright.campaign.history import log
from rulewright.campaign.history.log_views import LogLine
from rulewright.campaign.visit import Visit, reads

MOST_LINES = 10


@dataclass
class _Told:
    basis: Hashable = None
    position: int = 0
    lines: tuple[LogLine, ...] = ()


@reads
def recent(visit: Visit) -> tuple[LogLine, ...]:
    """Just what `log.log` begins with."""
    campaign = visit.campaign
    # A write may still be rolled back, and its entry's number used again.
    told = _Told() if campaign.database.is_writing else _told_to(campaign, visit.actor)
    if (basis := _basis(visit)) != told.basis:
        told.basis, told.position, told.lines = basis, 0, ()
    if (position := campaign.ledger.position()) > told.position:
        new = log.log(visit, most=MOST_LINES, after=told.position)
        told.position, told.lines = position, (*new, *told.lines)[:MOST_LINES]
    return told.lines


def _basis(visit: Visit) -> Hashable:
    """All that can change what an old line says, or who may read it."""
    campaign = visit.campaign
    mend = campaign.ledger.latest_standing("mend")
    people = (*visit.everyone().values(), *campaign.seats.all())
    return campaign.database.era, visit.rules.hash, mend and mend.id, people


@lru_cache(maxsize=64)
def _told_to(campaign: Campaign, seat: str) -> _Told:
    return _Told()
