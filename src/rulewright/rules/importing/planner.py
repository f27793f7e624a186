"""What importing a file would add and update, or every reason why it cannot."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import groupby
from typing import ClassVar, Generic, Literal

from rulewright.errors import Refused, suggestion
from rulewright.rules.catalog import Catalog, fold
from rulewright.rules.edits import Keys, edited
from rulewright.rules.importing.cell_values import (
    Cell,
    tidy,
)
from rulewright.rules.importing.encodings import Encoding
from rulewright.rules.importing.layout import Corrections, ListLayout
from rulewright.rules.importing.outline import SourceItem, outline_items, with_brackets_read
from rulewright.rules.importing.targets import Target, target_called
from rulewright.rules.loader import build
from rulewright.rules.parts import P
from rulewright.rules.problems import BadRules, KeyPath
from rulewright.rules.ruleset import Ruleset

LONGEST_NAME = 80


@dataclass(frozen=True)
class PlannedRow:
    line: int
    name: str
    fate: Literal["added", "updated", "unchanged"]
    cells: dict[str, Cell]
    """What is new or different, by target."""


@dataclass(frozen=True)
class LeftOutRow:
    line: int
    name: str
    reasons: tuple[str, ...] = ()
    """Why it cannot be read. There are none if it was left out by choice."""


@dataclass
class ImportPlan:
    layout: ListLayout
    sheets: list[str]
    made_from: str
    """The hash of the rules that the file was compared with."""
    rules: Ruleset
    """The rules with the import in them. While there are problems, none of it is in."""
    encoding: Encoding | None = None
    """How the bytes were read. A workbook has none."""
    rows: list[PlannedRow] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    names: dict[int, str] = field(default_factory=dict)
    """What each row is called, by line."""
    bad_lines: set[int] = field(default_factory=set)
    skipped: set[int] = field(default_factory=set)
    lacking: list[Target] = field(default_factory=list)
    """What some new row needs and does not give itself."""
    left_out: list[LeftOutRow] = field(default_factory=list)
    armour: str = ""
    """The stat that can be converted from another scale, if a column holds it."""
    armour_question: str = ""
    """Among the problems, while the list's scale of armour is in doubt."""

    @property
    def added(self) -> int:
        return sum(row.fate == "added" for row in self.rows)

    @property
    def updated(self) -> int:
        return sum(row.fate == "updated" for row in self.rows)

    @property
    def unchanged(self) -> int:
        return len(self.rows) - self.added - self.updated


