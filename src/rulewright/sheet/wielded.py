"""The weapon in hand, as formulas see it."""

from rulewright.formula import Fact, Value
from rulewright.rules.combat.catalogs import figure_of, item_of, unarmed_of, weapons_of
from rulewright.rules.combat.schema import Weapon
from rulewright.sheet.base_sheet import BaseSheet
from rulewright.sheet.formula_objects import PartThing, TrackThing, as_figure
from rulewright.sheet.gear import is_equipped
from rulewright.sheet.holdings import Account


class WeaponThing(PartThing):
    def __init__(self, sheet: BaseSheet, weapon: Weapon, damage: str = "") -> None:
        super().__init__(weapon)
        self._sheet, self._weapon, self._damage = sheet, weapon, damage
        self._track = sheet.rules.tracks.match(weapon.track)

    def attribute(self, name: str) -> Fact:
        if name == "track" and self._track:
            return Fact(TrackThing(self._sheet, self._track), self._track.name)
        if name == "tags":
            return Fact(self._weapon.tags)
        return Fact(self._damage_dealt() if name == "damage" else None, f"{self.label}, {name}")

    def _damage_dealt(self) -> Value:
        sheet = self._sheet
        formula = self._damage or figure_of(sheet.rules, self._weapon, "damage") or "0"
        local = sheet.about(self._track) if self._track else {}
        return as_figure(sheet.evaluate(formula, local))


def wielded(sheet: BaseSheet) -> WeaponThing | None:
    """In a fight, the one that strikes. A creature's own weapon is used as empty hands are."""
    rules = sheet.rules
    if rules.book.combat is None:
        return None
    weapons = weapons_of(rules)
    if lines := sheet.holdings.lines(Account.FIGHT, "wielded"):
        weapon = weapons.get(lines[0].detail) or unarmed_of(rules)
        return WeaponThing(sheet, weapon, lines[0].source)
    for weapon in weapons.values():
        if (item := item_of(rules, weapon)) and is_equipped(sheet, item):
            return WeaponThing(sheet, weapon)
    return WeaponThing(sheet, unarmed_of(rules))
