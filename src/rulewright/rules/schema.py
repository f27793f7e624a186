"""The sections of a rules file. Short forms are written out by `shorthand` before they get here."""

from typing import Any, Literal

from pydantic import Field

from rulewright.rules.combat.schema import Combat
from rulewright.rules.effects import Cost, Effect, Gate, Grant, Modifier
from rulewright.rules.examples import Example
from rulewright.rules.parts import (
    Expression,
    HolderPart,
    Label,
    Names,
    OpenPart,
    Part,
    Parts,
    Placed,
    Record,
    key,
    only_when,
)
from rulewright.rules.play_schema import Action, ActionList, Condition, Item, PoolRule, Rest
from rulewright.rules.symbol_dice import DieRule, SymbolRule


class Ruling(Part):
    """A switch that formulas read as `rulings.NAME`."""

    short_key = "on"
    on: bool = key(False, told="nobody", copied=False, headed=False)


class Note(Part):
    """A rule that is only text."""

    short_key = "text"
    currency: str = key(
        "",
        "The currency that it speaks of, and with which it is secret.",
        "Speaks of",
        refers="currencies",
        told="gm",
    )


class Kind(Part):
    """A kind of holder, such as a character or a town. The first is the default."""

    grants: Parts[Grant] = key({}, "Given at creation, after the picks.")
    gates: Parts[Gate] = key({}, "What a whole sheet must meet to be finished, and from then on.")
    outfit: Parts[Grant] = key(
        {}, "Items for sheets that were made before the rules had them.", told="nobody"
    )


class Score(HolderPart):
    default: int = key(10, "Used when a score is left out at creation.", "If none is given")
    roll: str = key("", "The dice that roll it at creation.", sort="dice", told="always")
    least: int = key(1, "The lowest that can be typed at creation.", "Lowest at creation")
    most: int = key(100, "The highest that can be typed at creation.", "At most")
    track: str = key(
        "", "The score is this track's rank, so it is bought.", "Goes by", refers="tracks"
    )
    point_buy: bool = key(
        False,
        "With track: it is typed at creation, and steps from `default` are paid for.",
        hint="With “Goes by”: it is typed at creation, and each step up is paid for.",
    )
    check: str = key("", "The check that it is rolled with.", "Rolled as", refers="checks")


class Limit(Part):
    """A cap on score gains. Its text is the reason given."""

    minimal = {"counts": "whole score", "most": 20}
    counts: Literal["one source", "all gains", "whole score"] = key(told="gm")
    most: Expression = key(label="At most")
    when: Expression | None = only_when()
    exempt: Names = key((), "Kinds of GM's gain that are outside this limit.", told="gm")


class Currency(HolderPart):
    singular: str = key(
        "",
        'The name for exactly one, such as "point". With coins, one for each, the largest first.',
        told="nobody",
    )
    secret: bool = key(False, "Players never see it.", "Hidden from the players")
    stands_in_for: str = key(
        "",
        "During creation, it is spent in place of this.",
        "At creation, spent in place of",
        refers="currencies",
    )
    only_for: Expression | None = key(
        None, "A stand-in pays only for tracks of which this is true.", "Pays only when"
    )
    price: Expression | None = key(
        None,
        "A stand-in's own price for a step, which it pays whole or not.",
        "A step costs",
        told="always",
    )
    leftover: Expression = key(
        "left", "What `left` becomes when creation ends.", "After creation it becomes"
    )
    money: bool = key(
        False, "It can be handed over, and a sheet of any kind can hold it.", "Can be handed over"
    )
    coins: dict[str, int] = key(
        {}, "Each coin's worth in the smallest. They make it money.", form="none"
    )
    sells_for: Expression = key(
        "floor(price / 2)",
        "What a sale of items brings, from their whole `price`.",
        "Things sell for",
        form="rare",
    )

    @property
    def is_money(self) -> bool:
        return self.money or bool(self.coins)

    @property
    def given_singulars(self) -> list[str]:
        return [each.strip() for each in self.singular.split(",") if each.strip()]

    @property
    def coin_singulars(self) -> dict[str, str]:
        """By coin, the largest first. Unless each has been given one, each is its own."""
        coins = sorted(self.coins, key=self.coins.__getitem__, reverse=True)
        given = self.given_singulars
        return dict(zip(coins, given if len(given) == len(coins) else coins, strict=True))

    def suits(self, kind: str) -> bool:
        return self.is_money or kind == self.kind

    @property
    def pays_for_all(self) -> bool:
        """Whether, as a stand-in, it wholly replaces the other currency."""
        return not (self.only_for or self.price)


