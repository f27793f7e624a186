"""A sheet as Markdown, with tables as GitHub and Obsidian read them."""

import re
from collections.abc import Iterable, Sequence

from rulewright.export.printout import Printout


def as_markdown(sheet: Printout) -> str:
    blocks = [f"# {_text(sheet.name)}", _text(f"{sheet.subtitle} · {sheet.game}")]
    for pairs in filter(None, (sheet.scores, sheet.values)):
        blocks.append(_table([name for name, _ in pairs], [[text for _, text in pairs]]))
    for grid in sheet.grids:
        rows = [("↳ " * row.depth + row.cells[0], *row.cells[1:]) for row in grid.rows]
        blocks += [f"## {_text(grid.headings[0])}", _table(("Name", *grid.headings[1:]), rows)]
    for title, items in sheet.lists:
        blocks += [f"## {_text(title)}", "\n".join(_item(*item) for item in items)]
    if sheet.notes:
        blocks += ["## Notes", "  \n".join(map(_text, sheet.notes.splitlines()))]
    return "\n\n".join(blocks) + "\n"


def _item(name: str, text: str) -> str:
    return "- " + ": ".join(filter(None, (name and f"**{_text(name)}**", _text(text))))


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(map(_text, row))} |" for row in (headings, *rows)]
    lines.insert(1, "|" + " --- |" * len(headings))
    return "\n".join(lines)


def _text(text: str) -> str:
    """One line, in which nothing is markup."""
    line = re.sub(r"([\\`*_\[\]<>|#~&$])", r"\\\1", " ".join(text.split()))
    return re.sub(r"^(\d*)([-+.)](?= |$)|(?<!\d)[-=](?=[-=]|$))", r"\1\\\2", line)
