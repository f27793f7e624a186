"""Arithmetic on values. With dice it builds a larger roll, and never rolls."""

import math
import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Literal, TypeAlias

from rulewright.dice import Arithmetic, Constant, Dice, Extreme
from rulewright.formula.errors import FormulaError
from rulewright.formula.values import NEVER, Never, Number, Value, as_number, present, tidy

Quantity: TypeAlias = Number | Dice | Never | None

_ON_NUMBERS: dict[str, Callable[[Number, Number], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": Fraction,
    "//": operator.floordiv,
    "%": operator.mod,
}


def quantity(value: Value) -> Quantity:
    """A value as arithmetic sees it."""
    if type(value) is int or value is NEVER or isinstance(value, Dice):
        return value
    return as_number(value)


def calculate(op: str, left: Value, right: Value) -> Quantity:
    first, second = quantity(left), quantity(right)
    if first is None or second is None:
        return None
    if first is NEVER or second is NEVER:
        return NEVER
    if second == 0 and op in ("/", "//", "%"):
        raise FormulaError("This divides by zero.")
    if isinstance(first, Dice) or isinstance(second, Dice):
        return _with_dice(op, first, second)
    return tidy(_ON_NUMBERS[op](first, second))


def extreme(which: Literal["min", "max"], values: Iterable[Value]) -> Quantity:
    found = [each for each in map(quantity, present(values)) if each is not None]
    finite = [each for each in found if each is not NEVER]
    if not found:
        return None
    if not finite or (which == "max" and len(finite) < len(found)):
        return NEVER
    numbers = [each for each in finite if not isinstance(each, Dice)]
    if len(numbers) == len(finite):
        return min(numbers) if which == "min" else max(numbers)
    if len(finite) == 1:
        return finite[0]
    return Extreme(which, tuple(map(as_dice, finite)))


def as_dice(amount: Number | Dice) -> Dice:
    return amount if isinstance(amount, Dice) else Constant(math.floor(amount))


def _with_dice(op: str, left: Number | Dice, right: Number | Dice) -> Dice:
    if op == "%":
        raise FormulaError("The remainder (%) works on numbers, and not on dice.")
    if op == "*":
        if isinstance(left, Fraction) or left == 1:
            return _scaled(right, left)
        return _scaled(left, right)
    if op in ("/", "//"):
        if not isinstance(right, Dice):
            return _scaled(left, 1 / Fraction(right))
        if isinstance(left, Dice):
            return Arithmetic("/", left, right)
        return Arithmetic("/", Constant(left.numerator), _scaled(right, left.denominator))
    if not isinstance(right, Dice):
        return _shifted(as_dice(left), math.floor(right if op == "+" else -right))
    if op == "-":
        return Arithmetic("-", as_dice(left), right)
    return right if left == 0 else Arithmetic("+", as_dice(left), right)


def _shifted(dice: Dice, bonus: int) -> Dice:
    if bonus == 0:
        return dice
    return Arithmetic("+" if bonus > 0 else "-", dice, Constant(abs(bonus)))


def _scaled(amount: Number | Dice, factor: Number | Dice) -> Dice:
    dice = as_dice(amount)
    if isinstance(factor, Dice):
        return Arithmetic("*", dice, factor)
    above, below = factor.numerator, factor.denominator
    if above != 1:
        dice = Arithmetic("*", dice, Constant(above))
    return dice if below == 1 else Arithmetic("/", dice, Constant(below))
