"""One request's work on a copy of a sheet."""

from collections import Counter
from random import Random

from rulewright import dice
from rulewright.errors import Refused
from rulewright.formula.effort import spend
from rulewright.rules import Ruleset, Track
from rulewright.sheet.holdings import Account, Holdings, Particular, Posting
from rulewright.sheet.requests import MayRoll
from rulewright.sheet.sheet import Sheet

# In steps of work. After each posting, the sheet is worked out afresh.
POSTING = 20


class Change:
    """With `quoting`, no die is rolled: a quote must not give the result away."""

    def __init__(
        self,
        rules: Ruleset,
        holdings: Holdings,
        request: object = None,
        quoting: bool = False,
        explaining: bool = False,
    ) -> None:
        self.rules = rules
        self.holdings = holdings.copy()
        self.quoting = quoting
        self.explaining = explaining
        self.rolled = dict(request.rolled) if isinstance(request, MayRoll) else {}
        first_time = isinstance(request, MayRoll) and not request.rolled
        self.real_dice = list(request.dice) if isinstance(request, MayRoll) and first_time else []
        self.remarks: list[str] = []
        self.lost: Counter[tuple[str, str]] = Counter()
        """Gains that did not fit, by the score's name and the reason."""
        self.unrolled: list[dice.Dice] = []
        self.preferences: tuple[str, ...] = ()
        self.offered: list[str] = []
        self.pooled: list[tuple[Track, int]] = []
        self.depth = 0
        self._sheet: Sheet | None = None

    @property
    def sheet(self) -> Sheet:
        """The sheet as it stands. Do not keep it past the next posting."""
        if self._sheet is None:
            self._sheet = Sheet(self.rules, self.holdings, self.explaining)
        return self._sheet

    def post(
        self, account: Account, item: str, amount: int = 1, detail: str = "", source: str = ""
    ) -> None:
        spend(POSTING + len(self.holdings.lines(account, item)))
        self.holdings.post(Posting(account, item, amount, detail, source))
        self._sheet = None

    def clear(self, account: Account, item: str) -> None:
        for line in self.holdings.lines(account, item):
            self.post(*line.reversed())

    def write(self, particular: Particular, text: str) -> None:
        self.clear(Account.PARTICULAR, particular)
        if text:
            self.post(Account.PARTICULAR, particular.value, detail=text)

    def roll(self, wanted: dice.Dice, purpose: str) -> int:
        """A holder's roll for one purpose is always the same, so undo can never re-roll it."""
        key = f"{purpose}\t{wanted}"
        if key not in self.rolled and self.real_dice:
            total = self.real_dice.pop(0)
            if not dice.possible(wanted, total):
                raise Refused(f"{wanted} cannot show {total}.")
            self.rolled[key] = total
        elif key not in self.rolled:
            seed = self.holdings.particular(Particular.SEED)
            self.rolled[key] = dice.roll(wanted, Random(f"{seed}\t{key}")).total
        return self.rolled[key]
