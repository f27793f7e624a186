"""What a formula that is being typed comes to, on a sample character."""

from contextlib import suppress
from dataclasses import dataclass

from rulewright import dice
from rulewright.analysis.sample_characters import with_step
from rulewright.errors import Refused
from rulewright.formula import Fact, FormulaError, Thing, Value, as_number, parse, show, truth
from rulewright.formula.work_limit import bounded
from rulewright.rulebook.editor.formula_names import FormulaNames
from rulewright.rulebook.editor.outcomes import chance_of
from rulewright.rulebook.editor.samples import richest_attempt, sample_sheet, typical_way
from rulewright.rules import Action, Rest, Track
from rulewright.rules.checking import shapes
from rulewright.sheet import Sheet
from rulewright.sheet.actions.check_figures import CheckThing, figures_for
from rulewright.sheet.actions.exchange_plan import figure_key
from rulewright.sheet.actions.repertoire import KnownAction
from rulewright.sheet.checks.attempts import Attempt
from rulewright.sheet.play_objects import ActionThing, SheetThing, about_item
from rulewright.sheet.wording import listed

CONDITIONS = ("when", "only_if", "known", "stops", "only_for")
MOST_INPUTS = 6
# Names that only play can give a value to.
SUPPOSED: dict[str, Value] = {
    "days": 1,
    "level": 1,
    "left": 1,
    "price": 10,
    "primary": 0,
    "modifier": 0,
    "npc": False,
    "saved": False,
}


@dataclass(frozen=True)
class FormulaReading:
    result: str = ""
    given: str = ""
    """Whose it is, and the values that went in."""
    problem: str = ""


def reading(names: FormulaNames, typed: str, character: Sheet | None = None) -> FormulaReading:
    """Without a character, or if the formula is about another kind of sheet, one is made up."""
    if not typed.strip():
        return FormulaReading()
    formula = names.written(typed)
    try:
        if problems := names.scope.problems(formula):
            return FormulaReading(problem=problems[0])
        if names.own in parse(formula).names():
            return FormulaReading(
                problem=f"{names.shown(names.own)} cannot be worked out from itself."
            )
        return _Trial(names, character).read(formula)
    except FormulaError as error:
        return FormulaReading(problem=error.problem)
    except Refused as refusal:
        return FormulaReading(problem=refusal.reasons[0])


