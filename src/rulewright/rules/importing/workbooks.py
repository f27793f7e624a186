"""The sheets of an xlsx or ods file, with each number as its cell shows it."""

import io
import re
import zlib
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from rulewright.errors import Refused
from rulewright.rules.importing.pages import MOST_COLUMNS, Page, Row, page_of

MOST_UNPACKED = 30_000_000
LAST_ROW = 20_000
MOST_SHEETS = 50
BUILT_IN_PERCENT_FORMATS = ("9", "10")
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
DAMAGE = (BadZipFile, CalamineError, ElementTree.ParseError, zlib.error, EOFError)


class _Filled(NamedTuple):
    """A cell that is not empty. Rows and columns count from 1."""

    row: int
    column: int
    percent: float | None


def workbook_pages(data: bytes) -> list[Page]:
    try:
        percents = _percent_cells(ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if len(book.sheet_names) > MOST_SHEETS:
            raise Refused(f"The workbook has more sheets than the limit of {MOST_SHEETS}.")
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        return [page_of(name, _rows(book, name, percents)) for name in shown]
    except (*DAMAGE, ValueError, RuntimeError):
        raise Refused("This is not an xlsx or ods workbook, or it is damaged.") from None


def _rows(book: CalamineWorkbook, name: str, percents: set[_Filled]) -> Iterator[Row]:
    for line, values in enumerate(book.get_sheet_by_name(name).to_python(False), 1):
        cells = []
        for column, value in enumerate(values, 1):
            if isinstance(value, bool) or not isinstance(value, int | float):
                cells.append(str(value))
            elif _Filled(line, column, value) in percents:
                cells.append(f"{_digits(value * 100)}%")
            else:
                cells.append(_digits(value))
        yield Row(line, tuple(cells))


def _digits(number: float) -> str:
    digits = f"{Decimal(f'{number:.15g}'):f}"
    # With a fourth decimal, the point cannot be taken for a mark of thousands.
    return f"{digits}0" if re.search(r"\.\d{3}$", digits) else digits


def _percent_cells(archive: ZipFile) -> set[_Filled]:
    """Calamine keeps no number formats, and it allocates a sheet whole: so sizes come first."""
    if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED:
        raise Refused(f"Unpacked, the workbook is past the limit of {MOST_UNPACKED // 10**6} MB.")
    if archive.testzip():
        raise BadZipFile
    is_ods = "content.xml" in archive.namelist()
    return {cell for cell in (_ods if is_ods else _xlsx)(archive) if cell.percent is not None}


def _must_be_near(row: int, column: int) -> None:
    if row > LAST_ROW or column > MOST_COLUMNS:
        raise Refused(
            f"The workbook has a cell past the limit of row {LAST_ROW:,} or column {MOST_COLUMNS}."
        )


def _xlsx(archive: ZipFile) -> Iterator[_Filled]:
    styles = _percent_styles(archive)
    for name in archive.namelist():
        if not re.search(r"sheets/[^/]+\.xml$", name):
            continue
        line = 0
        for row in ElementTree.fromstring(archive.read(name)).iterfind(".//{*}row"):
            line, column = int(row.get("r", line + 1)), 0
            for cell in row:
                place = re.fullmatch(r"([A-Z]+)(\d+)", cell.get("r", "").upper())
                column = _column_number(place[1]) if place else column + 1
                if len(cell):
                    _must_be_near(int(place[2]) if place else line, column)
                value = cell.findtext("{*}v")
                if value and cell.get("t", "n") == "n" and cell.get("s", "0") in styles:
                    yield _Filled(line, column, float(value))


def _column_number(letters: str) -> int:
    number = 0
    for letter in letters[:4]:
        number = number * 26 + ord(letter) - ord("A") + 1
    return number


def _percent_styles(archive: ZipFile) -> set[str]:
    if "xl/styles.xml" not in archive.namelist():
        return set()
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = set(BUILT_IN_PERCENT_FORMATS)
    for each in styles.iterfind("{*}numFmts/{*}numFmt"):
        # A quoted or escaped percent sign is a label, and scales nothing.
        if "%" in re.sub(r'"[^"]*"|\\.', "", each.get("formatCode", "")):
            formats.add(each.get("numFmtId", ""))
    used = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(place) for place, style in used if style.get("numFmtId") in formats}


def _ods(archive: ZipFile) -> Iterator[_Filled]:
    for table in ElementTree.fromstring(archive.read("content.xml")).iter(f"{TABLE}table"):
        above = 0
        for row in table.iter(f"{TABLE}table-row"):
            height, left = int(row.get(f"{TABLE}number-rows-repeated", 1)), 0
            for cell in row:
                width = int(cell.get(f"{TABLE}number-columns-repeated", 1))
                holds = cell.get(f"{OFFICE}value-type")
                if holds or len(cell):
                    _must_be_near(above + height, left + width)
                if holds == "percentage":
                    value = float(cell.get(f"{OFFICE}value", 0))
                    for line in range(above + 1, above + height + 1):
                        yield from (_Filled(line, left + n + 1, value) for n in range(width))
                left += width
            above += height
