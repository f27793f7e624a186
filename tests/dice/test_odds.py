from fractions import Fraction

import icepool
import pytest
from icepool import d

from rulewright.dice import (
    Arithmetic,
    Constant,
    Extreme,
    Faces,
    Keep,
    Pool,
    Reroll,
    joint_odds,
    odds,
    percent,
    possible,
)

D6_EXPLODING = Pool(1, 6, explode=Faces("=", 6))
BEST_OF_TWO = Extreme("max", (Pool(1, 8, explode=Faces("=", 8)), D6_EXPLODING))
ONES = frozenset({1})


def ten_again(depth):
    return d(10).map(
        lambda face: (face >= 8) + (ten_again(depth - 1) if depth and face == 10 else 0)
    )


AGAINST_ICEPOOL = [
    (Pool(30, 6), lambda _: 30 @ d(6)),
    (Pool(7, 1), lambda _: 7 @ d(1)),
    (Pool(3, 100), lambda _: 3 @ d(100)),
    (Pool(4, 3, fate=True), lambda _: 4 @ (d(3) - 2)),
    (Pool(40, 20, keep=Keep("highest", 10)), lambda _: d(20).highest(40, 10)),
    (Pool(12, 8, keep=Keep("lowest", 9)), lambda _: d(8).lowest(12, 9)),
    (Pool(20, 6, keep=Keep("lowest", 2, drop=True)), lambda _: d(6).highest(20, 18)),
    (Pool(40, 6, reroll=Reroll(Faces("<=", 2), True)), lambda _: 40 @ d(6).reroll([1, 2], depth=1)),
    (
        Pool(60, 6, reroll=Reroll(Faces("=", 3), False)),
        lambda _: 60 @ icepool.Die([1, 2, 4, 5, 6]),
    ),
    (Pool(5, 8, floor=2, cap=6), lambda _: 5 @ d(8).clip(2, 6)),
    (Pool(15, 10, successes=Faces(">=", 8)), lambda _: 15 @ (d(10) >= 8)),
    (Pool(4, 6, explode=Faces("=", 6)), lambda depth: 4 @ d(6).explode(depth=depth)),
    (Pool(2, 6, explode=Faces(">=", 5)), lambda depth: 2 @ d(6).explode([5, 6], depth=depth)),
    (Pool(8, 10, explode=Faces("=", 10), successes=Faces(">=", 8)), lambda n: 8 @ ten_again(n)),
    (
        Pool(4, 6, explode=Faces("=", 6), keep=Keep("highest", 3)),
        lambda depth: d(6).explode_to_pool(4, depth=depth).highest(3).sum(),
    ),
    (BEST_OF_TWO, lambda n: icepool.highest(d(8).explode(depth=n), d(6).explode(depth=n))),
    (Arithmetic("-", Pool(9, 20), Pool(8, 12)), lambda _: 9 @ d(20) - 8 @ d(12)),
    (Arithmetic("*", Pool(2, 6), Pool(1, 10)), lambda _: (2 @ d(6)) * d(10)),
    (
        Arithmetic("/", Pool(4, 3, fate=True), Pool(1, 4)),
        lambda _: (4 @ (d(3) - 2)) // d(4),
    ),
]


@pytest.mark.parametrize(
    ("dice", "peer"), AGAINST_ICEPOOL, ids=[str(dice) for dice, _ in AGAINST_ICEPOOL]
)
def test_agrees_with_icepool(dice, peer):
    die = peer(odds(dice).depth)
    assert odds(dice).items() == [(n, Fraction(ways, die.denominator())) for n, ways in die.items()]


def test_reading_odds():
    result = odds(Pool(4, 6, keep=Keep("highest", 3)))
    assert (result.denominator, result.weights[18]) == (1296, 21)
    assert result.mean == Fraction(15869, 1296)
    assert (result[2], result[3]) == (0, Fraction(1, 1296))
    assert result.at_least(18) == Fraction(21, 1296)
    assert result.at_most(3) == Fraction(1, 1296)
    assert (result.depth, result.beyond) == (None, 0)
    assert list(result) == list(range(3, 19))


def test_explosions_say_what_lies_beyond_their_depth():
    result = odds(D6_EXPLODING)
    assert (result[6], result[7]) == (0, Fraction(1, 36))
    assert (result.depth, result.beyond) == (11, Fraction(1, 6**12))
    assert odds(BEST_OF_TWO).beyond == 1 - (1 - Fraction(1, 6**12)) * (1 - Fraction(1, 8**12))
    assert odds(Pool(1, 6, explode=Faces(">=", 7))).depth is None


def test_a_large_pool():
    result = odds(Pool(1000, 6))
    assert (result.mean, result.weights[1001]) == (3500, 1000)
    assert sum(result.weights.values()) == result.denominator == 6**1000


def test_only_small_odds_are_remembered():
    assert odds(Pool(3, 6)) is odds(Pool(3, 6))
    assert odds(Pool(1000, 6)) is not odds(Pool(1000, 6))


def test_no_successes_and_any_one():
    joint = joint_odds(Pool(15, 10, successes=Faces(">=", 8)), (ONES,))
    botch = sum(chance for (total, (ones,)), chance in joint.items() if total == 0 and ones)
    assert botch == Fraction(7**15 - 6**15, 10**15)
    assert sum(joint.values()) == 1


def test_extra_dice_are_not_counted():
    joint = joint_odds(BEST_OF_TWO, (ONES,))
    assert {key: p for key, p in joint.items() if key[1] == (2,)} == {(1, (2,)): Fraction(1, 48)}


@pytest.mark.parametrize(
    ("dice", "can", "cannot"),
    [
        (D6_EXPLODING, [1, 7, 73, 601], [0, 6, 72, 600]),
        (Arithmetic("*", D6_EXPLODING, Constant(2)), [2, 14, 202], [3, 12, 201]),
        (Arithmetic("-", Constant(0), D6_EXPLODING), [-1, -601], [0, -6, 1]),
        (Pool(2, 6, explode=Faces("=", 6), keep=Keep("highest", 2)), [2, 12], [1, 13]),
        (Pool(1, 10, explode=Faces("=", 10), successes=Faces(">=", 8)), [0, 50], [-1]),
        (Pool(10_000, 1_000_000), [10_000, 10**10], [9_999, 10**10 + 1]),
        (Arithmetic("*", Pool(1, 100), Pool(1, 100)), [1, 9_900], [101, 9_999]),
        (Pool(1, 6, reroll=Reroll(Faces("=", 3), once=False)), [2, 4], [3]),
    ],
    ids=str,
)
def test_possible_totals(dice, can, cannot):
    assert [total for total in can + cannot if possible(dice, total)] == can


def test_only_the_impossible_and_the_certain_round_to_the_ends():
    chances = [0, Fraction(1, 5000), Fraction(5, 8), Fraction(4999, 5000), 1]
    assert [percent(each) for each in chances] == ["0%", "<0.1%", "62.5%", ">99.9%", "100%"]
    assert [percent(each, places=0) for each in chances] == ["0%", "<1%", "63%", ">99%", "100%"]
