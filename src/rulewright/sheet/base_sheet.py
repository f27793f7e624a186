"""The half of a sheet that bonuses and formula objects read. `Sheet` is built on all three."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping

from rulewright.caching import cached_property
from rulewright.formula import (
    Fact,
    FormulaError,
    Thing,
    Value,
    Working,
    as_list,
    as_number,
    parse,
    show,
    truth,
)
from rulewright.formula.work_limit import TooMuchWork, spend
from rulewright.rules import Derived, Ruleset, Score, Step, Track, Trait
from rulewright.rules.formula_index import places_of
from rulewright.rules.secrets import kept_from
from rulewright.sheet.holdings import Account, Holdings, Particular

Local = Mapping[str, Fact]
NOTHING_LOCAL: Local = {}
LONG_LADDER = 25  # Searching this many steps is one step of work.


class BaseSheet(ABC):
    """What is held, and the ways to ask a formula.

    With `explaining`, each number comes with its working. One that rests on a secret is left
    out, unless the sheet `is_for_gm`.
    """

    def __init__(
        self, rules: Ruleset, holdings: Holdings, explaining: bool, is_for_gm: bool
    ) -> None:
        self.rules = rules
        self.holdings = holdings
        self.explaining = explaining
        self.is_for_gm = is_for_gm
        self.finished = bool(holdings.particular(Particular.FINISHED))

    @property
    def name(self) -> str:
        return self.holdings.particular(Particular.NAME)

    @property
    def kind(self) -> str:
        return self.holdings.particular(Particular.KIND)

    def balance(self, currency: str) -> int:
        return self.holdings.total(Account.BALANCE, currency)

    @property
    def damage_taken(self) -> int:
        return self.holdings.total(Account.WOUNDS, "")

    def banked(self, track: Track) -> int:
        return self.holdings.total(Account.BANKED, track.id)

    def step(self, track: Track) -> Step | None:
        """The highest step held. None is untrained, which is not step 0."""
        lines = self.holdings.lines(Account.STEP, track.id)
        if not lines:
            return None
        held, steps = {line.detail for line in lines}, self.rules.ladder_of(track).steps
        if len(steps) > LONG_LADDER:
            spend(len(steps) // LONG_LADDER)
        for key in reversed(steps):
            if key in held:
                return steps[key]
        return None

    def steps_ahead(self, track: Track) -> list[Step]:
        steps = list(self.rules.ladder_of(track).steps.values())
        current = self.step(track)
        if current is None:
            return steps
        return steps[[step.id for step in steps].index(current.id) + 1 :]

    def rank(self, track: Track) -> int:
        step = self.step(track)
        return (step.number or 0) if step else 0

    def has(self, trait: Trait) -> bool:
        return self.holdings.total(Account.TRAIT, trait.id) > 0

    @cached_property
    def tracks(self) -> list[Track]:
        """The tracks with a step, in the order of the rules."""
        return self.rules.tracks.in_order(self.holdings.items(Account.STEP))

    def tracks_among(self, wanted: frozenset[str]) -> list[Track]:
        """Unlike `tracks`, what a memo keeps of it outlasts the gain of some other track."""
        held = self.holdings.among(Account.STEP, wanted)
        spend(len(held))
        return self.rules.tracks.in_order(held)

    @cached_property
    def traits(self) -> list[Trait]:
        return self.rules.traits.in_order(self.holdings.items(Account.TRAIT))

    def original_score(self, score: Score) -> int:
        if score.track:
            track = self.rules.tracks.need(score.track)
            is_unplaced = score.point_buy and self.step(track) is None
            return score.default if is_unplaced else self.rank(track)
        if not self.holdings.lines(Account.SCORE, score.id):
            return score.default
        return int(self.holdings.lines(Account.SCORE, score.id)[0].detail)

    def evaluate(self, formula: str, local: Local = NOTHING_LOCAL) -> Value:
        try:
            return parse(formula).evaluate(self.scope(local))
        except FormulaError as error:
            raise self._placed(error) from None

    def inputs(self, formula: str, local: Local, varying: frozenset[str]) -> list[Value]:
        """See `Formula.inputs`."""
        try:
            return parse(formula).inputs(self.scope(local), varying)
        except FormulaError as error:
            raise self._placed(error) from None

    def _placed(self, error: FormulaError) -> FormulaError:
        """With the name of the part whose formula failed. Too much work is no one part's fault."""
        if error.has_place or isinstance(error, TooMuchWork):
            return error
        place = places_of(self.rules, error.text)
        if not place or kept_from(self.rules, self.is_for_gm).is_told_by(error.text):
            return error
        return error.placed_in(place)

    def work(self, formula: str, label: str, local: Local = NOTHING_LOCAL) -> Fact:
        if not self.explaining:
            return Fact(self.evaluate(formula, local), label)
        return self.explain(formula, label, local)

    def explain(self, formula: str, label: str, local: Local = NOTHING_LOCAL) -> Fact:
        try:
            fact = parse(formula).explain(self.scope(local), label)
        except FormulaError as error:
            raise self._placed(error) from None
        if fact.working and kept_from(self.rules, self.is_for_gm).is_told_by(formula):
            return fact._replace(working=Working(label, fact.working.value))
        return fact

    def holds(self, condition: str | None, local: Local = NOTHING_LOCAL) -> bool:
        return condition is None or truth(self.evaluate(condition, local))

    def whole(self, formula: str, local: Local = NOTHING_LOCAL) -> int | None:
        """A formula's number, rounded down."""
        number = as_number(self.evaluate(formula, local))
        return None if number is None else number // 1

    def step_from(self, formula: str, track: Track, local: Local) -> Step | None:
        """The step that a formula names or, for a number, the highest that it reaches."""
        steps, value = self.rules.steps_of(track), self.evaluate(formula, local)
        if isinstance(value, str):
            return steps.need(value)
        rank = as_number(value)
        reached = [s for s in steps.values() if rank is not None and (s.number or 0) <= rank]
        return reached[-1] if reached else None

    def named(self, names: tuple[str, ...], local: Local) -> list[str]:
        """What a key such as `track` refers to, once any "=formula" in it is worked out."""
        found: list[str] = []
        for name in names:
            if not name.startswith("="):
                found.append(name)
                continue
            values = as_list(self.evaluate(name[1:], local))
            present = (value for value in values if value is not None)
            found += [each.key if isinstance(each, Thing) else show(each) for each in present]
        if found:
            spend(len(found))
        return found

    def scope(self, local: Local) -> Callable[[str], Fact]:
        return lambda name: local[name] if name in local else self._look_up(name)

    @abstractmethod
    def score(self, score: Score) -> Fact: ...

    @abstractmethod
    def for_formulas(self, derived: Derived, track: Track | None) -> Fact:
        """A value as other formulas read it: one that is a score is still that score."""

    @abstractmethod
    def about(self, track: Track, step: Step | None = None) -> dict[str, Fact]:
        """The names `track` and `step`. Without a step given, it is the one held."""

    @abstractmethod
    def about_trait(self, trait: Trait) -> dict[str, Fact]: ...

    @abstractmethod
    def remembered(self, owner: str, name: str, work_out: Callable[[], Fact]) -> Fact:
        """Works it out once, and refuses what would be worked out from itself."""

    @abstractmethod
    def _look_up(self, name: str) -> Fact: ...
