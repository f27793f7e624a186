"""Fights under any ruleset's [combat] section. Nothing here rolls unasked, or knows a campaign."""

from rulewright.play.fight.muster import enlisted, fight_rules, from_block, from_sheet
from rulewright.play.fight.records import Arm, Combatant, FightRules
from rulewright.play.fight.state import NOBODY, Deed, State
from rulewright.play.fight.tracker import Fight

__all__ = [
    "NOBODY",
    "Arm",
    "Combatant",
    "Deed",
    "Fight",
    "FightRules",
    "State",
    "enlisted",
    "fight_rules",
    "from_block",
    "from_sheet",
]
