"""Odds against counting every way the dice can fall."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod
from random import Random
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulewright.dice import (
    Faces,
    Keep,
    Pool,
    chances,
    from_faces,
    joint_odds,
    odds,
    possible,
    roll,
)
from rulewright.errors import Refused
from tests.dice.strategies import expressions, pools

seeded = settings(derandomize=True, deadline=None, max_examples=120, database=None)
COUNTS = (frozenset({1}), frozenset({1, 3, 4}))


class Scripted:
    """Shows the given faces, then says which die is wanted next."""

    def __init__(self, faces):
        self.faces = list(faces)

    def choice(self, options):
        self.wanted = options
        return self.faces.pop(0)


def every_roll(dice, most_throws=99, faces=(), chance=Fraction(1)):
    script = Scripted(faces)
    try:
        yield roll(dice, script), chance
    except IndexError:
        if len(faces) < most_throws:
            for face in script.wanted:
                share = chance / len(script.wanted)
                yield from every_roll(dice, most_throws, (*faces, face), share)


def one_throw(pool):
    fair = Fraction(1, pool.sides)
    again = [face for face in pool.faces if pool.reroll and pool.reroll.faces.matches(face)]
    if again and not pool.reroll.once:
        return {f: Fraction(1, pool.sides - len(again)) for f in pool.faces if f not in again}
    return {f: fair * (f not in again) + len(again) * fair * fair for f in pool.faces}


def chains(pool, depth, extra=False):
    for face, chance in one_throw(pool).items():
        if depth and pool.explode and pool.explode.matches(face):
            for rest, further in chains(pool, depth - 1, extra=True):
                yield [(face, extra), *rest], chance * further
        else:
            yield [(face, extra)], chance


def counted(pool, depth):
    joint = Counter()
    for fall in product(list(chains(pool, depth)), repeat=pool.count):
        dice = [die for chain, _ in fall for die in chain]
        tally = tuple(sum(f in faces and not extra for f, extra in dice) for faces in COUNTS)
        if keep := pool.keep:
            high = (keep.end == "highest") != keep.drop
            dice.sort(key=lambda die: (-die[0] if high else die[0], die[1]))
            dice = dice[: max(len(dice) - keep.count, 0) if keep.drop else keep.count]
        joint[sum(pool.score(face) for face, _ in dice), tally] += prod(c for _, c in fall)
    return dict(joint)


def totals_of(joint):
    totals = Counter()
    for (total, _), chance in joint.items():
        totals[total] += chance
    return sorted(totals.items())


@pytest.fixture
def shallow():
    """Explosions two deep, which is as far as counting can follow."""
    chances._memory.cache_clear()
    with patch.object(chances, "DEEPEST", 2):
        yield
    chances._memory.cache_clear()


def test_any_pool_matches_counting(shallow):
    @seeded
    @given(pools(most_sides=4))
    def check(pool):
        expected = counted(pool, depth=2)
        assert dict(joint_odds(pool, COUNTS)) == expected
        assert odds(pool).items() == totals_of(expected)

    check()


@pytest.mark.parametrize("end", ["highest", "lowest"])
@pytest.mark.parametrize("drop", [False, True])
@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize("explode", [Faces("=", 3), Faces("=", 2), Faces("<=", 1)], ids=str)
def test_exploding_and_keeping(shallow, end, drop, count, explode):
    pool = Pool(2, 3, keep=Keep(end, count, drop), explode=explode)
    assert dict(joint_odds(pool, COUNTS)) == counted(pool, depth=2)
    shown = {result.total for result, _ in every_roll(pool, most_throws=11)}
    assert {total for total in range(-1, 7) if possible(pool, total)} == shown & set(range(7))


@settings(seeded, max_examples=60)
@given(expressions(exploding=False, most_sides=3).filter(lambda dice: "r" not in str(dice)))
def test_any_expression_matches_rolling_it_every_way(dice):
    expected = Counter()
    for result, chance in every_roll(dice):
        expected[result.total, tuple(result.count(faces) for faces in COUNTS)] += chance
    assert dict(joint_odds(dice, COUNTS)) == expected
    assert odds(dice).items() == totals_of(expected)
    shown = list(odds(dice).weights)
    assert [n for n in range(shown[0] - 2, shown[-1] + 3) if possible(dice, n)] == shown


@seeded
@given(expressions(), st.integers(0, 999))
def test_a_roll_is_possible_and_can_be_replayed(dice, seed):
    result = roll(dice, Random(seed))
    assert possible(dice, result.total)
    assert from_faces(dice, [die.face for die in result.dice]) == result
    with pytest.raises(Refused, match="Too many"):
        from_faces(dice, [*(die.face for die in result.dice), 1])


@settings(seeded, max_examples=50)
@given(pools(), st.integers(0, 999))
def test_a_roll_falls_within_its_odds(pool, seed):
    result = roll(pool, Random(seed))
    assert odds(pool)[result.total] > 0
    assert sum(odds(pool).weights.values()) == odds(pool).denominator
    assert all(odds(pool).weights.values())
