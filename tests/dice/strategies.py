"""Small pools with every mix of modifiers, and expressions made of them."""

from hypothesis import reject
from hypothesis import strategies as st

from rulewright.dice import Arithmetic, Constant, Extreme, Faces, Keep, Pool, Reroll
from rulewright.errors import Refused


def valid(kind):
    def build(**fields):
        try:
            return kind(**fields)
        except Refused:
            reject()

    return build


@st.composite
def pools(draw, exploding=True, most_dice=3, most_sides=5):
    fate = draw(st.integers(0, 5)) == 5
    sides = 3 if fate else draw(st.integers(2, most_sides))
    face = st.integers(-1, 1) if fate else st.integers(1, sides)
    faces = st.builds(Faces, st.sampled_from(["=", "<=", ">="]), face)
    keep = st.builds(Keep, st.sampled_from(["highest", "lowest"]), st.integers(0, 4), st.booleans())
    return valid(Pool)(
        count=draw(st.sampled_from([*range(most_dice, -1, -1)])),
        sides=sides,
        fate=fate,
        keep=draw(st.none() | keep),
        explode=draw(st.none() | faces) if exploding else None,
        reroll=draw(st.none() | st.builds(Reroll, faces, st.booleans())),
        floor=draw(st.none() | face),
        cap=draw(st.none() | face),
        successes=draw(st.none() | faces),
    )


def expressions(exploding=True, most_dice=2, most_sides=4):
    def joined(part):
        return (
            st.builds(valid(Arithmetic), op=st.sampled_from("+-*"), left=part, right=part)
            | st.builds(Arithmetic, st.just("/"), part, st.sampled_from([Constant(-2), Pool(1, 2)]))
            | st.builds(Extreme, st.sampled_from(["min", "max"]), st.tuples(part, part))
        )

    leaf = pools(exploding, most_dice, most_sides) | st.builds(Constant, st.integers(-3, 3))
    return st.recursive(leaf, joined, max_leaves=3)
