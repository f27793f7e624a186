"""The [combat] section of a rules file. See docs/combat-rules.md."""

from typing import Literal, Self

from pydantic import Field, model_validator

from rulewright.rules.parts import Expression, Label, Names, Part, Parts, Record, key, only_when

Meaning = Literal[
    "weapon",
    "offhand",
    "spare",
    "step",
    "tracks",
    "level",
    "morale",
    "to_hit",
    "damage",
    "speed",
    "attacks",
]
Doing = Literal[
    "damage", "break", "take", "contest", "hold", "threaten", "drop",
    "condition", "knockout", "morale", "note", "echo", "action",
]  # fmt: skip

# Names that only some of the section's formulas have.
ON_COMBATANT = ("level", "npc")
ON_WEAPON = ("modifier",)
IN_OFF_HAND = ("primary",)
IN_REST = ("days",)


class HitDice(Record):
    """What a monster's hit dice stand for."""

    minimal = {"die": 8, "half": 4}
    die: int = key(help="The sides of each die.", label="Sides of a die", hint="", ge=2)
    half: int = key(help="The sides of half a die.", label="Sides of half a die", hint="", ge=2)
    gives: dict[str, Expression] = key(
        {},
        "Other keys, each with a formula in which `dice` is the number of whole dice.",
        "They also give",
        hint="Other figures of a foe, one to a line, such as: Level = dice + 1",
    )


class StatKey(Part):
    """A key of a stat block. Every score is one too."""

    sets: str = key("", "The value, track, pool or item of the sheet that it gives.", "It gives")
    means: Meaning | None = key(
        None,
        "Or else, its part in a fight.",
        "It gives",
        words={
            "weapon": "the weapon in hand",
            "damage": "the damage of its own claws or teeth",
            "attacks": "its attacks in a round",
            "morale": "its morale",
            "level": "its level",
            "offhand": "the weapon in its other hand",
            "spare": "other weapons that it carries",
            "step": "its step in its weapons",
            "tracks": "other things that it has learnt",
            "to_hit": "its bonus to hit, in place of the weapon's",
            "speed": "its speed, in place of the weapon's",
        },
    )
    hit_dice: HitDice | None = key(None, "Or else, it gives hit points and other keys.")
    unarmoured: int | None = key(
        None, "For armour: the figure of someone who wears none.", form="rare"
    )
    default: Label | None = key(None, "Used when a block leaves it out.", "If none is given")
    required: bool = key(False, label="Every foe must have it")
    aliases: Names = key((), "Other words that a block may use for it.", told="nobody")

    @model_validator(mode="after")
    def _has_one_use(self) -> Self:
        if sum(map(bool, (self.sets, self.means, self.hit_dice))) != 1:
            raise ValueError("a stat needs exactly one of sets, means and hit_dice")
        if self.hit_dice and (self.required or self.default is not None):
            raise ValueError("hit dice can have no default, and cannot be required")
        return self


class Handling(Part):
    """A weapon's figures. Formulas can use `track`, `step` and its check's `modifier`."""

    damage: Expression | None = None
    to_hit: Expression | None = None
    speed: Expression | None = key(None, "Added to initiative.")
    parry: Expression | None = key(None, "Added to parry rolls.")
    free_parries: Expression | None = key(None, "How many a round.")


class Weapon(Handling):
    track: str = key("", "The skill that it is used with.", "Goes by", refers="tracks")
    tags: Names = key((), "The properties that it has.")


class Knockout(Record):
    minimal = {"save": "0", "rounds": "1d6"}
    save: Expression = key(help="The modifier to the victim's save, or none.")
    versus: str = key("", "What the save is against.", "The save is against", hint="")
    condition: str = key(
        help="What a failed save brings.", label="Failing it brings", offers="fight conditions"
    )
    rounds: str = key(help="The dice for how long.")


class Property(Part):
    """What a tag does for the weapons that have it."""

    when: Expression | None = only_when("A condition on the wielder.")
    missile: bool = key(False, "Not parried, and no melee damage bonus.", told="gm")
    reloads: bool = key(False, "Each shot needs an action to reload.", told="gm")
    ammunition: str = key("", "An item that each shot uses up.", "Uses up", refers="items")
    natural: bool = key(False, "Never drawn, dropped or parried with.", told="gm")
    to_hit: Expression = "0"
    against: Expression | None = key(
        None, "The targets of to_hit.", hint="Whom that bonus counts against."
    )
    knockout: Knockout | None = None
    action: str = key(
        "", "A blow that deals its damage then does this too.", "A wound brings", refers="actions"
    )


