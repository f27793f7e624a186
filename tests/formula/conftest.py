from dataclasses import dataclass, field
from fractions import Fraction

import pytest

from rulewright.errors import Refused
from rulewright.formula import NEVER, Fact, FormulaError, Thing, Working, as_number, parse_roll


@dataclass(eq=False)
class Named(Thing):
    key: str
    label: str
    facts: dict = field(default_factory=dict)

    def attribute(self, name):
        return self.facts.get(name) or super().attribute(name)

    def item(self, key):
        name = key.key if isinstance(key, Thing) else key
        if name not in self.facts:
            raise FormulaError(f"{self.label} has no row {name}.")
        return self.facts[name]


@dataclass(eq=False)
class Score(Named):
    amount: int | None = None

    def number(self):
        return self.amount


class Halves(Named):
    def item(self, key):
        return Fact((as_number(key) or 0) // 2, "Bonus")


def row(name, **cells):
    facts = {column: Fact(cell, f"Price, {name}, {column}") for column, cell in cells.items()}
    return Fact(Named(name, name, facts))


@pytest.fixture
def scope():
    knight = Score("knight", "Knight", {"rank": Fact(3, "Knight rank")}, 3)
    scout = Score("scout", "Scout", {"rank": Fact(1, "Scout rank")}, 1)
    rows = {
        "knight": row("Knight", general=300, lore=NEVER),
        "scout": row("Scout", general=500, lore=None),
    }
    guard = Working("", "12", "10 + 2", (Working("Shield", "2"),))
    facts = {
        "might": Fact(Score("might", "Might", amount=15), "Might"),
        "luck": Fact(Score("luck", "Luck"), "Luck"),
        "knight": Fact(knight, "Knight"),
        "classes": Fact((knight, scout), "Classes"),
        "price": Fact(Named("price", "Price", rows), "Price"),
        "bonus": Fact(Halves("bonus", "Bonus"), "Bonus table"),
        "track": Fact(Named("riding", "Riding", {"category": Fact("general")}), "Riding"),
        "rank": Fact(2, "Rank"),
        "penalty": Fact(-2, "Penalty"),
        "hidden": Fact(4),
        "half": Fact(Fraction(1, 2)),
        "guard": Fact(12, "Guard", guard),
        "blade": Fact(parse_roll("1d8+1"), "Blade"),
        "crowd": Fact(tuple(range(6000))),
    }

    def look_up(name):
        if name not in facts:
            raise Refused(f"No {name}.")
        return facts[name]

    return look_up
