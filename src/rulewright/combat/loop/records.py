"""All that the course of a fight depends on. Each record is also a layout for the compiler."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Protocol

from rulewright.rules.combat.stat_blocks import MOST_COMBATANTS

NOBODY = -1
UNROLLED = -(2**62)

# The low bits of a fighter's `state`, and of its `sheet`. A host may use those above.
PRESENT, STANDING, ABLE, ACTED, BEATEN, FALLEN, FLED = (1 << bit for bit in range(7))
FLAG_BITS = 7
IN_NEED = 1 << 20
HIT_POINTS = IN_NEED - 1

SPREAD, FIRST, WEAKEST = range(3)
EACH_ROUND, ONCE, BY_SIDES, FIXED = range(4)


@dataclass(slots=True)
class Contender:
    place: int = 0
    side: int = 0
    """The place of the first who is listed on it."""
    state: int = 0
    sheet: int = 0
    foe: int = NOBODY
    """Whom it last chose to attack."""
    count: int = UNROLLED
    tie: int = 0
    roll: int = UNROLLED
    lot: int = 0
    """It ends in the place."""
    aims: int = SPREAD
    tests_morale: bool = False
    is_counted: bool = True
    """Among its side's numbers, for morale."""
    shaken: int = 0
    """Of a side, and kept by the first who is listed on it."""
    # Compiled code cannot make lists, so its working is kept here.
    is_wavering: bool = False
    is_struck: bool = False
    merit: int = 0


@dataclass(slots=True, kw_only=True)
class Field:
    fighters: Sequence[Contender]
    fighter_count: int
    order: int
    low_first: bool
    simultaneous: bool
    has_morale: bool
    first_loss: bool
    percent_left: int
    seed: int
    round: int
    volley: bool
    later_count: int
    """How many things wait for the end of the count."""
    line: Annotated[list[int], MOST_COMBATANTS]
    equals: Annotated[list[int], MOST_COMBATANTS]
    lead: int = NOBODY
    """The first who stands."""
    rival: int = NOBODY
    """The first who stands against the lead. With none, the fight is over."""
    has_beaten: bool = True
    has_losses: bool = True
    """A host that knows better may clear these two, to save looking."""
    has_latecomer: bool = False
    """Someone has become able to act since the line was drawn up."""
    is_waiting: bool = False
    """The host has put something off, so the round can go no further for now."""


class Host(Protocol):
    """It keeps the field up to date. What needs people or dice it may put off, in order."""

    def is_in_volley(self, who: int) -> bool: ...

    def take_count(self, who: int) -> None:
        """Gives a fighter its `count` and `tie`."""

    def take_turn(self, who: int) -> None: ...

    def end_count(self) -> None:
        """Calls `sequence.settle`, after all that was put off."""

    def test_morale(self, who: int) -> None: ...

    def end_round(self) -> None:
        """Calls `sequence.turn_over`, after all that was put off."""

    # These need nobody, and are never put off.

    def fall(self, who: int) -> None: ...

    def do_what_waited(self) -> None:
        """Carries out what waited for the end of the count."""

    def pass_round(self, who: int, keeps_roll: bool) -> None: ...

    def next_round(self) -> None: ...
