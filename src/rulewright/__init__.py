"""Character sheets and exact odds for tabletop rules that you write yourself."""

# Everything is imported inside the functions, so that each command pays only for what it uses.
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rulewright.dice import Odds, Roll

__all__ = ["odds", "roll"]


def roll(notation: str, seed: int | None = None) -> "Roll":
    """Roll dice, as in `roll("4d6kh3").total`. The same seed gives the same roll."""
    from random import Random

    from rulewright import dice, formula

    return dice.roll(formula.parse_roll(notation), Random(seed))


def odds(notation: str) -> "Odds":
    """The exact chance of each total: `odds("100d6")[350]` is a Fraction."""
    from rulewright import dice, formula

    return dice.odds(formula.parse_roll(notation))
