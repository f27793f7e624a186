"""Whom a tactic picks. Each answer is a place in the list, or NOBODY."""

from rulewright.combat import lots
from rulewright.combat.loop.records import (
    FIRST,
    HIT_POINTS,
    IN_NEED,
    NOBODY,
    SPREAD,
    STANDING,
    WEAKEST,
    Contender,
    Field,
)


def aim(field: Field, me: Contender) -> int:
    if me.aims == FIRST:
        is_led = field.fighters[field.lead].side == me.side
        return field.lead + is_led * (field.rival - field.lead)
    if me.aims == SPREAD and me.foe != NOBODY:
        foe = field.fighters[me.foe]
        if foe.state & STANDING and foe.side != me.side:
            return me.foe
    return pick_foe(field, me)


def pick_foe(field: Field, me: Contender) -> int:
    """The weakest, or the one with the fewest attackers. A lot picks among equals."""
    for who in range(field.fighter_count):
        other = field.fighters[who]
        other.merit = other.sheet & HIT_POINTS if me.aims == WEAKEST else 0
    for who in range(field.fighter_count if me.aims == SPREAD else 0):
        other = field.fighters[who]
        if other.state & STANDING and other.foe != NOBODY:
            field.fighters[other.foe].merit += 1
    least, among = HIT_POINTS + 1, 0
    field.equals[0] = NOBODY
    for who in range(field.fighter_count):
        other = field.fighters[who]
        if other.state & STANDING and other.side != me.side and other.merit <= least:
            among = among if other.merit == least else 0
            least, field.equals[among] = other.merit, who
            among += 1
    return field.equals[lots.pick(field.seed, me.place, field.round, among) if among > 1 else 0]


def next_foe(field: Field, me: Contender, last: int, is_first: bool) -> int:
    """For an action that takes several targets: by lot, among those that it has yet to reach."""
    best, least = NOBODY, 1 << 62
    for who in range(field.fighter_count):
        other = field.fighters[who]
        other.is_struck = who == last or (other.is_struck and not is_first)
        is_open = other.state & STANDING and other.side != me.side and not other.is_struck
        if is_open and other.lot < least:
            best, least = who, other.lot
    return best


def in_need(field: Field, me: Contender) -> int:
    """The worst hurt of its side, if anyone is badly so."""
    worst, least = NOBODY, 1 << 62
    for who in range(field.fighter_count):
        other = field.fighters[who]
        is_friend = other.state & STANDING and other.side == me.side
        left = ((other.sheet & HIT_POINTS) << 32) + other.lot
        if is_friend and other.sheet & IN_NEED and left < least:
            worst, least = who, left
    return worst


def is_in_front(field: Field, me: Contender) -> bool:
    """Whether it is the first of its side who stands, with a friend behind it."""
    for who in range(field.fighter_count):
        other = field.fighters[who]
        if other.state & STANDING and other.side == me.side and who != me.place:
            return who > me.place and me.state & STANDING != 0
    return False
