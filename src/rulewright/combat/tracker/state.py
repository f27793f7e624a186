"""Where a fight stands. Combatants and their arms are known by their places in a list.

These records are a stored format: add fields with defaults, and never change one's meaning.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Literal

from rulewright.combat.loop import records
from rulewright.sheet import Posting
from rulewright.sheet.actions.exchange_state import Progress
from rulewright.sheet.checks.results import CheckResult

Status = Literal["standing", "down", "fled", "surrendered", "removed"]
Control = Literal["asked", "tactic", "confused"]
DeedKind = Literal[
    "strike", "use", "guard", "reload", "pick_up", "struggle", "flee", "other", "wait"
]
PlainRoll = Literal[
    "initiative", "attack", "parry", "damage", "grip", "resist", "morale", "stun", "saving"
]
RollKind = PlainRoll | Literal["use"]
RulingKind = Literal["ask", "yield", "save", "resolve"]
ChoiceKind = Literal["turn", "parry?", "toughness"]
UnaskedKind = Literal["next", "begin_use", "effect", "apply", "settle", "settle_one", "end_round"]
StepKind = RollKind | RulingKind | ChoiceKind | UnaskedKind
DeferredKind = Literal["flee", "drop", "lose", "free", "afflict", "hold"]
Weight = Literal["heading", "faint", "plain", "harm", "fall"]
NOBODY = records.NOBODY
_FREEZING: dict[type, Callable[[Any], Hashable]] = {
    list: tuple,
    dict: lambda each: tuple(each.items()),
}


@dataclass(frozen=True)
class Deed:
    """What someone means to do with a turn."""

    kind: DeedKind = "strike"
    move: str = ""
    """For a strike, where the default is the ordinary attack. For a use, the action."""
    target: int = NOBODY
    """Default: whom the tactic picks when the turn comes. For picking up, the weapon's owner."""
    arm: int = NOBODY
    """It is drawn if need be. Default: the main hand."""
    off: int = NOBODY
    """An arm to draw into the off hand."""
    both: bool = False
    """Attack with each hand."""
    thing: str = ""
    """The weapon or object aimed at, or what the other action is."""
    speed: int = 0
    """For flight and other actions."""
    others: tuple[int, ...] = ()
    """The targets after the first."""
    options: tuple[str, ...] = ()
    """Those of the check that is rolled."""


@dataclass
class Stance:
    """All that changes about one combatant."""

    hit_points: int
    status: Status = "standing"
    control: Control = "asked"
    real_dice: bool = False
    hands: list[int] = field(default_factory=list)
    dropped: list[int] = field(default_factory=list)
    lost: list[int] = field(default_factory=list)
    empty: list[int] = field(default_factory=list)
    things: dict[str, int] = field(default_factory=dict)
    """The hit points of objects."""
    conditions: dict[str, int | None] = field(default_factory=dict)
    """Each with the ends of rounds that it has left, or None until it is lifted."""
    holds: int = NOBODY
    threat: int = NOBODY
    """The arm that threatens the one held."""
    habit: Deed | None = None
    """The last declaration that a person made."""
    deed: Deed | None = None
    count: int | None = None
    speed: int = 0
    in_volley: bool = False
    acted: bool = False
    engaged: bool = False
    """Has attacked or been attacked this round."""
    parried: list[int] = field(default_factory=list)
    """An arm for each free parry spent."""
    saved: int = 0
    saved_spent: int = 0
    at_prisoner: bool = False
    """This round's blow was declared on a prisoner of one's own side, knowingly."""
    forbears: bool = False
    """Has let the captive's turn go on this round."""
    revealed: bool = False
    """Players may know the chances against it, though it is the GM's."""
    stopped_by: list[str] = field(default_factory=list)
    """The conditions on its sheet that keep it from acting."""
    is_drained: bool = False
    """One of the other pools that it fights on is empty."""
    since: tuple[Posting, ...] = ()
    """What the fight has changed on its sheet, but for wounds."""
    foe: int = NOBODY
    """Whom it last chose to attack."""
    roll: int | None = None
    """For initiative."""
    lot: int = 0
    disabling: dict[str, str] = field(default_factory=dict)
    """Those of `conditions` that the GM made stop its turns and parries, each with its own name."""

    def lift(self, condition: str) -> None:
        del self.conditions[condition]
        self.disabling.pop(condition, None)

    def copy(self) -> "Stance":
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin.hands, twin.dropped, twin.lost = self.hands[:], self.dropped[:], self.lost[:]
        twin.empty, twin.parried, twin.stopped_by = (
            self.empty[:],
            self.parried[:],
            self.stopped_by[:],
        )
        twin.things, twin.conditions = dict(self.things), dict(self.conditions)
        twin.disabling = dict(self.disabling)
        return twin

    def frozen(self) -> Hashable:
        return tuple(
            [_FREEZING[type(e)](e) if type(e) in _FREEZING else e for e in vars(self).values()]
        )


