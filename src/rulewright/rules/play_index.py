"""The half of a ruleset that play reads, with each short form written out."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import TypeVar

from rulewright.errors import Refused, suggestion
from rulewright.rules.catalog import Catalog, fold
from rulewright.rules.effects import Effect
from rulewright.rules.parts import HolderPart, P
from rulewright.rules.play_schema import MOMENTS, Action, Item, PoolRule, Rest
from rulewright.rules.schema import Currency, Derived, Group, Kind, Rulebook, Score, Track, Trait

Rollable = Track | Score | Derived
H = TypeVar("H", bound=HolderPart)
LIFE = "hit_points"
REST = "rest"
_SUM = re.compile(r"(\d[\d,]*(?:\.\d+)?)\s*([^\d,]*),?\s*")


def roll_key(part: Rollable) -> str:
    """What an entry stores. A score or a value may have the same id as a track."""
    if isinstance(part, Track):
        return part.id
    return f"{'score' if isinstance(part, Score) else 'value'}\t{part.id}"


def _named(part: P, key: str, name: str, **more: object) -> P:
    return part.model_copy(update={"id": key, "name": name, **more})


class PlayIndex:
    book: Rulebook
    kinds: Catalog[Kind]
    default_kind: Kind
    scores: Catalog[Score]
    values: Catalog[Derived]
    currencies: Catalog[Currency]
    groups: Catalog[Group]
    tracks: Catalog[Track]
    traits: Catalog[Trait]

    def _index_play(self) -> None:
        book = self.book
        self.items = Catalog("item", map(self._item, book.items.values()))
        self.action_lists = Catalog("list", book.action_lists.values())
        self.actions = Catalog("action", map(self._action, book.actions.values()))
        conditions = book.conditions.values()
        self.conditions = Catalog("condition", (with_kind(self, each) for each in conditions))
        self.pools = Catalog("pool", (with_kind(self, each) for each in self._pools()))
        self.rests = Catalog("rest", self._rests())

    def need_life_pool(self) -> PoolRule:
        pool = next((each for each in self.pools.values() if each.life), None)
        if pool is None:
            raise Refused("These rules have no pool that takes harm.")
        return pool

    def wards_of(self, pool: PoolRule) -> list[PoolRule]:
        wards = (each for each in self.pools.values() if each.shields)
        return [each for each in wards if self.pools.id_of(each.shields) == pool.id]

    def item_for(self, trait: Trait) -> Item | None:
        return next((each for each in self.items.values() if each.trait == trait.id), None)

    def is_among(self, occasion: str, names: Iterable[str]) -> bool:
        """`occasion` is a rest's id, or one of MOMENTS."""
        return any(fold(self.rests.id_of(name)) == fold(occasion) for name in names)

    def until_text(self, occasions: Iterable[str]) -> str:
        names = list(occasions)
        rests = [self.rests.id_of(each) for each in names if fold(each) not in MOMENTS]
        ends = [f"the {each} ends" for each in MOMENTS if each in map(fold, names)]
        if rests and set(rests) >= set(self.rests):
            ends.append("a rest")
        elif rests:
            ends.append(f"a rest ({' or '.join(map(self.rests.name_of, rests))})")
        return f"until {' or '.join(ends) or 'lifted'}"

    def verb_for(self, action: str) -> str:
        lists = self.actions[action].lists if action in self.actions else ()
        return next((each.verb for each in self.action_lists.in_order(lists)), "uses")

    def find_coin(self, name: str) -> tuple[Currency, int] | None:
        """A currency and 1, or the currency of a coin and what that coin is worth."""
        # A currency's own name comes before another's coin.
        named = self.currencies.match(name)
        for currency in [named] if named else self.currencies.values():
            for coin, singular in currency.coin_singulars.items():
                if fold(name) in (fold(coin), fold(singular)):
                    return currency, currency.coins[coin]
        singulars = (
            e for e in self.currencies.values() if e.singular and fold(e.singular) == fold(name)
        )
        found = named or next(singulars, None)
        return (found, 1) if found else None

    def coin(self, name: str) -> tuple[Currency, int]:
        return self.find_coin(name) or (self.currencies.need(name), 1)

    def price_of(self, item: Item) -> tuple[Currency, int] | None:
        return self.read_money(item.price) if item.price.strip() else None

    def read_money(self, text: str) -> tuple[Currency, int]:
        """Such as "2 gold, 5 silver". A bare number is in the one money, if it has no coins."""
        text = text.strip()
        parts = _SUM.findall(text) if len(text) < 200 else []
        if not parts or _SUM.sub("", text):
            raise Refused(f"{text[:40]} is no sum of money. Write it as a number and a coin.")
        coins = [self._coin_or_usual(name.strip()) for _, name in parts]
        if any(currency != coins[0][0] for currency, _ in coins):
            raise Refused(f"{text} mixes currencies.")
        numbers = (_number(number, text) for number, _ in parts)
        total = sum((n * worth for n, (_, worth) in zip(numbers, coins, strict=True)), Fraction(0))
        if total.denominator != 1:
            raise Refused(f"{text} is not a whole number of the smallest coin.")
        return coins[0][0], total.numerator

    def rollable(self, reference: str) -> Rollable:
        """By an entry's `roll_key`, or as a rules file names it."""
        section, tab, key = reference.partition("\t")
        if tab:
            return self.scores.need(key) if section == "score" else self.values.need(key)
        if track := self.tracks.match(reference):
            return track
        if score := self.scores.match(reference):
            return self.tracks.need(score.track) if score.track and not score.check else score
        if value := self.values.match(reference):
            return value
        figures: list[Score | Derived] = [*self.scores.values(), *self.values.values()]
        names = [each.id for each in figures if each.check]
        if not suggestion(reference, self.tracks) and (hint := suggestion(reference, names)):
            raise Refused(f"There is nothing to roll called {reference}.{hint}")
        return self.tracks.need(reference)

    def roll_name(self, key: str) -> str:
        section, tab, rest = key.partition("\t")
        if not tab:
            return self.tracks.name_of(key)
        return self.scores.name_of(rest) if section == "score" else self.values.name_of(rest)

    def _coin_or_usual(self, name: str) -> tuple[Currency, int]:
        if name:
            return self.coin(name)
        monies = [each for each in self.currencies.values() if each.is_money]
        if len(monies) != 1 or monies[0].coins:
            raise Refused("Say which coin or currency the number is in.")
        return monies[0], 1

    def _item(self, item: Item) -> Item:
        trait = self.traits.match(item.trait or item.id)
        group = self.groups.get(trait.group) if trait else None
        if not (trait and group and group.worn):
            return item
        return item.model_copy(update={"trait": trait.id, "equip": item.equip or "worn"})

    def _action(self, action: Action) -> Action:
        lists = tuple(map(self.action_lists.id_of, action.lists))
        placed = action.model_copy(update={"lists": lists, "item": self.items.id_of(action.item)})
        return with_kind(self, placed)

    def _pools(self) -> Iterator[PoolRule]:
        combat, written = self.book.combat, self.book.pools.values()
        if combat and combat.hit_points and not any(each.life for each in written):
            value = self.values.get(combat.hit_points)
            pool = PoolRule(most=combat.hit_points, life=True, origin=combat.origin)
            yield _named(pool, value.id if value else LIFE, value.name if value else "Hit points")
        yield from written
        for action in self.actions.values():
            if action.uses:
                pool = PoolRule(most=action.uses, refills=action.refills, kind=action.kind)
                yield _named(pool, action.id, action.name, of_action=True)

    def _rests(self) -> list[Rest]:
        """The `rest` of [combat] is what the first kind of rest heals."""
        combat, rests = self.book.combat, list(self.book.rests.values())
        if combat is None or (rests and combat.rest == "0"):
            return rests
        first = rests[0] if rests else _named(Rest(origin=combat.origin), REST, "Rest")
        effects = {LIFE: _named(Effect(heal=combat.rest), LIFE, "0"), **first.effects}
        return [first.model_copy(update={"effects": effects}), *rests[1:]]


def with_kind(rules: PlayIndex, part: H) -> H:
    return part.model_copy(update={"kind": rules.kinds.id_of(part.kind or rules.default_kind.id)})


def _number(digits: str, text: str) -> Fraction:
    if not re.fullmatch(r"(\d+|\d{1,3}(,\d{3})+)(\.\d+)?,?", digits):
        raise Refused(f"The number in {text} could be read in two ways. Write it like 1500 or 1.5.")
    return Fraction(digits.replace(",", ""))
