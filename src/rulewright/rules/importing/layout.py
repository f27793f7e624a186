"""Guesses which sheet, heading row, ladder and columns a file means."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from rulewright.errors import Refused, suggestion
from rulewright.rules.catalog import fold
from rulewright.rules.importing.outline import BULLET
from rulewright.rules.importing.pages import Page, Row
from rulewright.rules.importing.typed import read_field
from rulewright.rules.ruleset import Ruleset
from rulewright.rules.schema import Column, Ladder

ROWS_SEARCHED = 20
SHORTEST_HEADING = 3
USUAL_HEADINGS = {
    "name": ("Name", "Title"),
    "text": ("Description", "Text", "Notes", "Note", "Details", "Summary"),
    "parent": ("Parent", "Under", "Specialisation of", "Specialization of"),
    "tags": ("Tags", "Tag", "Keywords"),
}


@dataclass(frozen=True)
class Corrections:
    """The caller's word against any of the guesses."""

    sheet: str = ""
    header: int | None = None
    """The line of the headings, or 0 if there are none."""
    ladder: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)
    """From a heading, or a column's number, to a target. An empty target leaves the column out."""


@dataclass(frozen=True)
class Target:
    """Something that a column can hold."""

    id: str
    name: str
    headings: tuple[str, ...]


@dataclass(frozen=True)
class Layout:
    page: Page
    ladder: Ladder
    targets: tuple[Target, ...]
    header: int
    headings: tuple[str, ...]
    columns: tuple[str, ...]
    """The id of each column's target, or nothing. A plain list has no columns."""

    @property
    def rows(self) -> list[Row]:
        return [row for row in self.page.rows if row.line > self.header]


def targets_of(ladder: Ladder) -> tuple[Target, ...]:
    """The ladder's own fields come before the usual headings, which they may share."""
    fields = [Target(f.id, f.name, (f.id, f.name, *f.aliases)) for f in ladder.fields.values()]
    nouns = (ladder.name, ladder.plural, f"{ladder.name} name")
    usual = [Target(key, words[0], words) for key, words in USUAL_HEADINGS.items()]
    return (Target("name", "Name", (*usual[0].headings, *nouns)), *fields, *usual[1:])


def guess(rules: Ruleset, pages: Sequence[Page], lines: Page | None, wanted: Corrections) -> Layout:
    """A text comes as `lines`, and as one page for each delimiter."""
    ladders = [rules.ladders.find(wanted.ladder)] if wanted.ladder else _likeliest_first(rules)
    pages = _chosen_pages(pages, wanted.sheet if lines is None else "")
    if not ladders:
        raise Refused("These rules have no ladder to import into.")
    tried = [_headed(page, ladder, wanted.header) for ladder in ladders for page in pages]
    best = max(tried, key=_fit)
    if len(_known(best)) < 2:
        page = max(pages, key=lambda each: sum(map(_has_several_cells, each.rows)))
        if not wanted.columns and _is_plain_list(lines or page, page):
            return _listed(lines or page, best.ladder, wanted.header)
        best = _headed(page, best.ladder, wanted.header)
        if not best.header:
            best = _by_content(rules, best)
    return _corrected(best, wanted.columns)


def _likeliest_first(rules: Ruleset) -> list[Ladder]:
    def likelihood(ladder: Ladder) -> tuple[bool, bool, int]:
        return ladder.open, bool(ladder.check), len(rules.tracks_on(ladder))

    return sorted(rules.ladders.values(), key=likelihood, reverse=True)


def _chosen_pages(pages: Sequence[Page], sheet: str) -> list[Page]:
    named = [page for page in pages if not sheet or fold(page.name) == fold(sheet)]
    if sheet and not named:
        names = ", ".join(page.name for page in pages)
        raise Refused(f"There is no sheet called {sheet}. Choose from: {names}.")
    if not any(page.rows or page.fault for page in named):
        raise Refused("There is nothing in it to import.")
    return [page for page in named if page.rows or page.fault]


def _known(layout: Layout) -> list[str]:
    return list(filter(None, layout.columns))


def _fit(layout: Layout) -> tuple[int, bool]:
    nouns = (_plain(layout.ladder.name), _plain(layout.ladder.plural))
    is_named = any(_plain(text) in nouns for text in (layout.page.name, *layout.headings[:1]))
    return len(_known(layout)), is_named


def _has_several_cells(row: Row) -> bool:
    return sum(bool(cell.strip()) for cell in row.cells) > 1