class Planner(ABC, Generic[P]):
    """Reads the rows. A subclass knows what the cells of its own sort of part mean."""

    section: ClassVar[str]

    def __init__(self, plan: ImportPlan, wanted: Corrections, known: Catalog[P]) -> None:
        self.plan, self.known = plan, known
        self.targets = {target.id: target for target in plan.layout.targets}
        fill = ((key, text) for key, text in wanted.fill.items() if text.strip())
        self.fill = {target_called(plan.layout.targets, key).id: text for key, text in fill}
        self.skip, self.skip_bad = wanted.skip, wanted.skip_bad
        self.rules = plan.rules
        self.layout = plan.layout
        self.by_name = {fold(part.name): part for part in known.values()}
        self.seen: dict[str, tuple[int, str, dict[str, Cell]]] = {}
        self.changes: dict[Keys, object] = {}
        self.faults: list[tuple[int, str]] = []

    def run(self) -> None:
        plan = self.plan
        if self.layout.columns and "name" not in self.layout.columns:
            plan.problems.append("No column is headed Name. Say which one holds the names.")
            return
        self._leave_out()
        items = list(self._table_items() if self.layout.columns else self._list_items())
        self.survey(items)
        for item in items:
            try:
                self._take(item)
            except Refused as refusal:
                self.faults += [(item.line, reason) for reason in refusal.reasons]
        for line, name, cells in self.seen.values():
            try:
                self.enter(line, name, cells)
            except Refused as refusal:
                self.faults += [(line, reason) for reason in refusal.reasons]
        plan.bad_lines |= {line for line, _ in self.faults}
        if self.skip_bad:
            self._leave_out_bad()
        else:
            plan.problems += [f"Line {line}: {reason}" for line, reason in sorted(self.faults)]
        plan.problems += filter(None, [self.layout.page.fault])
        if not items and not plan.problems:
            plan.problems.append("There is nothing in it to import.")
        if self.changes and not plan.problems:
            self._build()

    def _leave_out(self) -> None:
        plan, layout = self.plan, self.layout
        if layout.columns:
            place = layout.columns.index("name")
            plan.names = {row.line: row.cell(place).strip() for row in layout.rows}
        else:
            items, _ = outline_items(layout.rows, self.layout.into.ladder)
            plan.names = {item.line: item.cells["name"].strip() for item in items}
        by_name: dict[str, list[int]] = {}
        for line, name in plan.names.items():
            by_name.setdefault(fold(name), []).append(line)
        by_line = {str(line): [line] for line in plan.names}
        for typed in self.skip:
            lines = by_line.get(typed.strip()) or by_name.get(fold(typed))
            if not lines:
                hint = suggestion(typed, plan.names.values())
                raise Refused(f"There is no row {typed[:LONGEST_NAME]} to leave out.{hint}")
            plan.skipped.update(lines)
        for line in sorted(plan.skipped):
            plan.notes.append(f"Line {line} is left out: {plan.names[line] or 'no name'}.")
            plan.left_out.append(LeftOutRow(line, plan.names[line]))

    def _leave_out_bad(self) -> None:
        plan = self.plan
        for line, faults in groupby(sorted(self.faults), key=lambda fault: fault[0]):
            reasons = tuple(reason for _, reason in faults)
            plan.notes.append(f"Line {line} is left out. {' '.join(reasons)}")
            plan.left_out.append(LeftOutRow(line, plan.names[line], reasons))
        if self.faults and not plan.rows:
            plan.problems += [f"Line {line}: {reason}" for line, reason in sorted(self.faults)]

    def _list_items(self) -> list[SourceItem]:
        items, titles = outline_items(self.layout.rows, self.layout.into.ladder, self.plan.skipped)
        titles = [*filter(None, [self.layout.header]), *titles]
        self.plan.notes += [f"Line {line} is taken for a title." for line in titles]
        return items

    def _table_items(self) -> Iterator[SourceItem]:
        layout = self.layout
        for place, heading in enumerate(layout.headings):
            if not layout.columns[place] and any(row.cell(place).strip() for row in layout.rows):
                self.plan.notes.append(f"The column {heading or place + 1} is left out.")
        headings = list(map(fold, layout.headings))
        width = max((place + 1 for place, heading in enumerate(headings) if heading), default=0)
        for row in (each for each in layout.rows if each.line not in self.plan.skipped):
            cells = {key: row.cell(place) for place, key in enumerate(layout.columns) if key}
            is_header = [fold(row.cell(place)) for place in range(len(headings))] == headings
            if is_header or not any(text.strip(" -:=`") for text in cells.values()):
                continue
            # In a text, a stray separator shifts every later cell into the wrong column.
            spills = len(row.cells) > width and not any(layout.columns[width:])
            if spills and width and not layout.page.name:
                hint = "If a cell holds the separator, put it in quotes."
                self.faults.append((row.line, f"It has more cells than there are headings. {hint}"))
                continue
            yield SourceItem(row.line, with_brackets_read(cells, self.layout.into.ladder))

    def _take(self, item: SourceItem) -> None:
        name = tidy(item.cells.get("name", ""))
        if not name:
            raise Refused("It has no name.")
        if len(name) > LONGEST_NAME:
            raise Refused(f"The name is past the limit of {LONGEST_NAME} characters.")
        part = self.existing(name)
        if part and fold(part.name) != fold(name):
            raise Refused(
                f"{part.name} was once called {name}. To update it, call the row {part.name}. "
                f"To add another, use a name that differs, such as “{name} (new)”."
            )
        cells = self.cells(item, name, is_new=part is None)
        key = part.id if part else fold(name)
        line, first, earlier = self.seen.setdefault(key, (item.line, name, cells))
        if line == item.line:
            return
        if earlier == cells:
            self.plan.notes.append(f"Line {item.line} repeats line {line}.")
        elif joined := self.joined(earlier, cells):
            self.seen[key] = (line, first, joined)
        else:
            raise Refused(f"{name} is also on line {line}, with other values.")

    def existing(self, name: str) -> P | None:
        return self.by_name.get(fold(name)) or self.known.match(name)

    def cells(self, item: SourceItem, name: str, is_new: bool) -> dict[str, Cell]:
        """An empty cell says nothing, so it never wipes what a part already has."""
        given = {key: text for key, text in item.cells.items() if key != "name" and text.strip()}
        required = (each for each in self.targets.values() if is_new and each.is_required)
        needed = [each for each in required if each.id not in given]
        self.lacks(needed)
        given = {**self.fill, **given} if is_new else given
        cells, reasons = {}, []
        for key, text in given.items():
            try:
                cells[key] = self.cell(key, text, item)
            except Refused as refusal:
                reasons += [f"{name}: {reason}" for reason in refusal.reasons]
        missing = [each for each in needed if each.id not in given]
        reasons += [f"{name} needs its {each.name}." for each in missing if not each.column]
        for table in dict.fromkeys(each.table for each in missing if each.column):
            columns = ", ".join(each.column for each in missing if each.table == table)
            reasons.append(f"{name} needs its {self.rules.tables[table].name} for {columns}.")
        if reasons:
            raise Refused(*reasons)
        return cells

    def enter(self, line: int, name: str, cells: dict[str, Cell]) -> None:
        if part := self.existing(name):
            new = {key: cell for key, cell in cells.items() if self.differs(part, key, cell)}
            self.update(part, new)
            self.plan.rows.append(
                PlannedRow(line, part.name, "updated" if new else "unchanged", new)
            )
            return
        given = {key: cell for key, cell in cells.items() if not self.is_usual(key, cell)}
        self.add(name, given)
        self.plan.rows.append(PlannedRow(line, name, "added", given))
        if near := self.nearest(name, 0.88):
            self.plan.notes.append(
                f"Line {line}: {name} is added, though {near.name} is very like it."
            )

    def nearest(self, name: str, likeness: float) -> P | None:
        alike = [key for key in self.by_name if key[0] == fold(name)[0]]
        near = get_close_matches(fold(name), alike, n=1, cutoff=likeness)
        return self.by_name[near[0]] if near else None

    def lacks(self, targets: list[Target]) -> None:
        self.plan.lacking += [each for each in targets if each not in self.plan.lacking]

    def survey(self, items: list[SourceItem]) -> None:
        """A look at the whole list, before any row is read."""

    @abstractmethod
    def cell(self, key: str, typed: str, item: SourceItem) -> Cell:
        """What the rules would hold for it."""

    def joined(self, earlier: dict[str, Cell], cells: dict[str, Cell]) -> dict[str, Cell] | None:
        """One row in place of two that have the same name and differ, if they can be joined."""
        return None

    def is_usual(self, key: str, cell: Cell) -> bool:
        return not cell

    def differs(self, part: P, key: str, cell: Cell) -> bool:
        if isinstance(cell, list):
            return set(map(fold, cell)) != set(map(fold, getattr(part, key)))
        return cell != " ".join(getattr(part, key).split())

    def add(self, name: str, cells: dict[str, Cell]) -> None:
        self.changes[self.section, name] = {"name": name, **cells}

    def update(self, part: P, cells: dict[str, Cell]) -> None:
        self.changes |= {(self.section, part.id, key): cell for key, cell in cells.items()}

    def _build(self) -> None:
        try:
            self.plan.rules = build(edited(self.rules.layers, self.changes))
        except BadRules as refusal:
            for problem in refusal.problems:
                row = self._row_at(problem.path)
                place = f"Line {row.line}: " if row else ""
                self.plan.bad_lines.update([row.line] if row else [])
                self.plan.problems.append(place + problem.message)

    def _row_at(self, path: KeyPath) -> PlannedRow | None:
        """The changed row whose part these keys lead through."""
        keys = [fold(str(key)) for key in path[1:]]
        rows = {}
        for row in (each for each in self.plan.rows if each.fate != "unchanged"):
            part = self.existing(row.name)
            rows[fold(part.id if part else row.name)] = row
        return next((rows[key] for key in keys if key in rows), None)
