"""All that an exchange reads of one sheet. Sheets that agree in it have the same odds."""

from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache

from rulewright.errors import Refused
from rulewright.formula import Fact, Thing, Value, as_list, parse
from rulewright.rules import Action
from rulewright.rules.formula_index import formulas_of
from rulewright.rules.parts import Record
from rulewright.rules.play_schema import Side
from rulewright.rules.tables import TableThing
from rulewright.rules.vocabulary import AFTER_CHECK, DEFENCE
from rulewright.sheet.actions.exchange_plan import formulas_in, plan_for
from rulewright.sheet.actions.repertoire import KnownAction, known_as
from rulewright.sheet.actions.run import bill, shortfalls
from rulewright.sheet.checks.attempts import Attempt
from rulewright.sheet.formula_objects import ScoreThing
from rulewright.sheet.play_objects import SheetThing
from rulewright.sheet.sheet import Local, Sheet


class _Untraceable(Exception):
    """What is read depends on the dice."""


@lru_cache(maxsize=1024)
def inputs_of(sheet: Sheet, key: str, side: Side) -> Hashable:
    action = sheet.rules.actions[key]
    rolled = frozenset((*plan_for(sheet.rules, key).figures, *action.rolls, "saved"))
    rolled |= {DEFENCE} if action.opposed or action.defences else set()
    try:
        return tuple((_as_actor if side == "actor" else _as_target)(sheet, action, rolled))
    except (_Untraceable, Refused):  # A fault may lie in a branch that no roll takes.
        return frozenset(sheet.holdings)


def check_inputs(sheet: Sheet, name: str) -> Hashable:
    """The same for one check, which is rolled by itself."""
    try:
        return tuple(_check(sheet, (name,), {}))
    except (_Untraceable, Refused):
        return frozenset(sheet.holdings)


def _actors_parts(action: Action) -> list[Record]:
    return [
        *(each for each in action.rolls.values() if each.by == "actor"),
        *action.effects.values(),
    ]


def _as_actor(sheet: Sheet, action: Action, rolled: frozenset[str]) -> Iterator[Hashable]:
    local = (known_as(sheet, action) or KnownAction(sheet, action, None)).local
    varying = rolled | {"target"}
    for formula in filter(None, (action.against, action.save_target)):
        yield _values(sheet, formula, local, varying)
    yield from _parts(sheet, _actors_parts(action), local, varying)
    own = (each.check for each in action.rolls.values() if each.by == "actor")
    for names in (action.check, *own):
        yield from _check(sheet, names, local)


def _as_target(sheet: Sheet, action: Action, rolled: frozenset[str]) -> Iterator[Hashable]:
    local = {"target": Fact(SheetThing(sheet.name, sheet))}
    formulas = [action.against, action.save_target, *formulas_in(_actors_parts(action))]
    for formula in filter(None, [*formulas, *(e[1:] for e in action.check if e.startswith("="))]):
        yield _values(sheet, formula, local, frozenset(parse(formula).names() - {"target"}))
    rolls = [each for each in action.rolls.values() if each.by == "target"]
    yield from _parts(sheet, [*rolls, *action.defences.values()], {}, rolled)
    for defence in action.defences.values():
        costs = bill(sheet, defence.costs.values(), {})
        yield tuple(costs), bool(shortfalls(sheet, costs))
    checks = [each.check for each in rolls] + [each.check for each in action.defences.values()]
    for names in (action.opposed, (action.save,) * bool(action.save), *checks):
        yield from _check(sheet, names, {})


def _check(sheet: Sheet, names: tuple[str, ...], local: Local) -> Iterator[Hashable]:
    for name in sheet.named(names, local)[:1]:
        attempt = Attempt(sheet, sheet.rules.rollable(name))
        check = attempt.check
        yield name, attempt.modifier, attempt.target, attempt.dice
        varying = {"target", "modifier", "roll", *AFTER_CHECK, *check.counts, *check.values}
        varying |= check.options.keys()
        # The rest are summed up in the modifier.
        shifting = (e for e in check.modifiers.values() if _names_any(e, varying))
        parts = [check, *shifting, *check.values.values(), *check.outcomes.values()]
        parts += check.effects.values()
        yield from _parts(sheet, parts, attempt.local, frozenset(varying))


def _names_any(part: Record, names: set[str]) -> bool:
    return any(names & parse(formula).names() for formula in formulas_in([part]))


def _parts(
    sheet: Sheet, parts: Iterable[Record], local: Local, varying: frozenset[str]
) -> Iterator[Hashable]:
    for part in parts:
        for key, formula in formulas_of(part):
            is_a_name = isinstance(getattr(part, key), tuple)
            if is_a_name and varying.isdisjoint(parse(formula).names()):
                yield tuple(sheet.named((f"={formula}",), local))
            else:
                yield _values(sheet, formula, local, varying)


def _values(sheet: Sheet, formula: str, local: Local, varying: frozenset[str]) -> Hashable:
    inputs = sheet.inputs(formula, local, varying)
    return tuple(tuple(map(_plain, as_list(value))) for value in inputs)


def _plain(value: Value) -> Hashable:
    if isinstance(value, ScoreThing):
        return value.key, value.number()
    if isinstance(value, TableThing):
        return value.key, value.label
    if isinstance(value, Thing):
        raise _Untraceable
    return value