def _is_plain_list(lines: Page, cut: Page) -> bool:
    bullets = sum(bool(BULLET.match(row.cell(0).strip())) for row in lines.rows)
    described = sum(bool(re.search(r"\w(: | [-–—] )\w", row.cell(0))) for row in cut.rows)
    is_text = lines is not cut
    if is_text and 2 * max(bullets, described) >= len(lines.rows):
        return True
    return 2 * sum(map(_has_several_cells, cut.rows)) <= len(cut.rows)


def _listed(page: Page, ladder: Ladder, header: int | None) -> Layout:
    targets = targets_of(ladder)
    if header is None:
        first = page.rows[0]
        is_heading = _plain("".join(first.cells)) in map(_plain, targets[0].headings)
        header = first.line if is_heading else 0
    return Layout(page, ladder, targets, header, (), ())


def _plain(heading: str) -> str:
    """Without a unit in brackets, punctuation or spaces."""
    return re.sub(r"\(.*\)|\[.*\]|[\W_]", "", fold(heading[:100]))


def _headed(page: Page, ladder: Ladder, header: int | None) -> Layout:
    targets = targets_of(ladder)
    best = Layout(page, ladder, targets, 0, ("",) * page.width, ("",) * page.width)
    rows = page.rows[:ROWS_SEARCHED] if header is None else page.rows
    for row in rows:
        if header not in (None, row.line):
            continue
        headings = tuple(row.cell(place).strip() for place in range(page.width))
        layout = Layout(page, ladder, targets, row.line, headings, _matched(headings, targets))
        is_likely = len(_known(layout)) > 1 or (
            "name" in layout.columns and _has_several_cells(row)
        )
        if header is not None or (is_likely and len(_known(layout)) > len(_known(best))):
            best = layout
    return best


def _matched(headings: Sequence[str], targets: Sequence[Target]) -> tuple[str, ...]:
    """Whole headings are matched first, and then those that are cut short or made plural."""
    found, plain = [""] * len(headings), list(map(_plain, headings))
    for exact in (True, False):
        for target in targets:
            for known in map(_plain, target.headings):
                for place, heading in enumerate(plain):
                    is_short = len(heading) >= SHORTEST_HEADING and known.startswith(heading)
                    fits = heading == known if exact else is_short or heading == f"{known}s"
                    if fits and heading and not found[place] and target.id not in found:
                        found[place] = target.id
    return tuple(found)


def _by_content(rules: Ruleset, layout: Layout) -> Layout:
    """Without headings, the first column is the name, and a field takes one that it can read."""
    found = [""] * layout.page.width
    sample = [row for row in layout.rows if _has_several_cells(row)][:ROWS_SEARCHED]
    for place in range(len(found)):
        cells = [row.cell(place) for row in sample if row.cell(place).strip()]
        if not cells:
            continue
        free = [each for each in layout.ladder.fields.values() if each.id not in found]
        fitting = (each.id for each in free if _mostly_reads(rules, each, cells))
        found[place] = next(fitting, "") if "name" in found else "name"
    return replace(layout, columns=tuple(found))


def _mostly_reads(rules: Ruleset, column: Column, cells: Sequence[str]) -> bool:
    good = 0
    for cell in cells:
        with suppress(Refused):
            read_field(rules, column, cell)
            good += 1
    return 2 * good > len(cells)


def _corrected(layout: Layout, corrections: Mapping[str, str]) -> Layout:
    columns = list(layout.columns)
    for heading, typed in corrections.items():
        target = _target(layout, typed) if typed.strip() else ""
        columns = ["" if each == target else each for each in columns]
        columns[_place(layout, heading)] = target
    return replace(layout, columns=tuple(columns))


def _place(layout: Layout, heading: str) -> int:
    for place, each in enumerate(layout.headings):
        if each and fold(each) == fold(heading):
            return place
    numbers = [str(place + 1) for place in range(len(layout.headings))]
    if heading.strip() not in numbers:
        raise Refused(f"There is no column {heading}.{suggestion(heading, layout.headings)}")
    return numbers.index(heading.strip())


def _target(layout: Layout, typed: str) -> str:
    for target in layout.targets:
        if fold(typed) in map(fold, (target.id, *target.headings)):
            return target.id
    names = ", ".join(target.name for target in layout.targets)
    raise Refused(f"A column cannot hold {typed}. Choose from: {names}.")
