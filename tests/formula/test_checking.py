import pytest

from rulewright.errors import Refused
from rulewright.formula import PLAIN, UNKNOWN, Shape, parse


class Track(Shape):
    def attribute(self, name):
        if name != "rank":
            raise Refused(f"attribute {name}")
        return PLAIN

    def compared_with(self, literal):
        if literal != "Riding":
            raise Refused(f"track {literal}")


class Table(Shape):
    def item(self, literal):
        if literal not in (None, "Riding"):
            raise Refused(f"row {literal}")
        return Track()


def names(name):
    shapes = {"track": Track(), "table": Table(), "n": PLAIN, "whatever": UNKNOWN}
    if name not in shapes:
        raise Refused(f"name {name}")
    return shapes[name]


@pytest.mark.parametrize(
    ("text", "problems"),
    [
        ("table[n].rank + table['Riding'].rank + whatever.a['b'].c", []),
        ("if a then b.x['y'] else (c)d(e)kh(f) + a", [f"name {name}" for name in "abcef"]),
        ("track.rnak + table['Ridng'].x", ["attribute rnak", "row Ridng"]),
        ("table[['Riding', 'A']]", ["row A"]),
        ("track == 'A' or 'B' != track or 'C' in track", ["track A", "track B", "track C"]),
        ("track not in ['Riding', 'A'] and n == 'B'", ["track A"]),
        ("first([track]).a + last(track).b", ["attribute a", "attribute b"]),
        ("otherwise(track, none).a", ["attribute a"]),
        ("(if n then track else table[n]).a", ["attribute a"]),
        ("(if n then 0 else track).rank", []),
        ("n.rank", ["There is nothing called rank in a plain number, text or roll."]),
        ("min(track)[1]", ["Only a table can be looked up with [ ]."]),
        ("flor(a)", ["name a", "There is no function called flor. Did you mean floor?"]),
        ("abs(1, 2) + min()", ["abs takes one value, not 2.", "min needs at least one value."]),
        ("otherwise(1)", ["otherwise takes 2 values, not 1."]),
        ("if n then 1d0 else 1", ["A die needs at least one side."]),
        ("n > 'A'", ["> compares numbers, and 'A' is a text."]),
    ],
)
def test_problems(text, problems):
    assert parse(text).check(names) == problems


def test_comparing_dice_is_found_at_load():
    (problem,) = parse("(n)d10 >= 8").check(names)
    assert "cs>=" in problem