class Consequence(Record):
    """One thing that a blow does."""

    minimal = {"do": "damage"}
    do: Doing = key(
        label="The blow",
        words={
            "damage": "deals damage",
            "break": "damages an object",
            "take": "takes something",
            "contest": "must win a contest to go on",
            "hold": "holds the target",
            "threaten": "threatens the one held",
            "drop": "knocks a weapon down",
            "condition": "gives a condition",
            "knockout": "brings the weapon's knockout",
            "morale": "tests the target's morale",
            "note": "writes a note on both sheets",
            "echo": "tests and notes as another move does",
            "action": "does an action",
        },
    )
    amount: int | None = key(
        None,
        "Fixed damage, an object's usual hit points, or rounds.",
        ge=0,
        goes_with=("damage", "break", "condition"),
    )
    times: int = key(1, "Multiplies damage.", ge=1, goes_with=("damage", "break"))
    against: Expression | None = key(None, "Only on such a target.", form="rare")
    ask: str = key("", "A question that the GM must first answer with yes.", form="rare")
    text: str = key(
        "",
        "A note, or the log's words. It may hold {attacker}, {target} and {weapon}.",
        goes_with=("note", "threaten"),
    )
    thing: str = key("", "What is taken, if nothing was named.", goes_with=("take", "hold"))
    action: str = key(
        "", "The action that is done to the target.", refers="actions", goes_with=("action",)
    )
    condition: str = key("", offers="fight conditions", goes_with=("condition",))
    move: str = key(
        "", "The move whose morale tests and notes are echoed.", offers="moves", goes_with=("echo",)
    )

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        keys = {"note": "text", "condition": "condition", "echo": "move", "action": "action"}
        needed = keys.get(self.do)
        if needed and not getattr(self, needed):
            raise ValueError(f"{self.do} needs the key {needed}")
        return self


class Manoeuvre(Part):
    """A kind of blow. The first is the ordinary attack."""

    short_key = "action"
    action: str = key(
        "", "It is this action, with that action's rolls and effects.", "It is", refers="actions"
    )
    to_hit: Expression = "0"
    initiative: Expression = "0"
    needs: Literal["nothing", "hold", "threat", "weapon"] = key(
        "nothing", "A hold or a threat on the target, or a weapon in its hand.", told="gm"
    )
    uses: Literal["any", "melee", "weapon", "body"] = key(
        "any", "Any arm, no missile, no bare hands, or nothing from a weapon.", told="gm"
    )
    automatic: Expression = key("false", "It hits without a roll.", sort="condition")
    any_time: bool = key(False, "It may be made out of turn.")
    extra_parry: bool = key(False, "The targeted weapon parries it, at no cost.")
    effects: tuple[Consequence, ...] = key((Consequence(do="damage"),), noun="effect")

    @model_validator(mode="after")
    def _has_what_it_needs(self) -> Self:
        takes_weapon = self.extra_parry or any(each.do == "drop" for each in self.effects)
        if takes_weapon and self.needs != "weapon":
            raise ValueError('drop and extra_parry go with needs = "weapon"')
        rolled = self.model_fields_set & {"to_hit", "automatic", "extra_parry", "effects"}
        if self.action and rolled:
            raise ValueError(f"a move that is an action takes {min(rolled)} from that action")
        if self.any_time and self.needs != "threat":
            raise ValueError('any_time goes with needs = "threat"')
        return self


class Tactic(Part):
    """How a combatant differs from the default when nobody chooses for it."""

    moves: Names = key((), "It makes the first of these moves or actions that it can.")
    target: Literal["spread", "first", "weakest"] = key(
        "spread",
        "Whom it attacks.",
        "Usual target",
        words={
            "spread": "one foe until that foe is out, and then one with the fewest attackers",
            "first": "the first foe standing",
            "weakest": "the foe with the fewest hit points",
        },
    )
    casts: bool = key(True, "It heals friends in need, and casts what harms more than a blow.")
    both_hands: bool = key(False, "With two weapons, whatever the penalty.")
    crosses: bool = key(False, "Crosses two weapons to parry, when it can.")
    shields: bool = key(False, "Saves its attacks to parry, while first in line of several.")


class FightCondition(Part):
    initiative: int = 0
    to_hit: int = 0
    defence: int = key(0, "How much harder it is to hit. Minus is easier.", told="gm")
    acts: bool = True
    parries: bool = True
    out: bool = key(False, "While it lasts, one does not count as standing.")


class Hands(Part):
    primary: Expression = key(
        "0", "To hit, when attacking with both hands.", "To hit with two weapons"
    )
    off: Expression = key("0", "The same for the off hand.", "To hit with the off hand")
    draw: Expression = key(
        "0", "Added to initiative on drawing a weapon.", "Initiative for drawing"
    )
    single: Expression = key(
        "0", "Better defence with one weapon in hand.", "Defence with one weapon"
    )


