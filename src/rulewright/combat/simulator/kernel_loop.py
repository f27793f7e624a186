"""Whole fights in the kernel, which is a host to `combat.loop` that never has to wait."""

from collections.abc import Sequence
from typing import NamedTuple

from rulewright.combat import lots
from rulewright.combat.loop import sequence, targeting
from rulewright.combat.loop.records import ABLE, FALLEN, FLED, HIT_POINTS, NOBODY, UNROLLED
from rulewright.combat.simulator import kernel_records as k
from rulewright.combat.simulator.kernel_records import KernelFighter, Lore, World
from rulewright.combat.simulator.kernel_tasks import (
    INDEX,
    catch_up,
    change_sheet,
    look_round,
    next_luck,
    outcome,
    perform,
    row_for,
    see_through,
    setting_for,
    table_for,
)


class KernelHost(NamedTuple):
    world: World
    lore: Lore

    def is_in_volley(self, who: int) -> bool:
        world, lore = self
        return prepare(world, lore, world.fighters[who], k.DECLARE).count != 0

    def take_count(self, who: int) -> None:
        world, lore = self
        me = world.fighters[who]
        row, roll = prepare(world, lore, me, k.COUNT), sequence.roll_in_hand(world, me)
        if roll == UNROLLED:
            luck = me.initiative_luck = next_luck(me.initiative_luck)
            roll = me.roll = row_for(lore, world.initiative_dice, lots.signed(luck >> 32)).count
        me.count, me.tie = row.count + roll, row.tie

    def take_turn(self, who: int) -> None:
        world, lore = self
        me = world.fighters[who]
        if me.watches:
            look_round(world, lore, me)
        perform(world, lore, k.TURN, me, world.fighters[targeting.aim(world, me) & INDEX])

    def end_count(self) -> None:
        sequence.settle(self.world, self)

    def test_morale(self, who: int) -> None:
        world, lore = self
        perform(world, lore, k.MORALE, world.fighters[who], world.fighters[world.fighter_count])

    def end_round(self) -> None:
        sequence.turn_over(self.world, self)

    def fall(self, who: int) -> None:
        world, lore = self
        perform(world, lore, k.FALL, world.fighters[who], world.fighters[world.fighter_count])

    def do_what_waited(self) -> None:
        world, lore = self
        count, world.later_count = world.later_count, 0
        for place in range(count):
            step = world.later[place]
            perform(world, lore, step.task, world.fighters[step.actor], world.fighters[step.other])

    def pass_round(self, who: int, keeps_roll: bool) -> None:
        world, lore = self
        me = world.fighters[who]
        me.count, me.roll = UNROLLED, me.roll if keeps_roll else UNROLLED
        row = lore.rows[table_for(lore, k.END_ROUND, 0, me.state, 0) >> 1 & INDEX]
        if row.is_plain:
            me.state = row.actor
        else:
            see_through(world, lore, row, me, world.fighters[world.fighter_count])

    def next_round(self) -> None:
        self.world.round += 1


def seed_of(start: int, index: int) -> int:
    """All that the dice of one fight depend on. It is never 0."""
    return (
        lots.signed(((lots.unsigned(start) + lots.unsigned(index) * lots.GOLDEN) & lots.MASK) >> 1)
        | 1
    )


def play_batch(
    worlds: Sequence[World], lores: Sequence[Lore], start: int, first: int, count: int
) -> None:
    """Each record comes in a sequence of one, which is how compiled code can be given one."""
    world, lore = worlds[0], lores[0]
    for place in range(count):
        set_up(world, lore, seed_of(start, first + place))
        play(KernelHost(world, lore))
        has_winner = world.rival == NOBODY and world.lead != NOBODY
        world.winners[place] = world.fighters[world.lead].side if has_winner else NOBODY
        world.fighters[world.winners[place] if has_winner else world.fighter_count].wins += 1
        world.lengths[min(world.round, world.last_round)] += 1
        for who in range(world.fighter_count):
            me = world.fighters[who]
            me.falls += bool(me.state & FALLEN)
            me.flees += bool(me.state & FLED)
            me.hit_points_left += me.sheet & HIT_POINTS


def set_up(world: World, lore: Lore, seed: int) -> None:
    world.seed, world.round, world.volley = seed, world.first_round, world.first_volley
    for who in range(world.fighter_count):
        me = world.fighters[who]
        start = me.start
        me.state, me.sheet, me.foe = start.state, start.sheet, start.foe
        me.count, me.tie, me.roll, me.shaken = start.count, start.tie, start.roll, start.shaken
        me.partner = me.first_partner
        me.lot = lots.own(seed, who) if world.draws_lots else start.lot
        me.luck = lots.bits_for(seed, lots.DEEDS, who, 0)
        me.initiative_luck = first_initiative_luck(me.luck)
        if me.hit_dice:
            roll = row_for(lore, me.hit_dice, lots.draw(seed, lots.HIT_DICE, who, 0)).count
            change_sheet(world, lore, me, k.OF_HIT_POINTS, max(1, roll))
    world.later_count = world.first_later_count
    for place in range(world.later_count):
        given, waiting = world.opening[place], world.later[place]
        waiting.task, waiting.actor, waiting.other = given.task, given.actor, given.other
    world.is_stirred = world.has_beaten = True
    catch_up(world, lore)


def first_initiative_luck(luck: int) -> int:
    """A stream of its own, so that a fifth blow is the same draw whatever came before it."""
    return ((luck >> 32 | luck << 32) * lots.GOLDEN) & lots.MASK


def play(host: KernelHost) -> None:
    world = host.world
    finish_count(host)
    while world.rival != NOBODY and world.round <= world.last_round:
        sequence.play_round(world, host)
    host.end_count()


def finish_count(host: KernelHost) -> None:
    """What the tracker had put off, in a fight that is taken up under way."""
    world, lore = host
    for place in range(world.first_later_count, world.opening_count):
        step = world.opening[place]
        if world.rival == NOBODY:
            return
        if step.task == k.SETTLE:
            host.end_count()
        elif step.task == k.END_ROUND:
            host.end_round()
        elif step.task == k.TURN:
            if world.fighters[step.actor].state & ABLE:
                host.take_turn(step.actor)
        else:
            perform(world, lore, step.task, world.fighters[step.actor], world.fighters[step.other])


def prepare(world: World, lore: Lore, me: KernelFighter, task: int) -> k.Row:
    if me.watches:
        look_round(world, lore, me)
    if me.looks:
        foe = world.fighters[targeting.aim(world, me) & INDEX]
        row = outcome(lore, task, setting_for(world, me, foe), me, foe.state)
    elif task == k.COUNT and not world.volley:
        # Most rounds start as the last did.
        if me.state != me.counted_in:
            me.counted_in, me.counted_by = me.state, table_for(lore, task, 0, me.state, 0) >> 1
        row = lore.rows[me.counted_by & INDEX]
    else:
        row = outcome(lore, task, k.VOLLEY * world.volley, me, 0)
    me.state = row.actor
    return row
