"""A file's rows of cells, before anything is known of what they mean."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from rulewright.errors import Refused
from rulewright.rules.opening import opened

MOST_BYTES = 5_000_000
MOST_ROWS = 5_000
MOST_COLUMNS = 200
DELIMITERS = "\t,;|"


@dataclass(frozen=True)
class Row:
    line: int
    cells: tuple[str, ...]

    def cell(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""


@dataclass(frozen=True)
class Page:
    """One sheet of a workbook, or one way of cutting a text. Blank rows are left out."""

    name: str
    rows: tuple[Row, ...]
    fault: str = ""
    """Why the rest of it could not be read."""

    @property
    def width(self) -> int:
        return max((len(row.cells) for row in self.rows), default=0)


def read_file(path: Path) -> bytes:
    with opened(path) as file:
        return file.read(MOST_BYTES + 1)


def page_of(name: str, rows: Iterable[Row], fault: str = "") -> Page:
    kept = []
    for row in rows:
        cells = list(row.cells)
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            kept.append(Row(row.line, tuple(cells)))
        if len(kept) > MOST_ROWS:
            raise Refused(f"There are more rows than the limit of {MOST_ROWS:,}.")
    return Page(name, tuple(kept), fault)


def decoded(data: bytes) -> str:
    import chardet

    encoding = chardet.detect(data, max_bytes=MOST_BYTES)["encoding"]
    try:
        return data.decode(encoding or "")
    except (LookupError, UnicodeDecodeError):
        raise Refused("This is neither text nor an xlsx or ods workbook.") from None


def lines_of(text: str) -> Page:
    lines = re.split(r"\r\n|\r|\n", text)
    return page_of("", (Row(number, (line,)) for number, line in enumerate(lines, 1)))


def cut(text: str, delimiter: str) -> Page:
    lines = io.StringIO(text + "\r\n\r\n", newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows, line, fault = [], 1, ""
    unclosed = "Line {}: a quotation mark is opened and never closed."
    try:
        for cells in reader:
            rows.append(Row(line, tuple(cells)))
            line = reader.line_num + 1
    except csv.Error:
        fault = unclosed.format(line)
    # Only an open quote can swallow the blank line that was added above.
    if not fault and rows[-1].cells:
        fault = unclosed.format(rows.pop().line)
    return page_of("", rows, fault)
