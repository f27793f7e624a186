"""One question on a form of the editor."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from rulewright.rules import Part

Options = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Blank:
    key: str
    label: str
    value: tuple[str, ...]
    sort: Literal["text", "prose", "lines", "formula", "tick", "one", "many"] = "text"
    options: Options = ()
    """The value and the name of each."""
    hint: str = ""
    is_rare: bool = False
    under: str = ""
    """The tick without which it is not asked."""
    goes_with: tuple[str, ...] = ()
    """It is asked only while the first blank under that tick is one of these."""


def named(parts: Iterable[Part]) -> Options:
    return tuple((part.id, part.name) for part in parts)


def tick(key: str, words: str, value: bool) -> Blank:
    return Blank(key, words, ("yes",) if value else (), "tick")
