"""Parts of a sheet's view, each kept for every sheet that agrees in what was read to make it."""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import Any, TypeVar

from rulewright.formula.work_limit import TooMuchWork, spend
from rulewright.rules import Ruleset
from rulewright.sheet import Holdings, Particular, Sheet
from rulewright.sheet.holdings_memo import HoldingsMemo

T = TypeVar("T")
MOST_VERSIONS = 4
"""Of one part, for one character and one sort of viewer."""


def recalled(
    part: Callable[[Sheet, bool], Iterable[T]], sheet: Sheet, secrets: bool
) -> tuple[T, ...]:
    """Just what `part` gives. Workings are never kept."""
    if sheet.explaining:
        return tuple(part(sheet, secrets))

    def work_out(holdings: Holdings) -> tuple[T, ...]:
        return tuple(part(Sheet(sheet.rules, holdings).seen_by(secrets), secrets))

    name = sheet.holdings.particular(Particular.NAME)
    memo: HoldingsMemo[tuple[T, ...]] = _memo(sheet.rules, part, name, secrets)
    found = unless_cut_short(memo, sheet.holdings, work_out)
    return tuple(part(sheet, secrets)) if found is None else found


def unless_cut_short(
    memo: HoldingsMemo[T], holdings: Holdings, work_out: Callable[[Holdings], T]
) -> T | None:
    """An answer that the work limit cut short says more of the work before it, so is not kept."""

    def whole(watched: Holdings) -> T:
        found = work_out(watched)
        spend(0)
        return found

    try:
        return memo.get(holdings, whole)
    except TooMuchWork:
        return None


@lru_cache(maxsize=256)
def _memo(rules: Ruleset, part: Hashable, name: str, secrets: bool) -> HoldingsMemo[Any]:
    return HoldingsMemo(MOST_VERSIONS)
