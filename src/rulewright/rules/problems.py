"""Faults in a rules file, each tied to the keys that lead to it."""

from dataclasses import dataclass, field

from rulewright.errors import Refused

KeyPath = tuple[str | int, ...]


@dataclass(frozen=True)
class Problem:
    path: KeyPath
    message: str
    causes: tuple[KeyPath, ...] = ()
    """Keys elsewhere that are to blame instead, if a higher layer sets them."""


@dataclass(frozen=True)
class LocatedProblem:
    file: str
    line: int
    message: str
    path: KeyPath = field(default=(), compare=False)
    """The keys that are to blame."""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


class BadRules(Refused):
    def __init__(self, problems: list[LocatedProblem]) -> None:
        super().__init__(*map(str, problems))
        self.problems = problems