class Parrying(Part):
    crossed: int | None = key(
        None, "The bonus for crossing two weapons.", "Bonus for crossed weapons"
    )
    crossed_name: str = key("Parry with both weapons", "What that is called.", told="nobody")
    best_roll_parries: Expression = key(
        "false", "The roll that always hits also parries every blow.", sort="condition"
    )


class Grappling(Part):
    minimal = {"roll": "d20"}
    roll: str = key(sort="dice", told="always")
    bonus: Expression = "0"
    one_handed: int = key(0, "Added for a holder with a weapon in hand.")
    free_hand: bool = key(False, "A hold takes a hand, which must be free.", "Needs a free hand")


class Morale(Part):
    minimal = {"roll": "2d6"}
    roll: str = key(help="A total above the morale score fails.", sort="dice", told="always")
    first_loss: bool = key(True, "Test after a side's first loss.", "Tested after the first loss")
    percent_left: int = key(
        50, "Test when a side falls to this.", "Tested at this percentage left", ge=0
    )


class Spoils(Part):
    currency: str = key(label="Paid in", refers="currencies")
    amount: Expression = key(help="What one beaten foe is worth.")


class Foe(Part):
    short_key = "line"
    minimal = {"line": ""}
    line: str = key(help="A one-line stat block, without the name.", label="Stat block")


class Combat(Part):
    roll: str = key(
        "", "The dice of a parry, and of a move that is no action.", sort="dice", told="always"
    )
    always_hits: int | None = key(None, "Only the same roll parries it.", "Always hits on")
    always_misses: int | None = key(None, label="Always misses on")
    better: Literal["high", "low"] = key(
        "high", "Which defence is good.", "Which is better", told="gm"
    )
    defence_name: str = key("defence", "What the log calls a defence.", told="nobody")
    defence: Expression | None = key(None, "What `roll` must reach.", told="gm")
    baseline: Expression = key("0", "The total that hits defence 0.", told="gm")
    hit_points: Expression | None = key(None, "Needed if no pool takes harm.", told="gm")
    pools: Names = key(
        (), "Other pools that put one out when they are empty.", "Also beaten in", refers="pools"
    )
    to_hit: Expression = key("0", "Added to every attack and parry.")
    melee_bonus: Expression = key("0", told="gm")
    least_damage: int = key(0, ge=0)
    level: Expression = key("1", told="gm")
    initiative_roll: str = key(
        "", "Without it, the order is fixed.", "Dice for initiative", sort="dice"
    )
    order: Literal["round", "once", "sides"] = key(
        "round",
        "Who rolls initiative, and when.",
        "Initiative is rolled",
        words={
            "round": "by everyone, each round",
            "once": "by everyone, once for the fight",
            "sides": "by each side, each round",
        },
    )
    initiative: Expression = key("0", hint="Added to those dice.")
    first: Literal["low", "high"] = key("low", "Which count acts first.", "Which count acts first")
    faster_wins_ties: Expression = key("false", "The faster weapon wins a tie.", sort="condition")
    tie_break: Expression | None = key(None, "The higher wins a tie.", "A tie goes to the higher")
    simultaneous: bool = key(
        True, "Those who still tie act at once. Otherwise they draw lots.", "Ties act at once"
    )
    volley: bool = key(False, "In round one, missiles go before the rest.")
    rounds: int = key(100, "After so many, a fight is a draw.", "Rounds until a draw", ge=1)
    rest: Expression = key("0", "The hit points healed in `days`.", "Rest heals")
    surprise: str = key(
        "", "The condition that the surprised have.", told="gm", offers="fight conditions"
    )
    save: str = key(
        "", "What is rolled against a knockout. Without it, the GM is asked.", offers="rolls"
    )
    ladder: str = key("", "Every track of this ladder is a weapon.", form="none")
    unarmed: str = key("", "The weapon of empty hands.", told="gm")
    handling: Handling = Field(
        default_factory=Handling, description="The figures of every weapon that has a track."
    )
    weapons: Parts[Weapon] = key({}, label="Arms", noun="weapon")
    properties: Parts[Property] = key({}, label="Weapon properties", noun="property")
    hands: Hands | None = key(None, "Without it, one weapon at a time.")
    parry: Parrying | None = key(None, "Without it, nobody parries.")
    grapple: Grappling | None = None
    morale: Morale | None = None
    award: Spoils | None = None
    moves: Parts[Manoeuvre] = key({}, label="Manoeuvres", noun="manoeuvre")
    tactics: Parts[Tactic] = key({}, label="Named tactics", noun="tactic", told="gm")
    conditions: Parts[FightCondition] = key({}, noun="condition")
    stats: Parts[StatKey] = key({}, label="What a foe can be given", noun="figure", told="gm")
    foes: Parts[Foe] = key({}, noun="foe", told="gm")
