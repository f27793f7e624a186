"""The order of a round: the volley, initiative, counts, morale and its end."""

from bisect import insort

from rulewright.combat import arithmetic, lots
from rulewright.combat.loop.records import (
    ABLE,
    ACTED,
    BEATEN,
    BY_SIDES,
    FIXED,
    NOBODY,
    ONCE,
    PRESENT,
    STANDING,
    UNROLLED,
    Contender,
    Field,
    Host,
)

PLACE_MASK = (1 << lots.PLACE_BITS) - 1


def play_round(field: Field, host: Host) -> bool:
    """Gives whether it got to the end. If not, a later call takes the round up where it stands."""
    play_counts(field, host)
    if field.is_waiting or field.rival == NOBODY:
        return False
    if field.has_morale and field.has_losses:
        check_morale(field, host)
    if field.rival != NOBODY:
        host.end_round()
    return True


def play_counts(field: Field, host: Host) -> None:
    while True:
        size, place = line_up(field, host), 0
        if field.is_waiting:
            return
        field.has_latecomer = False
        while place < size and not field.has_latecomer:
            up = field.line[place]
            while place < size and arithmetic.is_tied(up, field.line[place]):
                who = field.line[place] & PLACE_MASK
                place += 1
                if field.fighters[who].state & ABLE:
                    host.take_turn(who)
                    if field.rival == NOBODY or not field.simultaneous:
                        break
            if (field.has_beaten or field.later_count) and field.rival != NOBODY:
                host.end_count()
            if field.rival == NOBODY or field.is_waiting:
                return
        if not (field.has_latecomer or field.volley):
            return
        if not field.has_latecomer:
            field.volley = False


def line_up(field: Field, host: Host) -> int:
    """Puts those who have yet to act in order, and gives how many they are.

    Whoever lacks a count takes one, so newcomers and the revived need nothing special.
    """
    size = 0
    for who in range(field.fighter_count):
        me = field.fighters[who]
        if me.state & (ABLE | ACTED) != ABLE or (field.volley and not host.is_in_volley(who)):
            continue
        if me.count == UNROLLED:
            host.take_count(who)
        take_place(field.line, size, place_in_order(field, me))
        size += 1
    return size


def place_in_order(field: Field, me: Contender) -> int:
    is_by_lot = field.order == BY_SIDES and not field.simultaneous
    side_lot = lots.for_side(field.seed, me.side, field.round) if is_by_lot else 0
    return arithmetic.turn_order(me.count, 1 if field.low_first else -1, side_lot, me.tie, me.lot)


def take_place(line: list[int], size: int, order: int) -> None:
    """Among the first `size`, which are in order. Compiled code has its own version."""
    insort(line, order, 0, size)
    line.pop()


def roll_in_hand(field: Field, me: Contender) -> int:
    """The initiative roll that counts for someone, or UNROLLED if one is still to be made."""
    if field.order == FIXED:
        return 0
    if field.order == BY_SIDES:
        for who in range(field.fighter_count):
            other = field.fighters[who]
            if other.side == me.side and other.roll != UNROLLED:
                return other.roll
    return me.roll


def settle(field: Field, host: Host) -> None:
    """The end of a count. All of it happens at once, or one side would win a mutual kill."""
    for who in range(field.fighter_count if field.has_beaten else 0):
        if field.fighters[who].state & (PRESENT | BEATEN) == PRESENT | BEATEN:
            host.fall(who)
    field.has_beaten = False
    host.do_what_waited()


def check_morale(field: Field, host: Host) -> None:
    """The tests go by lot, since the fight ends when the last but one side has fled."""
    field.has_losses, size = False, 0
    for who in range(field.fighter_count):
        me = field.fighters[who]
        if me.side == who:
            shaken = how_shaken(field, who)
            me.is_wavering, me.shaken = shaken > me.shaken, max(shaken, me.shaken)
        if field.fighters[me.side].is_wavering and me.tests_morale and me.state & STANDING:
            take_place(field.line, size, me.lot)
            size += 1
    for place in range(size):
        if field.rival != NOBODY:
            host.test_morale(field.line[place] & PLACE_MASK)


def how_shaken(field: Field, side: int) -> int:
    members = left = 0
    for who in range(side, field.fighter_count):
        me = field.fighters[who]
        if me.side == side and me.is_counted:
            members += 1
            left += bool(me.state & STANDING)
    return arithmetic.shaken(left, members, field.first_loss, field.percent_left)


def turn_over(field: Field, host: Host) -> None:
    """The end of a round."""
    keeps_roll = field.order == ONCE
    for who in range(field.fighter_count):
        host.pass_round(who, keeps_roll)
    host.next_round()
    # A condition that has run out may have been all that kept a pool from being empty.
    if field.has_beaten:
        settle(field, host)


def see_who_stands(field: Field) -> None:
    field.lead = field.rival = NOBODY
    for who in range(field.fighter_count):
        me = field.fighters[who]
        if not me.state & STANDING:
            field.has_losses = True
        elif field.lead == NOBODY:
            field.lead = who
        elif field.rival == NOBODY and me.side != field.fighters[field.lead].side:
            field.rival = who
