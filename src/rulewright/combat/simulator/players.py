"""The three ways to play a batch of one fight: compiled, as plain Python, and by the tracker."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from rulewright.combat.simulator import kernel_records as k
from rulewright.combat.simulator.kernel_input import world_of
from rulewright.combat.simulator.kernel_loop import play_batch, seed_of
from rulewright.combat.simulator.pair_outcomes import PairOutcomes
from rulewright.combat.simulator.sample_fight import by_the_tracker
from rulewright.combat.simulator.tables import Tables
from rulewright.combat.tracker import NOBODY, Fight


@dataclass
class Tally:
    """A side goes by the place of the first who is listed on it, and a draw by NOBODY."""

    wins: Counter[int] = field(default_factory=Counter)
    lengths: Counter[int] = field(default_factory=Counter)
    falls: Counter[int] = field(default_factory=Counter)
    flees: Counter[int] = field(default_factory=Counter)
    hit_points_left: Counter[int] = field(default_factory=Counter)
    pairs: Counter[tuple[int, int]] = field(default_factory=Counter)
    """By who won the same fight in the first scenario, and who in this one."""

    def add(self, other: "Tally") -> None:
        for name, counts in vars(self).items():
            counts.update(getattr(other, name))


class Player(Protocol):
    def play(self, start: int, first: int, count: int) -> tuple[Tally, Sequence[int]]:
        """With the winner of each fight."""


class PlainPlayer:
    def __init__(
        self,
        fight: Fight,
        outcomes: PairOutcomes | None = None,
        heed: Callable[[], None] = lambda: None,
    ) -> None:
        self.tables = Tables(fight, outcomes or PairOutcomes())
        self.tables.heed = heed
        self.world = world_of(self.tables)

    def play(self, start: int, first: int, count: int) -> tuple[Tally, Sequence[int]]:
        world, tables = self.world, self.tables
        fighters = [replace(e, falls=0, flees=0, hit_points_left=0, wins=0) for e in world.fighters]
        world.fighters, world.winners, world.lengths = (
            fighters,
            [0] * count,
            [0] * len(world.lengths),
        )
        play_batch([world], [k.Lore(tables.rows, tables.guide, tables)], start, first, count)
        return tally_of(world), world.winners


class TrackerPlayer:
    def __init__(self, fight: Fight) -> None:
        self.fight = fight

    def play(self, start: int, first: int, count: int) -> tuple[Tally, Sequence[int]]:
        tally, winners = Tally(), []
        sides = [each.side for each in self.fight.fighters]
        for index in range(first, first + count):
            fight = by_the_tracker(self.fight, seed_of(start, index))
            winners.append(NOBODY if fight.winner is None else sides.index(fight.winner))
            tally.lengths[min(fight.state.round, fight.combat.rounds)] += 1
            for who, stance in enumerate(fight.state.stances):
                tally.falls[who] += stance.status == "down"
                tally.flees[who] += stance.status in ("fled", "surrendered")
                tally.hit_points_left[who] += stance.hit_points
        tally.wins.update(winners)
        return tally, winners


def tally_of(world: Any) -> Tally:
    """Of a world in either form."""
    tally = Tally(lengths=+Counter(dict(enumerate(map(int, world.lengths)))))
    for who in range(world.fighter_count):
        me = world.fighters[who]
        tally.wins[who], tally.falls[who], tally.flees[who] = map(
            int, (me.wins, me.falls, me.flees)
        )
        tally.hit_points_left[who] = int(me.hit_points_left)
    tally.wins[NOBODY] = int(world.fighters[world.fighter_count].wins)
    return tally