@dataclass(frozen=True)
class AgendaStep:
    """One thing that is still to happen."""

    do: StepKind
    who: int = NOBODY
    target: int = NOBODY
    arm: int = NOBODY
    move: str = ""
    thing: str = ""
    place: int = 0
    """Which of the move's effects."""
    roll: int = 0
    reach: int = 0
    bonus: int = 0
    guard_arm: int = NOBODY
    crossed: int = 0
    """The part of a parry's `bonus` that comes of crossing two weapons."""
    options: tuple[str, ...] = ()
    action: str = ""
    others: tuple[int, ...] = ()
    """The action's targets that are still to come."""
    progress: Progress = field(default_factory=Progress)
    results: tuple[CheckResult, ...] = ()
    """The rolls that someone may yet pay to change. `thing` is an option that has been chosen."""


@dataclass(frozen=True)
class DeferredStep:
    """What waits for the end of the count, since all on one count act at once."""

    do: DeferredKind
    who: int = NOBODY
    target: int = NOBODY
    arm: int = NOBODY
    thing: str = ""
    """The condition to afflict with. It lasts `roll` rounds or, with none, until it is lifted."""
    roll: int = 0


@dataclass
class State:
    stances: list[Stance] = field(default_factory=list)
    round: int = 1
    volley: bool = False
    agenda: list[AgendaStep] = field(default_factory=list)
    """Empty while the round is being declared."""
    deferred: list[DeferredStep] = field(default_factory=list)
    shaken: dict[str, int] = field(default_factory=dict)
    thrown: dict[str, int] = field(default_factory=dict)
    """How many rolls of each kind this round has had."""
    ended: bool = False
    revealed: bool = False
    """Newcomers are revealed as they join."""
    seed: int = 0
    """Lots follow from it. With none, they fall in the order of the list."""
    outcome: str = ""
    """Once it is over. That stands, whoever is hurt or healed afterwards, until it is reopened."""
    winner: str | None = None
    standing: tuple[int, ...] = ()
    """Who stood when figures that count heads were last worked out."""

    def copy(self) -> "State":
        twin = State(**vars(self))
        twin.stances = [stance.copy() for stance in self.stances]
        twin.agenda, twin.deferred = self.agenda[:], self.deferred[:]
        twin.shaken, twin.thrown = dict(self.shaken), dict(self.thrown)
        return twin


@dataclass(frozen=True)
class FightLine:
    """A line of the log. `working` shows the numbers of `who`.

    What players read is settled when it is written, so no later reveal can change it.
    """

    round: int
    text: str
    working: str = ""
    who: int = NOBODY
    secret: str = ""
    """The end of the working, for the GM alone."""
    public_text: str | None = None
    """What players read, if `text` would give a secret figure away."""
    public_working: str | None = None
    weight: Weight = "plain"


@dataclass(frozen=True)
class SheetNote:
    """Something for a combatant's sheet."""

    who: int
    text: str
