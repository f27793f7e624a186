"""The problems found so far, and what is needed to keep their follow-ons out of the list."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from rulewright.errors import Refused
from rulewright.formula import FormulaError
from rulewright.rules.catalog import Catalog, fold
from rulewright.rules.parts import P
from rulewright.rules.problems import KeyPath, Problem

ENOUGH_PROBLEMS = 100
MOST_NAMED = 6


class NoUseGoingOn(Exception):
    """What has been found is all that is worth reporting."""


class Findings:
    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self._damaged: set[tuple[str, ...]] = set()
        self._lost: set[str] = set()
        self._removed: dict[str, list[KeyPath]] = {}

    def add(self, path: KeyPath, message: str, *causes: KeyPath) -> None:
        self.problems.append(Problem(path, message, causes))
        if len(self.problems) >= ENOUGH_PROBLEMS:
            raise NoUseGoingOn

    def set_aside(self, path: KeyPath, value: object = None) -> None:
        """Notes a key that has been reported, and that the other checks must do without."""
        self.note_damage(path[:-1])
        self._lost.update(map(fold, [str(path[-1]), *_keys_in(value)]))

    def note_damage(self, path: KeyPath) -> None:
        self._damaged.add(_folded(path))

    def is_damaged(self, path: KeyPath) -> bool:
        return _folded(path) in self._damaged

    def is_lost(self, name: str) -> bool:
        return fold(name) in self._lost

    def lacks(self, path: KeyPath, message: str, *causes: KeyPath) -> None:
        """A key that is absent. Beside a faulty key, it is most likely that very key."""
        if not self.is_damaged(path[:-1]):
            self.add(path, message, *causes)

    def note_removal(self, path: KeyPath, names: Iterable[str]) -> None:
        for name in names:
            self._removed.setdefault(fold(name), []).append(path)

    def removals(self, name: str) -> list[KeyPath]:
        return self._removed.get(fold(name), [])

    def unknown(self, path: KeyPath, name: str, message: str, *causes: KeyPath) -> None:
        if not self.is_lost(name):
            self.add(path, message, *self.removals(name), *causes)

    def find(self, catalog: Catalog[P], name: str, path: KeyPath, *causes: KeyPath) -> P | None:
        """The part that a reference means. If there is none, that is reported."""
        part = catalog.match(name)
        if part is None and not self.is_lost(name):
            self.unknown(path, name, catalog.unknown(name), *causes)
        return part

    @contextmanager
    def reporting(self, path: KeyPath, opening: str = "", *causes: KeyPath) -> Iterator[None]:
        try:
            yield
        except Refused as refusal:
            said = refusal.problem if isinstance(refusal, FormulaError) else str(refusal)
            self.add(path, opening + " ".join(said.splitlines()), *causes)


def listed(names: Iterable[object], joint: str = "and") -> str:
    words = [str(name) for name in names]
    if len(words) > MOST_NAMED + 1:
        words[MOST_NAMED:] = [f"{len(words) - MOST_NAMED} more"]
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if words[1:] else "".join(words)


def _folded(path: KeyPath) -> tuple[str, ...]:
    return tuple(fold(str(key)) for key in path)


def _keys_in(value: object) -> Iterator[str]:
    """The names that a value may have been meant to define."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield key
            if isinstance(inner, dict) or key == "tags":
                yield from _keys_in(inner)
    elif isinstance(value, list):
        for item in value:
            yield from _keys_in(item)
    elif isinstance(value, str):
        yield value
