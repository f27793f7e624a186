"""Rows of cells, as both a table and a ladder's steps have them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import inf

from rulewright.errors import suggestion
from rulewright.formula import NEVER
from rulewright.rules.catalog import fold
from rulewright.rules.cells import band_of, cell_value
from rulewright.rules.checking.findings import Findings, listed
from rulewright.rules.problems import KeyPath

Cells = Mapping[str, object]
Grid = Mapping[str, Cells]


def check_same_columns(
    findings: Findings, path: KeyPath, grid: Grid, noun: str, keys: Sequence[str] = ()
) -> None:
    """A column that few rows have is a slip there. One that most have is missing from the rest."""
    holders = Counter(fold(column) for row in grid.values() for column in row)
    spellings = {fold(column): column for row in grid.values() for column in row}
    # Rows that were read first set the pattern where there is no majority.
    first = set(map(fold, next(iter(grid.values()), ())))
    usual = {
        key: spellings[key]
        for key, count in holders.items()
        if 2 * count + (key in first) > len(grid)
    }
    for name, row in grid.items():
        for column in row:
            if fold(column) not in usual:
                hint = suggestion(column, [*usual.values(), *keys])
                hint = hint or f" A new one goes in every {noun}."
                message = f"The other {noun}s have no column called {column}.{hint}"
                findings.add((*path, name, column), message, *findings.removals(column), path)
                findings.note_damage((*path, name))
        given = set(map(fold, row))
        if missing := [column for key, column in usual.items() if key not in given]:
            message = f"{name} has no {listed(missing, 'or')}, which the other {noun}s have."
            findings.lacks((*path, name, missing[0]), message, path)


def check_bands(findings: Findings, path: KeyPath, cells: Cells, gaps_allowed: bool) -> None:
    spans = []
    for heading in cells:
        if band := band_of(heading):
            low = -inf if band.low is None else band.low
            high = inf if band.high is None else band.high
            if low > high:
                findings.add(
                    (*path, heading), f"{heading} must run from the low number to the high."
                )
                return
            spans.append((low, high, heading))
    for (_, end, before), (start, _, after) in pairwise(sorted(spans)):
        if start <= end:
            message = f"{before} and {after} overlap. Each number needs exactly one place."
            findings.add((*path, after), message, (*path, before))
        elif start > end + 1 and not gaps_allowed and not findings.is_damaged(path):
            gap = f"{end + 1}" if start == end + 2 else f"{end + 1} to {start - 1}"
            message = f"There is nothing for {gap}, between {before} and {after}."
            findings.add((*path, after), message, (*path, before), path)


def check_cells(findings: Findings, rows: Mapping[KeyPath, Cells]) -> None:
    """Bad dice, and text among numbers. A whole row or column of text is taken as meant."""
    numbers: Counter[str] = Counter()
    texts: dict[str, list[tuple[KeyPath, str]]] = {}
    for row_path, row in rows.items():
        is_all_text = len(row) > 1 and all(map(_is_words, row.values()))
        for column, cell in row.items():
            path = (*row_path, column) if column else row_path
            for item in _leaves(cell):
                with findings.reporting(path, f'{path[-1]} = "{item}" cannot be rolled. '):
                    value = cell_value(item)
                    if isinstance(value, str) and not is_all_text:
                        texts.setdefault(fold(column), []).append((path, value))
                    elif not (value is None or value is NEVER or isinstance(value, str)):
                        numbers[fold(column)] += 1
    for column, strays in texts.items():
        for path, text in strays if numbers[column] >= len(strays) else ():
            findings.add(
                path,
                f'{path[-1]} is the text "{text[:40]}", where the others are not texts. '
                'Write a number without quotes, dice, "none" or "never".',
            )


def _is_words(cell: object) -> bool:
    return isinstance(cell, str) and not any(map(str.isdigit, cell))


def _leaves(cell: object) -> Iterator[object]:
    if isinstance(cell, dict | list):
        for inner in cell.values() if isinstance(cell, dict) else cell:
            yield from _leaves(inner)
    else:
        yield cell
