"""What a viewer is shown of a sheet. Secrets are gone before one of these is made."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

from rulewright.campaign.views.play import PlayStatus, PlayView
from rulewright.campaign.visit import Holder
from rulewright.dice import SymbolDie
from rulewright.formula import Value, Working
from rulewright.rules import Derived, Group, Ladder, Option, Part, Score, Track, Trait
from rulewright.sheet.checks.results import Threshold
from rulewright.sheet.requests import Adjustment


@dataclass(frozen=True)
class Figure:
    """A score or a derived value."""

    part: Score | Derived
    value: Value
    text: str
    working: Working
    adjusted: bool
    """The GM has a modifier or an override on it."""
    left: int | None = None
    """Of hit points, while there are wounds."""
    is_faulty: bool = False

    @property
    def at_present(self) -> str:
        return self.text if self.left is None else f"{self.left}/{self.text}"


@dataclass(frozen=True)
class Balance:
    id: str
    name: str
    amount: int
    text: str
    in_use: bool
    """False for an empty one that nothing can be bought with at present."""
    becomes: str
    """In a draft, what Finish would turn it into."""
    debt: str
    """How far it is below nothing, if it is."""
    has_coins: bool = False
    earned: int = 0
    """The awards that stand."""
    earned_text: str = ""
    """Empty if there are none."""


@dataclass(frozen=True)
class CheckView:
    """If `reasons` is not empty the check cannot be rolled, and nothing else is filled in."""

    reasons: tuple[str, ...] = ()
    dice: str = ""
    modifier: int = 0
    target: int | None = None
    better: str = "high"
    needs_faces: bool = False
    """Real dice must be typed one by one, not as a total."""
    symbol_dice: tuple[SymbolDie, ...] = ()
    """Each die in the order that it is typed, if all of them bear symbols."""
    aim: str = ""
    threshold: Threshold | None = None
    chance: Fraction = Fraction(0)
    outcomes: tuple[tuple[str, Fraction], ...] = ()
    working: Working | None = None
    options: tuple[Option, ...] = ()
    """The switches on offer for this roll."""
    prices: Mapping[str, str] = field(default_factory=dict)
    """What each of them costs, by id."""
    stopped: tuple[str, ...] = ()
    """The conditions that keep it from being rolled just now."""

    @property
    def dice_and_aim(self) -> str:
        return f"{self.dice}: {self.aim}" if self.aim else self.dice


@dataclass(frozen=True)
class Offer:
    """A quote, with what it would bring."""

    goal: str | None
    """The step's label, as `buy` takes it."""
    goal_text: str
    cost: int | None
    currency: str | None
    cost_text: str
    reasons: tuple[str, ...]
    barred: bool
    """Something other than money or training stands in the way."""
    training: str
    """What the GM must confirm. `reasons` mentions it only where it was left unconfirmed."""
    working: Working
    brings: tuple[str, ...]
    remarks: tuple[str, ...]
    dice: tuple[str, ...]
    """Rolls that the purchase makes, for which real dice may be typed."""
    check_after: CheckView | None
    first_values: tuple[Figure, ...] = ()
    """For a track that is not held yet, its values once it is."""

    @property
    def allowed(self) -> bool:
        return not self.reasons


@dataclass(frozen=True)
class TrackView:
    track: Track
    ladder: Ladder
    listed_name: str
    """With any listed field in brackets, as lists write it."""
    full_name: str
    """With any listed field named in brackets, as descriptions write it."""
    facts: tuple[str, ...]
    depth: int
    """How many of its parents are listed above it."""
    step: str | None
    step_text: str
    meaning: str
    banked: int | None
    """None where it is secret."""
    values: tuple[Figure, ...]
    check: CheckView | None
    offer: Offer | None
    """For the next step, with any training taken as confirmed.

    None if there is none to buy, and on a sheet that was not asked for its prices.
    """

    @property
    def as_listed(self) -> "TrackView":
        """A list says only that the price is too high. The reason changes with every coin."""
        if self.offer is None or self.offer.allowed:
            return self
        reasons = self.offer.reasons[:1] if self.offer.barred else ("",)
        return replace(self, offer=replace(self.offer, reasons=reasons))


@dataclass(frozen=True)
class Section:
    ladder: Ladder
    tracks: tuple[TrackView, ...]


@dataclass(frozen=True)
class TraitGroup:
    group: Group
    held: tuple[Trait, ...]
    wearable: tuple[Trait, ...]


@dataclass(frozen=True)
class ChoiceView:
    id: str
    label: str
    options: tuple[Part, ...]


@dataclass(frozen=True)
class AdjustmentView:
    adjustment: Adjustment
    text: str


@dataclass(frozen=True)
class Glance:
    """As much of a sheet as a list of the party shows."""

    holder: Holder
    kind: str
    summary: str
    """The picks in a line, such as a class, its level and a people."""
    balances: tuple[Balance, ...]
    values: tuple[Figure, ...]
    choices: tuple[ChoiceView, ...]
    adjustments: tuple[AdjustmentView, ...]
    flags: tuple[str, ...]
    damage_taken: int
    marks: tuple[str, ...]
    """The notes that fights have left."""
    play: PlayStatus

    @property
    def subtitle(self) -> str:
        holder = self.holder
        marks = {"draft": not holder.finished, "retired": holder.retired, "hidden": holder.hidden}
        marks["NPC"] = holder.npc and not holder.hidden
        return " · ".join([self.summary or self.kind, *(word for word, on in marks.items() if on)])

    @property
    def unshown_damage(self) -> int:
        """The wounds, if no figure of the sheet shows them."""
        return 0 if any(each.left is not None for each in self.values) else self.damage_taken


@dataclass(frozen=True)
class SheetView(Glance):
    play: PlayView
    scores: tuple[Figure, ...]
    sections: tuple[Section, ...]
    groups: tuple[TraitGroup, ...]
    has_plan: bool
    notes: str
    gm_notes: str
    """Empty for a player."""
    choice_cards: tuple[ChoiceView, ...]
    """`choices`, with the first of any that are alike standing for them all."""
    has_shop: bool
    checks: Mapping[str, CheckView]
    """For the scores and values that are rolled, by id."""

    @property
    def rolled(self) -> list[Figure]:
        return [each for each in (*self.scores, *self.values) if each.part.id in self.checks]

    @property
    def read_scores(self) -> list[Figure]:
        return [each for each in self.scores if each.part.id not in self.checks]

    @property
    def read_values(self) -> list[Figure]:
        """Those that are neither rolled, nor shown already as a pool's most."""
        mosts = {each.value for each in self.play.pools if self.play.is_used}
        return [each for each in self.values if each.part.id not in {*self.checks, *mosts}]

    @property
    def tracks(self) -> list[TrackView]:
        return [track for section in self.sections for track in section.tracks]