class Table(OpenPart):
    """Other keys are rows: a cell each, or a table of cells by column."""

    minimal = {"1": 0}
    rows: str = key("", 'The list that names the rows, such as "tracks.class".', told="nobody")
    columns: str = key("", "The list that names the columns.", told="nobody")
    default: Any = key(None, "The cell wherever none is written.", "If none is given", sort="dice")


class Derived(HolderPart):
    """A number worked out from the sheet, under today's rules."""

    short_key = "formula"
    minimal = {"formula": 0}
    formula: Expression = key(label="Worked out as")
    when: Expression | None = only_when("Otherwise it is none.")
    shown: bool = key(True, label="Shown on sheets", told="nobody")
    signed: bool = key(
        False, "Show a plus sign, as on a bonus.", "Shown with a plus sign", told="nobody"
    )
    check: str = key(
        "",
        "For a sheet's value: the check that it is rolled with.",
        "Rolled as",
        refers="checks",
        form="rare",
    )


class Column(Part):
    """A field that each track of a ladder, or each trait of a group, fills in."""

    minimal = {"default": "none"}
    type: Literal["number", "text", "dice", "yes/no"] = "number"
    among: Names = key((), 'Words to choose from, or a list such as "scores".', "One of")
    many: bool = key(False, "It may hold several.", "May hold several")
    default: Any = key(None, "Without one, the field is required.", "If none is given", sort="dice")
    aliases: Names = key((), "Other headings that a spreadsheet may give it.", told="nobody")
    listed: bool = key(False, "Lists show it in brackets after the name, unless 0.", told="nobody")
    shown: bool = key(True, "Descriptions show it.", "Shown on sheets", told="nobody")


class Pick(Record):
    """How many are picked at creation."""

    least: int = key(1, label="At least", ge=1)
    most: int = key(1, label="At most", ge=1)
    optional: bool = key(False, "Picking none at all is fine too.", "Picking none is fine too")
    roll: str = key("", "Dice for a chart, whose traits each give `on`.", form="rare")
    instead_of: Names = key((), "Picks that cannot be combined with this one.", form="rare")


class Step(OpenPart):
    """Other keys are columns, which formulas read as `step.COLUMN`."""

    number: int | None = key(
        None, "Default: its label if numeric, else its place.", form="none", copied=False
    )
    after: Label | None = key(
        None, "Puts a new step after this one, not last.", told="nobody", form="rare", copied=False
    )
    gates: Parts[Gate] = {}
    grants: Parts[Grant] = {}


