"""A handful of like dice, and what is done to them."""

from dataclasses import dataclass
from typing import Literal

from rulewright.errors import Refused

MOST_DICE = 10_000
MOST_SIDES = 1_000_000


@dataclass(frozen=True)
class Faces:
    """The faces that trigger a reroll or an explosion, or that count as a success."""

    op: Literal["=", "<=", ">="]
    value: int

    def matches(self, face: int) -> bool:
        if self.op == "<=":
            return face <= self.value
        if self.op == ">=":
            return face >= self.value
        return face == self.value

    def among(self, faces: range) -> range:
        """Those of a run of faces that match."""
        start = faces.start if self.op == "<=" else max(faces.start, self.value)
        stop = faces.stop if self.op == ">=" else min(faces.stop, self.value + 1)
        return range(start, stop) if start < stop else range(0)

    def __str__(self) -> str:
        return f"{self.op}{self.value}"


@dataclass(frozen=True)
class Keep:
    """Keep the highest or lowest dice, or with `drop` discard them."""

    end: Literal["highest", "lowest"]
    count: int
    drop: bool = False

    @property
    def favours_high(self) -> bool:
        return (self.end == "highest") != self.drop

    def kept_of(self, dice: int) -> int:
        """How many of so many dice are left."""
        return max(dice - self.count, 0) if self.drop else min(self.count, dice)

    def __str__(self) -> str:
        return f"{'d' if self.drop else 'k'}{self.end[0]}{self.count}"


@dataclass(frozen=True)
class Reroll:
    """Throw a die again, either once or until it shows another face."""

    faces: Faces
    once: bool

    def __str__(self) -> str:
        bare = self.faces.op == "=" and self.faces.value >= 0
        return f"{'ro' if self.once else 'rr'}{self.faces.value if bare else self.faces}"


@dataclass(frozen=True)
class Pool:
    """Like dice. The order is: reroll, explode, floor and cap, keep, count successes.

    An explosion adds a die to the pool, and that die is treated like any other.
    """

    count: int
    sides: int
    fate: bool = False
    keep: Keep | None = None
    explode: Faces | None = None
    reroll: Reroll | None = None
    floor: int | None = None
    cap: int | None = None
    successes: Faces | None = None
    label: str = ""

    def __post_init__(self) -> None:
        faults = self._size_faults() or self._modifier_faults()
        if faults:
            raise Refused(*faults)

    @property
    def faces(self) -> range:
        return range(-1, 2) if self.fate else range(1, self.sides + 1)

    @property
    def die_name(self) -> str:
        return "dF" if self.fate else f"d{self.sides}"

    def value(self, face: int) -> int:
        """What a face is worth, after the floor and the cap."""
        if self.floor is not None:
            face = max(face, self.floor)
        return face if self.cap is None else min(face, self.cap)

    def score(self, face: int) -> int:
        """What a kept die adds to the total."""
        value = self.value(face)
        return value if self.successes is None else int(self.successes.matches(value))

    def explodes(self, face: int) -> bool:
        return self.explode is not None and self.explode.matches(face)

    def _size_faults(self) -> list[str]:
        faults = []
        if self.count < 0:
            faults.append("You cannot roll fewer than no dice.")
        if self.count > MOST_DICE:
            faults.append(f"Too many dice: the limit is {MOST_DICE:,}.")
        if self.sides < 1:
            faults.append("A die needs at least one side.")
        if self.sides > MOST_SIDES:
            faults.append(f"Too many sides: the limit is {MOST_SIDES:,}.")
        if self.fate and self.sides != 3:
            faults.append("A Fate die has three different faces.")
        if any(abs(bound or 0) > MOST_SIDES for bound in (self.floor, self.cap)):
            faults.append(f"A die's floor or cap is too large: the limit is {MOST_SIDES:,}.")
        return faults

    def _modifier_faults(self) -> list[str]:
        faults = []
        if self.keep and self.keep.count < 0:
            faults.append("You cannot keep or drop fewer than no dice.")
        if self.floor is not None and self.cap is not None and self.floor > self.cap:
            faults.append(f"{self} has a floor of {self.floor}, above its cap of {self.cap}.")
        endless = self.reroll and not self.reroll.once
        rerolled = self.reroll.faces.among(self.faces) if self.reroll and endless else range(0)
        exploding = self.explode.among(self.faces) if self.explode else range(0)
        both = range(max(rerolled.start, exploding.start), min(rerolled.stop, exploding.stop))
        if len(rerolled) == self.sides:
            faults.append(f"{self} would never end: every face is rerolled.")
        elif len(rerolled) + len(exploding) - len(both) == self.sides:
            faults.append(f"{self} would never end: every face that can stand explodes.")
        return faults

    def _explosion_notation(self) -> str:
        if self.explode is None:
            return ""
        if self.explode.op != "=":
            return f"!{self.explode}"
        if self.explode.value == self.faces[-1]:
            return "!"
        # "!=5" would read as "not five".
        return f"e{self.explode.value}" if self.explode.value >= 0 else f"e{self.explode}"

    def __str__(self) -> str:
        parts = [
            f"{self.count}{self.die_name}",
            str(self.reroll or ""),
            self._explosion_notation(),
            "" if self.floor is None else f"min{self.floor}",
            "" if self.cap is None else f"max{self.cap}",
            str(self.keep or ""),
            f"cs{self.successes}" if self.successes else "",
            f"[{self.label}]" if self.label else "",
        ]
        return "".join(parts)
