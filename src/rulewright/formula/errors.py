"""The refusal of a formula or a roll, with a caret under the fault."""

from rulewright.errors import Refused

_CONTEXT = 50


class FormulaError(Refused):
    """`problem` is one line. `column` counts the text's characters from 1, where it is known."""

    has_place = False
    """Its problem says where in the rules the formula stands."""

    def __init__(self, problem: str, text: str = "", column: int | None = None) -> None:
        self.problem = problem
        self.text = text
        self.column = column
        if column is None or not text.strip():
            super().__init__(problem)
        else:
            super().__init__(f"{problem}\n{_pointed(text, column - 1)}")

    def placed_in(self, place: str) -> "FormulaError":
        error = FormulaError(f"In {place}: {self.problem}", self.text, self.column)
        error.has_place = True
        return error


class UnclearOrder(FormulaError):
    """The text is surely dice, so a cell that holds it must not pass for words."""


def fault(problem: str, text: str, at: int) -> FormulaError:
    """An error at an index of the text."""
    return FormulaError(problem, text, at + 1)


def _pointed(text: str, at: int) -> str:
    start = max(0, at - _CONTEXT)
    stop = at + _CONTEXT
    before = ("..." if start else "") + text[start:at]
    after = text[at:stop] + ("..." if stop < len(text) else "")
    line = "".join(letter if letter.isprintable() else " " for letter in before + after)
    return f"  {line.rstrip()}\n  {' ' * len(before)}^"
