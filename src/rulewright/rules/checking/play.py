"""Pools, items, conditions, actions and rests: their formulas, and all that they name."""

from collections.abc import Iterable

from rulewright.errors import suggestion
from rulewright.formula import PLAIN, UNKNOWN, Shape
from rulewright.rules import vocabulary
from rulewright.rules.catalog import fold
from rulewright.rules.checking import shapes
from rulewright.rules.checking.effects import EffectChecker
from rulewright.rules.checking.formulas import NOTHING_LOCAL, FormulaChecker, Local
from rulewright.rules.effects import Effect
from rulewright.rules.parts import Part
from rulewright.rules.play_schema import MOMENTS, Action, ActionList, Item, PoolRule, Rest
from rulewright.rules.problems import KeyPath
from rulewright.rules.schema import Check, Track

NEEDED_WITH = {
    "against": "check",
    "opposed": "check",
    "save_target": "save",
    "refills": "uses",
    "keeps_item": "item",
}


class _TargetShape(Shape):
    def __init__(self, checker: FormulaChecker) -> None:
        self.checker = checker

    def attribute(self, name: str) -> Shape:
        return self.checker.look_up(name, NOTHING_LOCAL)


def check_play(checker: FormulaChecker) -> None:
    play, book = _PlayChecker(checker), checker.rules.book
    for pool in book.pools.values():
        play.pool(pool)
    for item in book.items.values():
        play.item(item)
    for condition in book.conditions.values():
        path = ("conditions", condition.id)
        checker.check_part(path, condition, NOTHING_LOCAL)
        checker.without_dice(path, condition, "when")
        play.occasions((*path, "until"), condition.until)
        play.modifiers(path, condition, {"level": PLAIN})
    for listing in book.action_lists.values():
        play.listing(listing)
    for action in book.actions.values():
        play.action(action)
    for rest in book.rests.values():
        play.rest(rest)
    for check in book.checks.values():
        play.outcomes(("checks", check.id), check.effects.values(), [check])
    for currency in book.currencies.values():
        if currency.coins and min(currency.coins.values()) != 1:
            message = "Coins are counted in the smallest of them, so that one must be worth 1."
            checker.findings.add(("currencies", currency.id, "coins"), message)
        singulars = currency.given_singulars
        if singulars and currency.coins and len(singulars) != len(currency.coins):
            coins = ", ".join(currency.coin_singulars)
            message = f"Give a name for one of each, with commas: {coins}."
            checker.findings.add(("currencies", currency.id, "singular"), message)


