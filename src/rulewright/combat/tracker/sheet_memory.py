"""What has been worked out from the sheets of one fight. Its copies and later moments share it."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from rulewright.sheet import Holdings, Sheet
from rulewright.sheet.holdings_memo import HoldingsMemo

T = TypeVar("T")
MOST_KEPT = 4_096


class SheetMemory:
    def __init__(self) -> None:
        self._answers: dict[Hashable, HoldingsMemo[Any]] = defaultdict(HoldingsMemo)
        self._built: dict[Hashable, Any] = {}

    def ask(self, sheet: Sheet, question: Hashable, work_out: Callable[[Sheet], T]) -> T:
        """The answer is kept for every sheet that agrees in what `work_out` reads."""

        def on_copy(holdings: Holdings) -> T:
            return work_out(Sheet(sheet.rules, holdings))

        def recalled() -> T:
            answer: T = self._answers[question].get(sheet.holdings, on_copy)
            return answer

        return self.built((sheet, question), recalled)

    def built(self, key: Hashable, build: Callable[[], T]) -> T:
        if key not in self._built:
            made = build()
            if len(self._built) > MOST_KEPT:
                self._built.clear()
            self._built[key] = made
        found: T = self._built[key]
        return found

    def __reduce__(self) -> tuple[type["SheetMemory"], tuple[()]]:
        """Another process works it all out again."""
        return SheetMemory, ()