class _Trial:
    def __init__(self, names: FormulaNames, character: Sheet | None) -> None:
        self.names, self.rules, self.path = names, names.rules, names.path
        kind = self._kind()
        is_suited = character is not None and character.kind == kind
        self.sheet = character if character and is_suited else sample_sheet(self.rules, kind)
        self.local = {name: Fact(SUPPOSED.get(name)) for name in names.scope.local}
        self.attempt: Attempt | None = None
        self.subject = ""
        # The formula may be the mend for whatever fails here.
        with suppress(Refused):
            self._suppose()

    @bounded
    def read(self, formula: str) -> FormulaReading:
        who = self.sheet.name + (f", in {self.subject}" if self.subject else "")
        if self.path[2:3] == ("outcomes",):
            if self.attempt is None:
                return FormulaReading("unknown", "This check cannot be rolled yet")
            chance, takers = chance_of(self.attempt, self.path[3], formula)
            if takers and not chance:
                first = listed([f"“{each}”" for each in takers])
                return FormulaReading(
                    problem=f"Here it never happens: its rolls all go to {first} first."
                )
            return FormulaReading(f"{dice.percent(chance)} of rolls", who)
        value = self.sheet.evaluate(formula, self.local)
        # A condition's own `when` may be its level.
        is_test = self.path[-1] in CONDITIONS and self.path[::2] != ("conditions", "when")
        result = _told(truth(value) if is_test else value)
        inputs = self._inputs(formula)[:MOST_INPUTS]
        return FormulaReading(result, f"{who}: {', '.join(inputs)}" if inputs else who)

    def _inputs(self, formula: str) -> list[str]:
        found = []
        for name in dict.fromkeys(".".join(use.path) for use in parse(formula).uses()):
            with suppress(Refused):
                value = self.sheet.evaluate(name, self.local)
                if not isinstance(value, Thing | tuple) or _number(value) is not None:
                    found.append(f"{self.names.shown(name)} {_told(value, briefly=True)}")
        return found

    def _kind(self) -> str:
        section, key = self.path[:2]
        family = {"tracks": "ladders", "traits": "groups"}.get(section, section)
        if section in ("combat", "kinds"):
            return key if section == "kinds" else self.rules.default_kind.id
        owner = self.rules.section(family).match(key)
        return getattr(owner, "kind", "") or self.rules.default_kind.id

    def _suppose(self) -> None:
        rules, (section, key) = self.rules, self.path[:2]
        if section == "checks":
            self._roll(richest_attempt(self.sheet, rules.checks[key]))
            return
        shape = self.names.scope.local.get("track")
        if isinstance(shape, shapes.TrackShape) and section != "actions":
            self._on_track([each for ladder in shape.ladders for each in rules.tracks_on(ladder)])
        if section in ("traits", "groups"):
            traits = rules.traits_in(rules.groups.need(key))
            own = [each for each in traits if (each.id,) == self.path[2:3]]
            for trait in (own or traits)[:1]:
                self.local |= self.sheet.about_trait(trait)
        elif section == "items":
            self.local["item"] = about_item(self.sheet, rules.items[key])
        elif section == "action_lists":
            listing = rules.action_lists[key]
            self.local["action"] = Fact(ActionThing(Action(level=1)))
            for action in [each for each in rules.actions.values() if key in each.lists][:1]:
                self.local |= KnownAction(self.sheet, action, listing).local
                self.subject = action.name
        elif section == "actions":
            self._in_action(rules.actions[key])
        elif section == "rests":
            self._shared_rolls(rules.rests[key])

    def _on_track(self, tracks: list[Track]) -> None:
        held = [each for each in tracks if self.sheet.step(each)]
        own = [e for e in tracks if self.path[0] == "tracks" and e.id == self.path[2]]
        for track in (own or held or tracks)[:1]:
            steps = self.rules.steps_of(track)
            step = steps.get(self.path[3]) if self.path[2:3] == ("steps",) else None
            step = step or self.sheet.step(track) or next(iter(steps.values()), None)
            self.sheet = with_step(self.sheet, track, step)
            self.local |= self.sheet.about(track)
            self.subject = f"{track.name} at {step.name}" if step else track.name

    def _roll(self, attempt: Attempt | None) -> None:
        if attempt:
            self.attempt, self.subject = attempt, attempt.part.name
            self.local |= attempt.local
            way = typical_way(attempt)
            self.local |= {key: Fact(each) for key, each in figures_for(attempt, way).items()}

    def _in_action(self, action: Action) -> None:
        sheet, lists = self.sheet, self.rules.action_lists.in_order(action.lists)
        known = KnownAction(sheet, action, next(iter(lists), None))
        aimed = {**known.local, "target": Fact(SheetThing(sheet.name, sheet))}
        self.local |= aimed
        figures = {}
        if known.check:
            against = sheet.whole(action.against, aimed) if action.against else None
            attempt = Attempt(sheet, known.check, 0, against)
            figures = figures_for(attempt, typical_way(attempt))
            if action.opposed:
                figures["margin"] = 2
        for name, shape in self.names.scope.local.items():
            if name in figures:
                self.local[name] = Fact(figures[name])
            elif name != "action" and isinstance(shape, shapes.Attributes):
                keyed = {figure_key(name, key): each for key, each in figures.items()}
                self.local[name] = Fact(CheckThing(name, keyed))
        self._shared_rolls(action)

    def _shared_rolls(self, owner: Action | Rest) -> None:
        for roll in owner.rolls.values():
            if roll.id in self.local and not getattr(roll, "check", ()):
                value = self.sheet.evaluate(roll.formula, self.local)
                if isinstance(value, dice.Dice):
                    value = round(dice.odds(value).mean)
                self.local[roll.id] = Fact(value)


def _number(value: Value) -> Value:
    with suppress(Refused):
        return as_number(value)
    return None


def _told(value: Value, briefly: bool = False) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dice.Dice) and not briefly:
        # Dice whose odds are past a limit can still be rolled.
        with suppress(Refused):
            return f"{value}, {float(dice.odds(value).mean):,.4g} on average"
    number = _number(value) if isinstance(value, Thing) else None
    return show(value if number is None else number)