class _PlayChecker:
    def __init__(self, checker: FormulaChecker) -> None:
        self.checker, self.rules, self.findings = checker, checker.rules, checker.findings
        self.any_track = checker.on_track(list(self.rules.ladders.values()), shapes.ANY)

    def pool(self, pool: PoolRule) -> None:
        path, add, combat = ("pools", pool.id), self.findings.add, self.rules.book.combat
        self.checker.check_part(path, pool, NOTHING_LOCAL)
        self.checker.without_dice(path, pool, "most")
        self.occasions((*path, "refills"), pool.refills)
        if pool.most is None and not pool.starts_empty and not self.findings.is_damaged(path):
            self.findings.lacks((*path, "most"), f"{pool.name} needs most, or starts_empty = true.")
        if pool.life and self.rules.need_life_pool().id != pool.id:
            add((*path, "life"), "Only one pool can have life = true. Name any other in `harm`.")
        if pool.life and pool.starts_empty:
            add((*path, "life"), "The pool that takes harm cannot start empty.")
        if pool.life and combat and combat.hit_points not in (None, pool.most):
            add((*path, "most"), f"Fights use {combat.hit_points}, so this must be the same.")
        if combat and not pool.life and self.rules.pools[pool.id].id in self._lives():
            add(path, f"[combat] makes the pool {pool.id} already. Give this one life = true.")

    def _lives(self) -> set[str | None]:
        combat, written = self.rules.book.combat, self.rules.book.pools.values()
        return {combat.hit_points} if combat and not any(each.life for each in written) else set()

    def item(self, item: Item) -> None:
        path = ("items", item.id)
        with self.findings.reporting((*path, "price"), f"The price of {item.name}: "):
            self.rules.price_of(item)
        trait = self.rules.traits.match(item.trait) if item.trait else None
        if trait and not self.rules.items[item.id].equip:
            self.findings.add((*path, "trait"), f"{trait.name} is not in a group that is worn.")
        self.modifiers(path, item, {"item": shapes.Attributes(self.checker, vocabulary.ITEM)})

    def modifiers(self, path: KeyPath, part: Part, local: Local) -> None:
        EffectChecker(self.checker, {**self.any_track, **local}).all_of(path, part)

    def listing(self, listing: ActionList) -> None:
        path, local = ("action_lists", listing.id), self._on_action()
        self.checker.check_part(path, listing, local)
        self.checker.without_dice(path, listing, "known", "speed")
        EffectChecker(self.checker, local).all_of(path, listing)

    def action(self, action: Action) -> None:
        path, own = ("actions", action.id), self._on_action()
        aimed = {**own, "target": _TargetShape(self.checker)}
        self.checker.check_part(
            path, action, own, uses=NOTHING_LOCAL, against=aimed, save_target=aimed
        )
        self.checker.without_dice(path, action, "known", "uses", "against", "save_target", "speed")
        self.occasions((*path, "refills"), action.refills)
        if action.uses and action.id in self.rules.book.pools:
            self.findings.add((*path, "uses"), f"A pool is called {action.id} too. Rename one.")
        effects = EffectChecker(self.checker, own)
        checks = self._checks_of((*path, "check"), action.check, own)
        if action.save:
            self._check_of((*path, "save"), action.save)
        for key, needs in NEEDED_WITH.items():
            if getattr(action, key) and not getattr(action, needs):
                self.findings.lacks(
                    (*path, needs), f"{action.name} has {key}, so it needs {needs}."
                )
        after = aimed | self._exchange(path, action, aimed)
        if action.save or self.findings.is_damaged(path):
            after["saved"] = PLAIN
        effects.all_of(path, action, effects=after)
        if checks or not action.check:
            hint = ' For a failed save, write when = "not saved".' if action.save else ""
            self.outcomes(path, action.effects.values(), list(filter(None, checks)), hint)

    def rest(self, rest: Rest) -> None:
        path, local = ("rests", rest.id), {"days": PLAIN, **(self.any_track if rest.each else {})}
        EffectChecker(self.checker, NOTHING_LOCAL).named(
            (*path, "each"), rest.each, self.rules.tracks
        )
        for roll in rest.rolls.values():
            self.checker.check_part((*path, "rolls", roll.id), roll, local)
            local[roll.id] = UNKNOWN
        EffectChecker(self.checker, local).all_of(path, rest)
        self.outcomes(path, rest.effects.values(), [])

    def outcomes(
        self, path: KeyPath, effects: Iterable[Effect], checks: list[Check], hint: str = ""
    ) -> None:
        known = [*Effect.GENERAL, *(key for check in checks for key in check.outcomes)]
        for effect in effects:
            here = (*path, "effects", effect.id, "on")
            if effect.on and not checks:
                self.findings.add(here, f"There is no check here for `on` to follow.{hint}")
            for name in effect.on if checks else ():
                if fold(name) not in map(fold, known):
                    message = f"There is no outcome called {name}.{suggestion(name, known)}"
                    self.findings.unknown(here, name, message)

    def occasions(self, path: KeyPath, names: Iterable[str]) -> None:
        for name in names:
            if fold(name) not in MOMENTS and not self.rules.rests.match(name):
                ends = 'For the end of one, write "fight" or "round".'
                self.findings.unknown(path, name, f"{self.rules.rests.unknown(name)} {ends}")

    def _on_action(self) -> dict[str, Shape]:
        return {**self.any_track, "action": shapes.Attributes(self.checker, vocabulary.ACTION)}

    def _exchange(self, path: KeyPath, action: Action, aimed: Local) -> dict[str, Shape]:
        """Checks its defences and rolls, and gives the names that they leave for its effects."""
        every = self.rules.checks.values()
        own = (key for check in every for key in (*check.counts, *check.values))
        figures = [*vocabulary.OF_A_CHECK, *own]
        known: dict[str, Shape] = dict.fromkeys(figures, PLAIN)
        known["outcome"] = shapes.outcome_shape(self.checker)
        a_check = shapes.CheckFigures(self.checker, figures)
        answered = {vocabulary.DEFENCE: a_check} if action.opposed or action.defences else {}
        self._checks_of((*path, "opposed"), action.opposed, NOTHING_LOCAL)
        if action.opposed and action.defences:
            self.findings.add((*path, "defences"), "An action is opposed, or has defences.")
        for defence in action.defences.values():
            here = (*path, "defences", defence.id)
            if not defence.check:
                self.findings.lacks((*here, "check"), f"{defence.name} needs a check.")
            self._checks_of((*here, "check"), defence.check, NOTHING_LOCAL)
            self.checker.check_part(here, defence, known, stops=known | answered)
            EffectChecker(self.checker, NOTHING_LOCAL).all_of(here, defence)
        known |= answered
        for roll in action.rolls.values():
            here, local = (*path, "rolls", roll.id), aimed if roll.by == "actor" else NOTHING_LOCAL
            self.checker.check_part(here, roll, {**local, **known})
            self._checks_of((*here, "check"), roll.check, local)
            known[roll.id] = a_check if roll.check else UNKNOWN
        return known

    def _checks_of(self, path: KeyPath, names: Iterable[str], local: Local) -> list[Check | None]:
        written = EffectChecker(self.checker, local).written(path, names)
        return [self._check_of(path, name) for name in written]

    def _check_of(self, path: KeyPath, name: str) -> Check | None:
        with self.findings.reporting(path, ""):
            part = self.rules.rollable(name)
            if isinstance(part, Track) and part.ladder not in self.rules.ladders:
                return None
            if check := self.rules.check_of(part):
                return check
            # A check that is named and unknown is reported where it is named.
            inherited = self.rules.ladder_of(part).check if isinstance(part, Track) else ""
            if not (part.check or inherited):
                self.findings.add(path, f"{part.name} has no check to roll.")
        return None
