"""Carrying out one task in the kernel: look it up, draw one number, and take what the row says.

The kernel knows no rule of any blow. It runs as plain Python or compiled, so it keeps to whole
numbers and records.
"""

from rulewright.combat import lots
from rulewright.combat.loop import sequence, targeting
from rulewright.combat.loop.records import ABLE, BEATEN, NOBODY, STANDING
from rulewright.combat.lots import GOLDEN, MASK
from rulewright.combat.simulator import kernel_records as k
from rulewright.combat.simulator.kernel_records import (
    ARGUMENT_BITS,
    CLASS_MASK,
    CLASS_SHIFT,
    KIND_BITS,
    SHEET_SHIFT,
    STATE_BITS,
    STRIKING,
    KernelFighter,
    Lore,
    Row,
    World,
)

MULTIPLIER = 0xD134_2543_DE82_EF95
INDEX = 2**29 - 1
"""Masking with it tells the compiler that an index does not count from the end."""
GUIDE_SHIFT = lots.DRAW_BITS - k.GUIDE_BITS


def recall(lore: Lore, key: int) -> int:
    """Compiled code has its own version."""
    return lore.known[key]


def next_luck(luck: int) -> int:
    """One step of a congruential generator, whose top half is a draw."""
    return (luck * MULTIPLIER + GOLDEN) & MASK


def row_for(lore: Lore, table: int, draw: int) -> Row:
    at = lore.guide[(table >> 1 & INDEX) + (draw >> GUIDE_SHIFT)]
    while draw >= lore.rows[at].bound:
        at += 1
    return lore.rows[at]


def table_for(lore: Lore, task: int, setting: int, state: int, other_state: int) -> int:
    """An even table is the place of its only row, and takes no draw."""
    key = ((((task << 2) + setting) << STATE_BITS) + state << STATE_BITS) + other_state
    return recall(lore, key << KIND_BITS)


def outcome(lore: Lore, task: int, setting: int, me: KernelFighter, other_state: int) -> Row:
    table = table_for(lore, task, setting, me.state, other_state)
    if not table & 1:
        return lore.rows[table >> 1 & INDEX]
    luck = me.luck = next_luck(me.luck)
    return row_for(lore, table, lots.signed(luck >> 32))


def setting_for(world: World, me: KernelFighter, other: KernelFighter) -> int:
    return k.VOLLEY * world.volley + (me.partner == other.place)


def perform(world: World, lore: Lore, task: int, me: KernelFighter, other: KernelFighter) -> None:
    row = outcome(lore, task, setting_for(world, me, other), me, other.state)
    if row.aims_at_other:
        me.foe = other.place
    if not row.is_plain:
        see_through(world, lore, row, me, other)
        return
    me.state, other.state = row.actor, row.other
    # A miss is looked up too: for compiled code, that is cheaper than guessing wrongly at a hit.
    if row.other:
        change_sheet(world, lore, other, k.OF_A_CHANGE, row.other_change)
        if world.is_stirred:
            catch_up(world, lore)


def see_through(
    world: World, lore: Lore, row: Row, me: KernelFighter, other: KernelFighter
) -> None:
    """A row, and whatever is left of the turn after it."""
    is_first = True
    while True:
        if row.aims_at_partner:
            me.foe = me.partner
        enact(world, lore, row, me, other)
        if world.is_stirred:
            catch_up(world, lore)
        if not row.next or world.rival == NOBODY:
            return
        if row.next_at == k.NEXT_FOE:
            found, is_first = targeting.next_foe(world, me, other.place, is_first), False
            other = world.fighters[world.fighter_count if found == NOBODY else found]
        elif row.next_at == k.PARTNER:
            other = world.fighters[me.partner]
        elif row.next_at == k.FRIEND:
            other = world.fighters[targeting.in_need(world, me)]
        row = outcome(lore, row.next, setting_for(world, me, other), me, other.state)


def enact(world: World, lore: Lore, row: Row, me: KernelFighter, other: KernelFighter) -> None:
    take_state(world, me, row.actor)
    take_state(world, other, row.other)
    if row.links & k.ACTOR_LETS_GO:
        let_go(world, lore, me, other)
    if row.links & k.OTHER_LETS_GO:
        let_go(world, lore, other, me)
    if row.links & k.TAKES_HOLD:
        me.partner, other.partner = other.place, me.place
    if row.actor_change:
        change_sheet(world, lore, me, k.OF_A_CHANGE, row.actor_change)
    if row.other_change:
        change_sheet(world, lore, other, k.OF_A_CHANGE, row.other_change)
    if row.later and world.later_count < k.MOST_WAITING:
        waiting = world.later[world.later_count]
        waiting.task, waiting.actor, waiting.other = row.later, me.place, other.place
        world.later_count += 1


def take_state(world: World, me: KernelFighter, state: int) -> None:
    if (me.state ^ state) & STRIKING:
        world.is_stirred = True
        world.has_beaten |= bool(state & BEATEN)
        world.has_latecomer |= bool(state & ~me.state & ABLE)
    me.state = state


def let_go(world: World, lore: Lore, me: KernelFighter, other: KernelFighter) -> None:
    """The row has seen to both of its own combatants, but not to a partner beyond them."""
    if me.partner != NOBODY:
        partner = world.fighters[me.partner]
        me.partner = partner.partner = NOBODY
        if partner.place != other.place:
            partner.state = outcome(lore, k.LET_GO, 0, partner, 0).actor


def change_sheet(world: World, lore: Lore, me: KernelFighter, kind: int, argument: int) -> None:
    sheet = recall(
        lore, ((me.sheet >> SHEET_SHIFT << ARGUMENT_BITS) + argument << KIND_BITS) + kind
    )
    if (me.sheet ^ sheet) & CLASS_MASK:
        me.is_stale = world.is_stirred = True
    me.sheet = sheet


def catch_up(world: World, lore: Lore) -> None:
    """Brings states into line with sheets, and sees who stands."""
    nobody = world.fighters[world.fighter_count]
    while world.is_stirred:
        for who in range(world.fighter_count):
            me = world.fighters[who]
            if me.is_stale:
                me.is_stale, kind = False, (me.sheet & CLASS_MASK) >> CLASS_SHIFT
                enact(world, lore, outcome(lore, k.RESTOCK, 0, me, kind), me, nobody)
        sequence.see_who_stands(world)
        world.is_stirred = False
        for who in range(world.fighter_count if world.counts_heads else 0):
            me = world.fighters[who]
            friends, foes = heads(world, me)
            change_sheet(world, lore, me, k.OF_HEADS, (friends << lots.PLACE_BITS) + foes)


def heads(world: World, me: KernelFighter) -> tuple[int, int]:
    friends = foes = 0
    for who in range(world.fighter_count):
        other = world.fighters[who]
        if other.state & STANDING:
            friends += other.side == me.side
            foes += other.side != me.side
    return friends, foes


def look_round(world: World, lore: Lore, me: KernelFighter) -> None:
    """Puts into a state what its tactic would see."""
    needy, seen = targeting.in_need(world, me), heads(world, me)[1] << k.FOES_SHIFT
    if needy != NOBODY:
        seen += k.SELF_IN_NEED if needy == me.place else k.FRIEND_IN_NEED
    seen = (seen + targeting.is_in_front(world, me) * k.IN_FRONT) & me.watches
    me.state = recall(lore, ((me.state << ARGUMENT_BITS) + seen << KIND_BITS) + k.OF_SURROUNDINGS)
