"""Exact sums of chances on whole numbers, within a limit on the work."""

from collections.abc import Callable
from math import comb

from rulewright.errors import Refused

Weights = dict[int, int]
"""In how many ways each total comes about."""

MOST_TOTALS = 200_000
# A step is one multiplication and addition of small numbers: about a tenth of a microsecond.
MOST_STEPS = 15_000_000


class Work:
    """What is left of the limit for one question. Every loop is paid for before it runs."""

    def __init__(self) -> None:
        self._left = float(MOST_STEPS)

    def foresee(self, steps: float = 0, totals: float = 0) -> None:
        """Refuse now what is sure to be refused later."""
        advice = "Try fewer or smaller dice."
        if totals > MOST_TOTALS:
            raise Refused(
                f"These odds have too many totals: the limit is {MOST_TOTALS:,}. {advice}"
            )
        if steps > self._left:
            raise Refused(f"These odds take too long: the limit is {MOST_STEPS:,} steps. {advice}")

    def spend(self, steps: float, totals: float = 0) -> None:
        self.foresee(steps, totals)
        self._left -= steps


def product_steps(left_bits: float, right_bits: float) -> float:
    """The cost of a product. Python's method for long numbers takes length to the power 1.585."""
    short, long = sorted((left_bits / 30 + 1, right_bits / 30 + 1))
    per_digit = short if short < 70 else 70 * (short / 70) ** 0.585
    return float(1 + long * (per_digit + 2) / 60)


def bits(weights: Weights) -> int:
    return sum(weights.values()).bit_length()


def pour(into: Weights, weights: Weights, shift: int = 0, times: int = 1) -> None:
    """Add weights to others, moved along by `shift`."""
    for total, weight in weights.items():
        into[total + shift] = into.get(total + shift, 0) + weight * times


def pairwise(
    operation: Callable[[int, int], int], left: Weights, right: Weights, work: Work
) -> Weights:
    """Any operation on two independent totals."""
    work.spend(len(left) * len(right) * (2 + product_steps(bits(left), bits(right))))
    result: Weights = {}
    for a, a_weight in left.items():
        for b, b_weight in right.items():
            total = operation(a, b)
            result[total] = result.get(total, 0) + a_weight * b_weight
        work.foresee(totals=len(result))
    return result


def highest(left: Weights, right: Weights, work: Work, lowest: bool = False) -> Weights:
    """The higher of two totals is at most n when both are."""
    totals = sorted(left.keys() | right.keys(), reverse=lowest)
    work.spend(len(totals) * (4 + product_steps(bits(left), bits(right))), len(totals))
    result: Weights = {}
    left_so_far = right_so_far = both_so_far = 0
    for total in totals:
        left_so_far += left.get(total, 0)
        right_so_far += right.get(total, 0)
        both = left_so_far * right_so_far
        if both > both_so_far:
            result[total] = both - both_so_far
        both_so_far = both
    return result


def add(left: Weights, right: Weights, work: Work) -> Weights:
    """The sum of two independent totals."""
    if not left or not right:
        return {}
    left_bits, right_bits = bits(left), bits(right)
    width = (left_bits + right_bits) // 8 + 1
    span = _span(left) + _span(right)
    packed = 6 * span + product_steps(8 * width * _span(left), 8 * width * _span(right))
    direct = len(left) * len(right) * (1 + product_steps(left_bits, right_bits))
    work.spend(50 + min(packed, direct))
    if packed < direct:
        work.foresee(totals=span)
        return _unpack(_pack(left, width) * _pack(right, width), width, min(left) + min(right))
    result: Weights = {}
    short, long = sorted((left, right), key=len)
    for total, weight in short.items():
        pour(result, long, total, weight)
        work.foresee(totals=len(result))
    return result


def repeat(die: Weights, count: int, work: Work) -> Weights:
    """The sum of so many like dice, by whichever method is cheapest."""
    if count == 0:
        return {0: 1}
    if count == 1 or not die:
        return die
    size = count * bits(die)
    length = count * (_span(die) - 1) + 1
    start = count * min(die)
    work.spend(50 + len(die))
    if len(die) == _span(die) and set(die.values()) == {1}:
        work.spend(length * (2 + product_steps(size, 0)), length)
        return dict(enumerate(_fair_series(len(die), count), start))
    series = length * len(die) * (1 + product_steps(size, bits(die)))
    packed = 6 * length + 1.5 * product_steps(size * length / 2, size * length / 2)
    # A few scattered totals have far fewer sums than their span suggests.
    sums = min(length, comb(count + len(die) - 1, count)) if len(die) < 100 else length
    stepwise = count * sums / 2 * len(die) * (1 + product_steps(size, bits(die)))
    if stepwise < min(series, packed):
        work.foresee(stepwise / len(die))
        result = die
        for _ in range(count - 1):
            result = add(result, die, work)
        return result
    work.spend(min(series, packed), length)
    if packed < series:
        width = size // 8 + 1
        return _unpack(_pack(die, width) ** count, width, start)
    return {total: weight for total, weight in enumerate(_series(die, count), start) if weight}


def _span(weights: Weights) -> int:
    return max(weights) - min(weights) + 1


def _pack(weights: Weights, width: int) -> int:
    """Weights side by side in one long number, so that one product adds two totals."""
    totals = range(min(weights), max(weights) + 1)
    slots = [weights.get(total, 0).to_bytes(width, "little") for total in totals]
    return int.from_bytes(b"".join(slots), "little")


def _unpack(packed: int, width: int, start: int) -> Weights:
    raw = packed.to_bytes(packed.bit_length() // 8 + 1, "little")
    slots = [int.from_bytes(raw[at : at + width], "little") for at in range(0, len(raw), width)]
    return {total: weight for total, weight in enumerate(slots, start) if weight}


def _series(die: Weights, count: int) -> list[int]:
    """The coefficients of f = p ** count, each from those before it, since p f' = count p' f."""
    least = min(die)
    terms = [(total - least, weight) for total, weight in die.items() if total != least]
    series = [die[least] ** count]
    for k in range(1, count * (max(die) - least) + 1):
        ways = sum(
            [((count + 1) * j - k) * weight * series[k - j] for j, weight in terms if j <= k]
        )
        series.append(ways // (k * die[least]))
    return series


def _fair_series(sides: int, count: int) -> list[int]:
    """As `_series`, where p = (1 - x ** sides) / (1 - x) leaves three terms and a mirror image."""
    length = count * (sides - 1) + 1
    # The leading zeros stand for totals below the least, so series[k] is `sides` places back.
    series = [0] * sides + [1]
    for k in range(1, (length + 1) // 2):
        ways = (
            (count + k - 1) * series[-1]
            + (k - sides * (count + 1)) * series[k]
            + (length + sides - k) * series[k - 1]
        )
        series.append(ways // k)
    half = series[sides:]
    return half + half[: length // 2][::-1]