class Ladder(HolderPart):
    """Ordered steps, and all that the tracks climbed on them have in common."""

    minimal = {"steps": {"Learnt": {"price": 1}}}
    plural: str = key("", "The heading on a sheet.", told="nobody", form="rare")
    steps: Parts[Step] = key({}, ordered=True)
    same_steps_as: str = key(
        "",
        "Another ladder, whose steps this one shares.",
        "Has the steps of",
        refers="ladders",
        form="rare",
    )
    step_name: str = key(
        "", 'Goes before a label: "level" gives "level 7".', told="nobody", form="rare"
    )
    untrained: Step = Field(default_factory=Step, description="The columns below the first step.")
    currency: str = key(
        "",
        "What pays for steps. Without one they are not priced.",
        "Paid in",
        refers="currencies",
        priced=True,
    )
    price: Expression = key(
        "step.price", "The price of one step.", "A step costs", told="always", priced=True
    )
    start: Expression | None = key(
        None, "The rank that each track is given at creation.", "Starts at rank", form="rare"
    )
    for_sale: bool = key(
        True, "If false, steps only come from grants and the GM.", "Can be bought", form="rare"
    )
    banks: bool = key(
        False,
        "Part of a price can be paid ahead.",
        "Can be paid for a little at a time",
        form="rare",
        priced=True,
    )
    after_creation: bool = key(
        False,
        "Nothing is bought until creation ends.",
        "Bought only after creation",
        form="rare",
        priced=True,
    )
    training: str = key(
        "",
        "What the GM must confirm before a purchase.",
        "The GM confirms",
        told="gm",
        form="rare",
        priced=True,
    )
    training_days: int = key(
        0,
        "The days that each step takes, when it is bought after creation.",
        "Days that a step takes",
        form="rare",
        priced=True,
        ge=0,
    )
    open: bool = key(
        False,
        "Players may propose new tracks under existing ones.",
        "Players may propose new ones",
        form="rare",
    )
    pick: Pick | None = key(
        None, "Tracks are picked at creation, at step one.", "Picked at creation"
    )
    check: str = key("", "The check that its tracks roll.", "Rolled as", refers="checks", told="gm")
    fields: Parts[Column] = key(
        {},
        label="Columns of the list",
        noun="column",
        address="fields",
        in_formulas=True,
        told="gm",
    )
    values: Parts[Derived] = key(
        {}, label="Numbers that each has", noun="number", address="values", in_formulas=True
    )
    gates: Parts[Gate] = {}
    grants: Parts[Grant] = key({}, "Given at every step of every track.")
    modifiers: Parts[Modifier] = {}


class Track(OpenPart):
    """Other keys are the ladder's fields."""

    short_key = "text"
    ladder: Placed[str] = ""
    parent: str = key("", label="Comes under", refers="tracks", told="nobody")
    tags: Names = ()
    check: str = key(
        "",
        'Its own check, or "none" if it is never rolled.',
        "Rolled as",
        refers="checks",
        told="gm",
        form="rare",
    )
    price: Expression | None = key(
        None, "Its own price for one step.", "A step costs", told="always", form="rare", priced=True
    )
    start: Expression | None = key(None, "Its own rank at creation.", "Starts at rank", form="rare")
    gates: Parts[Gate] = {}
    grants: Parts[Grant] = key({}, "Given at every step, unless `when` says not.")
    modifiers: Parts[Modifier] = {}


class Group(HolderPart):
    """A family of traits, such as peoples or helmets."""

    plural: str = key("", "The heading on a sheet.", told="nobody", form="rare")
    pick: Pick | None = key(None, label="Picked at creation")
    worn: bool = key(
        False, "Its owner may wear one, and change it at any time.", "Worn, one at a time"
    )
    fields: Parts[Column] = key(
        {},
        label="Columns of the list",
        noun="column",
        address="trait_fields",
        in_formulas=True,
        told="gm",
    )
    grants: Parts[Grant] = {}
    modifiers: Parts[Modifier] = {}


class Trait(OpenPart):
    """Other keys are the group's fields."""

    short_key = "text"
    group: Placed[str] = ""
    on: Label = key(
        "", 'Its place on a chart, such as "2-4".', form="rare", copied=False, headed=False
    )
    grants: Parts[Grant] = {}
    modifiers: Parts[Modifier] = {}


class Outcome(Part):
    short_key = "when"
    when: Expression | None = only_when("The first that is true is the outcome.")
    success: bool = key(False, label="Counts as a success")
    before: str = key(
        "", "Puts a new outcome before this one, not last.", "Tried before", told="nobody"
    )


class Option(Part):
    """A switch that whoever rolls may turn on. The check's formulas read it by its id."""

    short_key = "text"
    when: Expression | None = only_when("It is offered only if this is true.")
    taken: Literal["before", "after", "either"] = key(
        "before",
        "Whether it is taken before the roll, or may change one that is made.",
        words={
            "before": "before the roll",
            "after": "after the roll",
            "either": "before or after the roll",
        },
    )
    rerolls: Literal["", "all", "misses"] = key(
        "",
        "Taken after the roll, it rolls these dice again.",
        "Rolls again",
        words={"": "nothing", "all": "all the dice", "misses": "the dice that missed"},
    )
    costs: Parts[Cost] = {}


