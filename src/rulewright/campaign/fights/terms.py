"""Which parts of a fight a game has, and what it calls them. Pages show no others."""

from dataclasses import dataclass
from functools import lru_cache

from rulewright.combat.tracker import fight_rules
from rulewright.rules import Ruleset
from rulewright.rules.combat.block_keys import BlockKeys


@dataclass(frozen=True)
class FightTerms:
    life_name: str
    life_key: str
    """The key that gives it in a stat block, if any does."""
    has_weapons: bool
    has_off_hand: bool
    has_objects: bool
    """A move can break them."""
    has_surprise: bool
    rolls_by_side: bool

    @property
    def unit(self) -> str:
        """For after a number, where room is short: "hp"."""
        is_abbreviation = 0 < len(self.life_key) <= 3
        return self.life_key if is_abbreviation else self.life_name.lower()


@lru_cache(maxsize=16)
def terms_of(rules: Ruleset) -> FightTerms:
    combat, keys = fight_rules(rules).combat, BlockKeys(rules)
    moves = combat.moves.values()
    return FightTerms(
        life_name=rules.need_life_pool().name,
        life_key=next((stat.id for stat in combat.stats.values() if keys.is_life(stat)), ""),
        has_weapons=any(move.uses != "body" for move in moves),
        has_off_hand=combat.hands is not None,
        has_objects=any(effect.do == "break" for move in moves for effect in move.effects),
        has_surprise=bool(combat.surprise),
        rolls_by_side=combat.order == "sides",
    )
