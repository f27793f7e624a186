"""The whole numbers that the kernel plays with. Each record is also a layout for the compiler."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated

from rulewright.combat.loop.records import ABLE, BEATEN, NOBODY, STANDING, Contender, Field
from rulewright.rules.combat.stat_blocks import MOST_COMBATANTS

Bits64 = Annotated[int, "unsigned"]
MOST_ROUNDS = 1_000
LARGEST_BATCH = 16_384
MOST_WAITING = 512
GUIDE_BITS = 8

# A state stands for a stance, with all that the tracker reads of a sheet. Its flags are the loop's.
STATE_BITS = 22
STRIKING = STANDING | ABLE | BEATEN
"""A change in one of these may change the course of the round."""

# A sheet's number holds, from the top: which it is, its class, whether in need, and hit points.
SHEET_SHIFT, CLASS_SHIFT = 36, 21
CLASS_MASK = (1 << SHEET_SHIFT) - (1 << CLASS_SHIFT)

# What may be looked up.
OF_A_TASK, OF_A_CHANGE, OF_HEADS, OF_HIT_POINTS, OF_SURROUNDINGS = range(5)
KIND_BITS, ARGUMENT_BITS = 3, 24
PARTNERS, VOLLEY = 1, 2
# The tasks that every fight has. Others are what is left of a turn, or waits for its count's end.
NO_TASK, TURN, DECLARE, COUNT, MORALE, FALL, RESTOCK, LET_GO, END_ROUND = range(9)
SETTLE = -1
"""Among a fight's opening tasks, the end of a count."""

SAME, PARTNER, NEXT_FOE, FRIEND = range(4)
ACTOR_LETS_GO, OTHER_LETS_GO, TAKES_HOLD = 1, 2, 4
# What a tactic may look round for. The number of foes comes above these bits.
IN_FRONT, SELF_IN_NEED, FRIEND_IN_NEED, FOES_SHIFT = 1, 2, 4, 3


@dataclass(slots=True)
class Row:
    """One way that a task can end, for its actor and one other."""

    bound: int = 1 << 32
    """A draw below this, and not below the row before's, picks it."""
    actor: int = 0
    other: int = 0
    other_change: int = 0
    is_plain: bool = False
    """Nothing below matters, and no flag of STRIKING changes."""
    aims_at_other: bool = False
    aims_at_partner: bool = False
    actor_change: int = 0
    links: int = 0
    later: int = NO_TASK
    next: int = NO_TASK
    next_at: int = SAME
    count: int = 0
    tie: int = 0


@dataclass(slots=True)
class Lore:
    """What the tracker has taught so far. Whatever `known` lacks, it finds out when asked."""

    rows: list[Row]
    guide: list[int]
    """For each table of rows, where the search for a draw's row starts."""
    known: Mapping[int, int]


@dataclass(slots=True)
class KernelFighter(Contender):
    start: Contender = field(default_factory=Contender)
    first_partner: int = NOBODY
    partner: int = NOBODY
    """The one who holds it, or whom it holds."""
    looks: bool = False
    """What it declares may depend on its target."""
    watches: int = 0
    """Which bits of its surroundings its tactic reads."""
    hit_dice: int = 0
    luck: Bits64 = 0
    initiative_luck: Bits64 = 0
    counted_in: int = 0
    counted_by: int = 0
    """The state in which it last took a count, and the row for that."""
    is_stale: bool = False
    falls: int = 0
    flees: int = 0
    hit_points_left: int = 0
    wins: int = 0
    """Of a side, and kept by the first who is listed on it."""


@dataclass(slots=True)
class Waiting:
    task: int = NO_TASK
    actor: int = 0
    other: int = 0


@dataclass(slots=True, kw_only=True)
class World(Field):
    fighters: Annotated[list[KernelFighter], MOST_COMBATANTS + 1]
    """One more than there are, who stands for nobody."""
    initiative_dice: int
    counts_heads: bool
    draws_lots: bool
    first_round: int
    last_round: int
    first_volley: bool
    opening: Annotated[list[Waiting], MOST_WAITING]
    """What was on the tracker's agenda, after what was waiting for the end of the count."""
    opening_count: int
    first_later_count: int
    later: Annotated[list[Waiting], MOST_WAITING]
    lengths: Annotated[list[int], MOST_ROUNDS + 1]
    winners: Annotated[list[int], LARGEST_BATCH]
    """By fight, the winning side, or NOBODY."""
    is_stirred: bool = False
