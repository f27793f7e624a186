"""From the keys that lead to a problem, to the file and line that a person should look at."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from rulewright.caching import cached_property
from rulewright.rules.catalog import fold, spelling
from rulewright.rules.layers import Document, Layer
from rulewright.rules.merge import long_form
from rulewright.rules.problems import KeyPath, LocatedProblem, Problem

MOST_PROBLEMS = 50


def locate(layers: Sequence[Layer], problems: Iterable[Problem]) -> list[LocatedProblem]:
    """In order of file and line, each once, and no more than a person would read."""
    files = [_File(place, layer) for place, layer in enumerate(layers)]
    found: list[tuple[int, LocatedProblem]] = []

    def note(file: _File, path: KeyPath, message: str) -> None:
        found.append((file.place, LocatedProblem(file.layer.name, file.line(path), message, path)))

    knock_ons: dict[tuple[_File, KeyPath, KeyPath], list[tuple[_File, Problem]]] = {}
    for problem in problems:
        file = _holder(files, problem.path)
        if blamed := _culprit(files[file.place + 1 :], problem.causes):
            knock_ons.setdefault((*blamed, problem.path[:2]), []).append((file, problem))
        else:
            note(file, problem.path, problem.message)
    for (file, cause, _), broken in knock_ons.items():
        note(file, cause, _knock_on(file, cause, broken))

    in_order = sorted(dict.fromkeys(found), key=lambda each: (each[0], each[1].line))
    listed = [problem for _, problem in in_order]
    if len(listed) > MOST_PROBLEMS:
        more = (
            f"There are more problems, past the limit of {MOST_PROBLEMS} that are listed at once."
        )
        listed[MOST_PROBLEMS:] = [replace(listed[MOST_PROBLEMS], message=more, path=())]
    return listed


class _File:
    def __init__(self, place: int, layer: Layer) -> None:
        self.place = place
        self.layer = layer

    @cached_property
    def document(self) -> Document:
        return long_form(self.layer.as_written())

    @cached_property
    def _lines(self) -> dict[tuple[str, ...], int]:
        # tree-sitter is only needed once something is wrong.
        from rulewright.rules.toml_lines import lines_of_keys

        exact = lines_of_keys(self.layer.text)
        return {tuple(map(fold, path)): line for path, line in reversed(exact.items())} | exact

    def line(self, path: KeyPath) -> int:
        keys = tuple(map(str, path))
        for depth in range(len(keys), 0, -1):
            for spelt in (keys[:depth], tuple(map(fold, keys[:depth]))):
                if spelt in self._lines:
                    return self._lines[spelt]
        return 1

    def follow(self, path: KeyPath) -> tuple[int, object]:
        """How many of the keys this file has, and what it holds under the last of those."""
        held: object = self.document
        for depth, key in enumerate(map(str, path)):
            if isinstance(held, list):
                held = {str(place): item for place, item in enumerate(held)}
            if not isinstance(held, dict) or (spelt := spelling(held, key)) not in held:
                return depth, held
            held = held[spelt]
        return len(path), held


def _holder(files: list[_File], path: KeyPath) -> _File:
    return max(files, key=lambda file: (file.follow(path)[0], file.place))


def _culprit(above: list[_File], causes: Sequence[KeyPath]) -> tuple[_File, KeyPath] | None:
    for file in reversed(above):
        for cause in causes:
            if not file.layer.bundled and file.follow(cause)[0] == len(cause):
                return file, cause
    return None


def _knock_on(culprit: _File, cause: KeyPath, broken: list[tuple[_File, Problem]]) -> str:
    file, first = broken[0]
    keys = first.path[: min(3, file.follow(first.path)[0])]
    where = f"{'.'.join(map(str, keys))} ({file.layer.name}, line {file.line(first.path)})"
    if others := len({problem.path[:3] for _, problem in broken}) - 1:
        where += f" and {others} more"
    change = culprit.follow(cause)[1]
    if isinstance(change, dict) and change.get("remove") is True:
        return f"{cause[-1]} is removed here, but is still needed by {where}."
    return f"{first.message} This follows from the change here, and concerns {where}."