class Check(Part):
    roll: Expression = key(
        help="The dice. They may depend on the sheet and `modifier`.",
        hint="Such as 2d6. A pool that counts fives and sixes is (modifier)d6cs>=5.",
        told="always",
    )
    modifiers: Parts[Derived] = key(
        {}, "These add up to `modifier`.", noun="modifier", address="modifiers"
    )
    options: Parts[Option] = key({}, noun="option", address="options", in_formulas=True)
    total: Expression = key(
        "roll + modifier",
        'Default: "roll", if the roll uses `modifier`.',
        "The total is",
        hint="If empty: the roll, plus the modifiers unless they went into the dice.",
        told="always",
    )
    values: Parts[Derived] = key(
        {},
        "Worked out after the total, and shown with the roll.",
        "Results",
        noun="result",
        address="results",
        in_formulas=True,
    )
    target: Expression | None = key(
        None,
        "The default for `target`.",
        "Usual target",
        hint="The total to reach, unless the GM names another.",
    )
    better: Literal["high", "low"] = key(
        "high", "Which totals are good.", "Which is better", told="gm"
    )
    counts: dict[str, tuple[int, ...] | str] = key(
        {},
        "Names for counts of these faces, or of a symbol that is not cancelled.",
        "Faces to count",
        hint="For its outcomes to use. One to a line, such as: ones = 1. Or give a symbol's name.",
        form="rare",
    )
    gates: Parts[Gate] = {}
    outcomes: Parts[Outcome] = key(
        label="Outcomes, the first that fits", noun="outcome", address="outcomes", ordered=True
    )
    contest: Expression | None = key(
        None, "What each side of a contest compares. Default: the total.", "A contest compares"
    )
    ties: Literal["actor", "opponent", "nobody"] = key("nobody", "Who wins a tie.", "A tie goes to")
    effects: Parts[Effect] = key({}, "What a roll does to whoever makes it.")


class Rulebook(Record):
    """A whole rules file, with everything that it extends merged in."""

    name: str
    text: str = ""
    credit: str = key("", "Whose game it is.")
    rulings: Parts[Ruling] = key({}, noun="ruling", in_formulas=True, headed=False)
    notes: Parts[Note] = key({}, "Rules that are only text.", noun="note")
    kinds: Parts[Kind] = key({}, label="At creation", noun="kind of sheet")
    scores: Parts[Score] = key({}, noun="score", in_formulas=True)
    limits: Parts[Limit] = key({}, label="Limits on gains", noun="limit")
    currencies: Parts[Currency] = key({}, noun="currency", in_formulas=True)
    tables: Parts[Table] = key({}, noun="table", in_formulas=True, headed=False)
    values: Parts[Derived] = key({}, label="Worked-out numbers", noun="number", in_formulas=True)
    ladders: Parts[Ladder] = key(
        {}, label="Lists with steps", noun="list with steps", in_formulas=True, headed=False
    )
    tracks: dict[str, Parts[Track]] = key({}, "By ladder.", headed=False)
    groups: Parts[Group] = key(
        {}, label="Lists without steps", noun="list without steps", in_formulas=True, headed=False
    )
    traits: dict[str, Parts[Trait]] = key({}, "By group.", headed=False)
    symbols: Parts[SymbolRule] = key({}, label="Symbols on dice", noun="symbol")
    dice: Parts[DieRule] = key({}, label="Dice with symbols", noun="die", in_formulas=True)
    checks: Parts[Check] = key({}, noun="check", headed=False)
    pools: Parts[PoolRule] = key({}, noun="pool", in_formulas=True)
    items: Parts[Item] = key({}, label="Gear", noun="item")
    conditions: Parts[Condition] = key({}, noun="condition")
    action_lists: Parts[ActionList] = key({}, label="Lists of actions", noun="list of actions")
    actions: Parts[Action] = key({}, label="Spells and actions", noun="action")
    rests: Parts[Rest] = key({}, noun="rest", ordered=True)
    combat: Combat | None = key(None, "Without it, a game has no fights.")
    examples: Parts[Example] = key(
        {}, "Run by `rules check`. Never inherited.", form="none", compared=False
    )
    party: Parts[Example] = key(
        {}, "The sample party. Never inherited.", form="none", compared=False
    )
