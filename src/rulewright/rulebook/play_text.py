"""Costs, coins, and the effects that change pools, gear and conditions, in words."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from rulewright.errors import Refused
from rulewright.rulebook.choices import choices_for
from rulewright.rules import (
    Action,
    ActionList,
    Check,
    Condition,
    Currency,
    Effect,
    Grant,
    Item,
    Part,
    Ruleset,
)
from rulewright.rules.effects import Cost
from rulewright.rules.key_index import keys_of
from rulewright.sheet.wording import listed, money


class PlayText:
    def __init__(self, rules: Ruleset, phrase: Callable[[str], str]) -> None:
        self.rules, self.phrase = rules, phrase

    def cost(self, cost: Cost) -> str:
        names = self._names(cost, "pool" if cost.pool else "item" if cost.item else "currency")
        return f"{'Uses up' if cost.item else 'Costs'} {self._counted(cost.amount, names)}"

    def gift(self, grant: Grant) -> str:
        """Nothing, for a grant of another sort."""
        if grant.item or any(map(self._is_money, grant.currency)):
            names = self._names(grant, "item" if grant.item else "currency")
            if grant.amount.startswith("-") and grant.amount[1:].isdecimal():
                return f"Takes {self._counted(grant.amount[1:], names)}"
            if grant.item and grant.amount == "1":
                return f"Gives {names}"
            return f"Gives {self._counted(grant.amount, names)}"
        if grant.condition:
            return self._condition(grant)
        if grant.mark:
            names = self._names(grant, "mark")
            is_cleared = grant.amount == "0"
            return f"Rubs out the mark on {names}" if is_cleared else f"Marks {names} as used"
        if grant.ranks:
            steps = f"{self.phrase(grant.ranks)} step{'' if grant.ranks == '1' else 's'}"
            return f"Raises {self._names(grant, 'track')} by {steps}"
        return self._on_pool(grant)

    def aimed(self, said: str, effect: Effect, owner: Part) -> str:
        """With whom it happens to, and the outcomes that it follows."""
        if isinstance(owner, Action) and owner.targets and effect.to == "actor":
            said = f"To its user: {_lower(said)}"
        has_check = isinstance(owner, Check) or (isinstance(owner, Action) and owner.check)
        if not has_check or "always" in effect.on:
            return said
        outcomes = self._said(effect, "on", effect.on or ["success"], owner)
        return f"On {listed(outcomes, 'or')}: {_lower(said)}"

    def track_in(self, part: Part) -> str:
        """What a part's formulas mean by `track`, if it is no member of a ladder."""
        rules = self.rules
        if isinstance(part, Item | Condition):
            return "the thing rolled"
        if isinstance(part, Action):
            lists = rules.action_lists.in_order(map(rules.action_lists.id_of, part.lists))
        elif isinstance(part, ActionList):
            lists = [part]
        else:
            return ""
        names = dict.fromkeys(rules.tracks.name_of(rules.tracks.id_of(e.track)) for e in lists)
        return listed(filter(None, names), "or")

    def price(self, item: Item) -> str:
        with suppress(Refused):
            price = self.rules.price_of(item)
            return money(price[1], price[0]) if price else ""
        return item.price

    def _condition(self, grant: Grant) -> str:
        names = self._names(grant, "condition")
        if grant.amount == "0":
            return f"Lifts {names}"
        level = "" if grant.amount == "1" else f" at level {self.phrase(grant.amount)}"
        unit = "round" if grant.rounds == "1" else "rounds"
        lasting = f" for {self.phrase(grant.rounds)} {unit}" if grant.rounds else ""
        return f"Gives the condition {names}{level}{lasting}"

    def _on_pool(self, grant: Grant) -> str:
        life = (each.name for each in self.rules.pools.values() if each.life)
        pool = self._names(grant, "pool") or next(life, "life")
        named = map(self.rules.pools.match, grant.pool)
        if any(each and each.counts_up for each in named) and (amount := grant.harm or grant.heal):
            return f"{'Lowers' if grant.harm else 'Raises'} {pool} by {self.phrase(amount)}"
        if grant.harm:
            return f"Harms {pool} by {self.phrase(grant.harm)}"
        if grant.heal:
            return f"Restores {pool} by {self.phrase(grant.heal)}"
        return f"Brings {pool} up to {self.phrase(grant.at_least)}" if grant.at_least else ""

    def _is_money(self, name: str) -> bool:
        found = self.rules.find_coin(name)
        return found is not None and found[0].is_money

    def _counted(self, amount: str, names: str) -> str:
        said = self.phrase(amount)
        return f"{said} {names}" if amount.isdecimal() else f"{names}: {said}"

    def _names(self, effect: Grant | Cost, key: str) -> str:
        return listed(self._said(effect, key, getattr(effect, key), effect))

    def _said(self, effect: Part, key: str, names: Iterable[str], owner: Part) -> list[str]:
        known = choices_for(self.rules, keys_of(type(effect))[key], owner)
        return [
            self.phrase(name[1:]) if name.startswith("=") else known.name_of(known.id_of(name))
            for name in names
        ]


def coins_text(currency: Currency) -> str:
    """Each coin in terms of the smallest."""
    *larger, smallest = singulars = currency.coin_singulars
    rates = [f"1 {singulars[coin]} is {currency.coins[coin]:,} {smallest}" for coin in larger]
    return f"Coins: {', '.join(rates) or smallest}."


def _lower(said: str) -> str:
    return said[:1].lower() + said[1:]
