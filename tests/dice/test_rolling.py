from random import Random

import pytest

from rulewright.dice import Arithmetic, Constant, Die, Faces, Keep, Pool, Reroll, from_faces, roll
from rulewright.errors import Refused

SIX = Faces("=", 6)
ONE = Faces("=", 1)


@pytest.mark.parametrize(
    ("dice", "faces", "total", "text"),
    [
        (Pool(4, 6, keep=Keep("highest", 3)), [6, 5, 3, 1], 14, "4d6kh3 [6, 5, 3, (1)]"),
        (Pool(2, 6, explode=SIX), [6, 2, 6, 1], 15, "2d6! [6!, 2, 6!, 1]"),
        (Pool(2, 6, explode=SIX, keep=Keep("highest", 2)), [6, 2, 4], 10, "2d6!kh2 [6!, (2), 4]"),
        (Pool(2, 6, reroll=Reroll(ONE, True)), [1, 1, 1, 4], 5, "2d6ro1 [(1), (1), 1, 4]"),
        (Pool(1, 6, reroll=Reroll(ONE, False)), [1, 1, 4], 4, "1d6rr1 [(1), (1), 4]"),
        (Pool(2, 6, floor=2, cap=5), [1, 6], 7, "2d6min2max5 [1->2, 6->5]"),
        (Pool(3, 10, successes=Faces(">=", 8)), [8, 7, 10], 2, "3d10cs>=8 [8*, 7, 10*]"),
        (Pool(3, 3, fate=True), [-1, 0, -1], -2, "3dF [-1, 0, -1]"),
        (Pool(0, 6), [], 0, "0d6 []"),
        (Arithmetic("+", Pool(1, 8), Constant(-1)), [5], 4, "1d8 [5] - 1"),
        (Arithmetic("-", Pool(1, 8), Pool(1, 8)), [5, 7], -2, "1d8 [5] - 1d8 [7]"),
        (Arithmetic("/", Pool(1, 8), Constant(-2)), [5], -3, "1d8 [5] / (-2)"),
    ],
)
def test_real_dice(dice, faces, total, text):
    result = from_faces(dice, faces)
    assert (result.total, result.text) == (total, text)


def test_every_die_thrown_is_recorded_but_not_all_are_counted():
    result = from_faces(Pool(1, 6, explode=SIX, reroll=Reroll(ONE, True)), [1, 6, 2])
    assert result.dice == (
        Die(6, 1, 1, kept=False, rerolled=True),
        Die(6, 6, 6, exploded=True),
        Die(6, 2, 2, extra=True),
    )
    assert (result.count(frozenset({6})), result.count(frozenset({1, 2}))) == (1, 0)


@pytest.mark.parametrize(
    ("faces", "reason"),
    [([3, 7], "d6 cannot show 7"), ([6, 2], "Roll another d6"), ([1, 2, 3], "it takes 2, and 3")],
)
def test_wrong_faces_are_refused(faces, reason):
    with pytest.raises(Refused, match=reason):
        from_faces(Pool(2, 6, explode=SIX), faces)


def test_a_seed_fixes_the_roll():
    assert roll(Pool(20, 20), Random(1)) == roll(Pool(20, 20), Random(1))
    assert roll(Pool(20, 20), Random(1)) != roll(Pool(20, 20), Random(2))


def test_a_real_d10_may_show_0():
    assert [die.face for die in from_faces(Pool(3, 10), [0, 7, 1]).dice] == [10, 7, 1]
