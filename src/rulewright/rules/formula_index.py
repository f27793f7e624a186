"""Lists the formulas of a ruleset, wherever they are written."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from rulewright.rules.effects import Conditional
from rulewright.rules.key_index import keys_of
from rulewright.rules.parts import Part, Record
from rulewright.rules.ruleset import Ruleset
from rulewright.rules.schema import Rulebook

MOST_PLACES = 3


class Written(NamedTuple):
    """One formula. `owner` is the ladder, track or the like that its part belongs to."""

    owner: Part
    part: Record
    key: str
    formula: str

    @property
    def place(self) -> str:
        """As the editor's forms have it."""
        part, names = self.part, [self.owner.name or "Fights"]
        is_unnamed = isinstance(part, Conditional) and part.is_unnamed
        if isinstance(part, Part) and part.name and not is_unnamed:
            names.append(part.name)
        return f"{', '.join(dict.fromkeys(names))} ({keys_of(type(part))[self.key].label})"


def formulas_in(rules: Ruleset) -> Iterator[Written]:
    """All but those of worked examples, which are no part of the game."""
    sections = (name for name, key in keys_of(Rulebook).items() if key.compared)
    for owner in (part for name in sections for part in _parts_under(rules, name)):
        for part in _records_in(owner):
            yield from (Written(owner, part, key, text) for key, text in formulas_of(part))


@lru_cache(maxsize=64)
def places_of(rules: Ruleset, formula: str) -> str:
    """Where the rules have this very text. Empty if they do not."""
    places = list(dict.fromkeys(e.place for e in formulas_in(rules) if e.formula == formula))
    return " or ".join(places[:MOST_PLACES]) + (" or elsewhere" if places[MOST_PLACES:] else "")


def formulas_under(part: Part) -> Iterator[str]:
    """Its own, and those of all that it holds."""
    return (text for record in _records_in(part) for _, text in formulas_of(record))


def _parts_under(rules: Ruleset, name: str) -> Iterable[Part]:
    held = getattr(rules.book, name)
    if isinstance(held, dict):
        return rules.section(name).values()
    return [held] if isinstance(held, Part) else []


def formulas_of(part: Record) -> Iterator[tuple[str, str]]:
    """By key, its own formulas, with those that stand for a name as "=formula"."""
    for name, key in keys_of(type(part)).items():
        value = getattr(part, name)
        if key.sort in ("formula", "condition") and value:
            yield name, value
        elif value and (key.sort == "names" or name == "step"):
            names = value if key.sort == "names" else [value]
            yield from ((name, each[1:]) for each in names if each.startswith("="))


def _records_in(value: object) -> Iterator[Record]:
    if isinstance(value, Record):
        yield value
        value = vars(value)
    if isinstance(value, dict):
        value = tuple(value.values())
    if isinstance(value, tuple):
        for inner in value:
            yield from _records_in(inner)
