from random import Random

import pytest

from rulewright.dice import (
    Arithmetic,
    Constant,
    Extreme,
    Faces,
    Keep,
    Pool,
    Reroll,
    from_faces,
    joint_odds,
    odds,
    roll,
)
from rulewright.errors import Refused


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"count": 10_001}, "limit is 10,000"),
        ({"sides": 10**30}, "limit is 1,000,000"),
        ({"floor": 10**30}, "limit is 1,000,000"),
        ({"count": -1}, "fewer than no dice"),
        ({"sides": 0}, "at least one side"),
        ({"keep": Keep("highest", -1)}, "keep or drop"),
        ({"floor": 4, "cap": 3}, "above its cap"),
        ({"reroll": Reroll(Faces("<=", 6), once=False)}, "never end"),
        ({"sides": 1, "explode": Faces("=", 1)}, "never end"),
        ({"reroll": Reroll(Faces("<=", 5), once=False), "explode": Faces("=", 6)}, "never end"),
    ],
)
def test_bad_pools(fields, reason):
    with pytest.raises(Refused, match=reason):
        Pool(**{"count": 1, "sides": 6, **fields})


@pytest.mark.parametrize(
    "grow", [lambda dice: Arithmetic("+", dice, dice), lambda dice: Extreme("max", (dice,))]
)
def test_an_expression_cannot_grow_without_end(grow):
    dice = Pool(1, 6)
    with pytest.raises(Refused, match="limit is 200"):
        for _ in range(1000):
            dice = grow(dice)
    assert roll(dice, Random(1)).total in odds(dice).weights


@pytest.mark.parametrize(
    "dice",
    [
        Arithmetic("+", Pool(6000, 6), Pool(6000, 6)),
        Pool(100, 1_000_000, reroll=Reroll(Faces("<=", 999_999), once=False)),
    ],
    ids=str,
)
def test_too_many_throws(dice):
    with pytest.raises(Refused, match="limit"):
        roll(dice, Random(1))


@pytest.mark.parametrize(
    "dice",
    [
        Pool(10_000, 1_000_000),
        Pool(10_000, 6),
        Pool(100, 10_000),
        Pool(1000, 100, keep=Keep("highest", 500)),
        Pool(2, 10_000, explode=Faces("=", 10_000), keep=Keep("highest", 2)),
        Arithmetic("*", Pool(1, 1_000_000), Pool(1, 1_000_000)),
        Arithmetic("*", Pool(1, 10_000), Pool(1, 10_000)),
    ],
    ids=str,
)
def test_odds_that_cost_too_much(dice):
    with pytest.raises(Refused, match="limit"):
        odds(dice)
    with pytest.raises(Refused, match="limit"):
        joint_odds(dice, (frozenset({1}),))


def test_a_divisor_that_can_be_zero_is_refused_whatever_it_shows():
    dice = Arithmetic("/", Constant(6), Arithmetic("-", Pool(1, 6), Constant(1)))
    with pytest.raises(Refused, match="divide by zero"):
        from_faces(dice, [4])
    with pytest.raises(Refused, match="divide by zero"):
        odds(dice)
    with pytest.raises(Refused, match="divide by zero"):
        Arithmetic("/", Pool(1, 6), Constant(0))


def test_a_divisor_that_skips_zero_is_allowed():
    odd = Arithmetic("-", Arithmetic("*", Pool(1, 2), Constant(2)), Constant(3))
    assert list(odds(Arithmetic("/", Constant(6), odd))) == [-6, 6]
