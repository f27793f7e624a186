"""A fight's log, as one viewer may read it."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from rulewright.campaign.campaign import Campaign
from rulewright.campaign.fights.step_history import step_of
from rulewright.campaign.fights.stored_fight import StoredFight, lines_of
from rulewright.campaign.fights.views import LineView
from rulewright.combat.tracker.state import FightLine


class _Tap(NamedTuple):
    round: int
    after: int
    lines: list[FightLine]


def log(stored: StoredFight, first_round: int = 0) -> tuple[LineView, ...]:
    """Oldest first. All the players read the same."""
    key = ("fight log", stored.version, stored.visit.is_gm, first_round)
    return stored.visit.campaign.database.shared(key, lambda: _log(stored, first_round))


def _log(stored: StoredFight, first_round: int) -> tuple[LineView, ...]:
    """The players' sums are on the table. Those of the GM's combatants are behind the screen."""
    fighters, is_gm = stored.fight.fighters, stored.visit.is_gm
    newest_first = takewhile(lambda tap: tap.round >= first_round, _taps_back(stored))
    taps = [tap.lines for tap in reversed(list(newest_first)) if tap.lines]

    def read(line: FightLine) -> tuple[str, str]:
        if is_gm:
            return line.text, line.working + line.secret
        working = line.working if line.public_working is None else line.public_working
        return line.public_text or line.text, "" if fighters[line.who].npc else working

    return tuple(
        LineView(line.round, *read(line), line.weight, fresh=lines is taps[-1])
        for lines in taps
        for line in lines
        if line.round >= first_round
    )


def _taps_back(stored: StoredFight) -> Iterator[_Tap]:
    campaign, entry = stored.visit.campaign, stored.version
    read = _tap if campaign.database.is_committed(entry) else _tap.__wrapped__
    while tap := read(campaign, entry):
        yield tap
        entry = min(tap.after, entry - 1)


@lru_cache(maxsize=256)
def _tap(campaign: Campaign, entry: int) -> _Tap | None:
    """Each entry holds a whole fight, which is slow to read for the sake of a few lines."""
    step = step_of(campaign.ledger.get(entry))
    return _Tap(step.round, step.after, lines_of(step)) if step else None
