"""A pending draft of the house rules, changed one cell or part at a time.

A part is named by its list and its id. The lists are "tracks.LADDER", "steps.LADDER",
"traits.GROUP", sections such as "scores", "tables" and "rulings", and the others in `lists`.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePath

from rulewright.caching import cached_property
from rulewright.errors import Refused, suggestion
from rulewright.rulebook.editor.document_paths import copy_of, idle_tables, value_at
from rulewright.rulebook.editor.outcomes import placed
from rulewright.rulebook.part_lists import PartList, list_called
from rulewright.rules import BadRules, Layer, Part, Ruleset, Step, Table, build, fold, restore
from rulewright.rules.edits import Keys, edited
from rulewright.rules.importing.cell_values import is_words, read_answer, read_cell, read_list
from rulewright.rules.key_index import keys_of
from rulewright.rules.layers import MOST_BYTES, Document, stack
from rulewright.rules.merge import merge
from rulewright.rules.problems import LocatedProblem
from rulewright.rules.schema import Outcome
from rulewright.rules.tables import columns_of
from rulewright.rules.toml_writer import COMMENT
from rulewright.sheet.input_validation import clean_name

REMOVE = {"remove": True}
MEMBERS = {"ladders": "tracks", "groups": "traits"}


def overlay_of(rules: Ruleset, text: str | None = None) -> "Overlay":
    """The top layer of these rules or, given its text, a draft of it."""
    layers = rules.layers
    if layers[-1].bundled:
        layers = edited(layers, {})
    if text is not None and len(text) > MOST_BYTES:
        raise Refused(f"The text is past the limit of {MOST_BYTES // 1_000_000} MB.")
    top = layers[-1] if text is None else replace(layers[-1], text=text.replace("\r\n", "\n"))
    is_same = top.text == layers[-1].text.replace("\r\n", "\n")
    return Overlay(layers[:-1], layers[-1] if is_same else top)


@dataclass(frozen=True)
class Overlay:
    """Each change gives a new draft. One may have `problems` on the way to being right."""

    shelf: tuple[Layer, ...]
    """The campaign's copies of what it may extend, so that editing never updates the game."""
    top: Layer

    @property
    def text(self) -> str:
        return self.top.text

    @cached_property
    def layers(self) -> tuple[Layer, ...]:
        base = fold(str(self.top.parse().get("extends", "")))
        for place, layer in enumerate(self.shelf):
            name = PurePath(layer.name)
            if base == fold(name.stem if layer.bundled else name.name):
                return (*self.shelf[: place + 1], self.top)
        return stack(self.top)

    @cached_property
    def rules(self) -> Ruleset:
        """Unchecked, to draw the draft from. Raises BadRules if it is too broken even for that."""
        try:
            return restore(self.layers)
        except ValueError:
            return build(self.layers)

    @cached_property
    def problems(self) -> list[LocatedProblem]:
        try:
            build(self.layers)
        except BadRules as refusal:
            return refusal.problems
        return []

    def removed(self, parts: str) -> list[str]:
        """The ids of the base's parts that this draft takes out. `reset` brings one back."""
        found = list_called(self.rules, parts)
        base = value_at(self._base, found.path)
        return [key for key in base if key not in found.parts] if isinstance(base, dict) else []

    def written(self, path: Keys) -> object:
        """What the draft and its base together hold there, or None."""
        return value_at(self._merged, path)

    def can_reset(self, parts: str, part: str) -> bool:
        found = list_called(self.rules, parts)
        path = (*found.path, part)
        base = value_at(self._base, path)
        is_changed = _meaning(self.written(path)) != _meaning(base)
        return base is not None and is_changed and not found.fixed

    def set_values(self, values: Mapping[Keys, object], usual: object = None) -> "Overlay":
        """Values as a file holds them. None takes one out.

        A value that the base has anyway leaves the overlay. `usual` holds where it has none.
        """
        changes: dict[Keys, object] = {}
        for path, value in values.items():
            base = value_at(self._base, path)
            is_same = _meaning(value) == _meaning(usual if base is None else base)
            is_new_name = path[-1] == "name" and value_at(self._base, path[:-1]) is None
            wanted = self._removal(path) if value is None else value
            changes[path] = None if is_same and not is_new_name else wanted
        return self._changed(changes)

    def set_whole(self, path: Keys, value: object) -> "Overlay":
        """Unlike `set_values`, a table keeps none of the base's other keys."""
        return self._changed({path: _change_from(value_at(self._base, path), value)})

    def set_ruling(self, ruling: str, on: bool) -> "Overlay":
        path = ("rulings", self.rules.rulings.need(ruling).id, "on")
        return self.set_values({path: on}, usual=False)

    def set_cell(self, table: str, row: str, column: str, typed: str) -> "Overlay":
        """`column` is empty in a table that has none."""
        found = self.rules.tables.need(table)
        path: Keys = ("tables", found.id, self._heading(found, "rows", row))
        if column or columns_of(found):
            path += (self._heading(found, "columns", column),)
        cell = _like(self.written(path), typed)
        return self.set_values({path: cell}, usual=found.default)

    def set_field(self, parts: str, part: str, key: str, typed: str) -> "Overlay":
        """`key` is "name", "text", a field, a step's column, or another plain key of the part."""
        found = list_called(self.rules, parts)
        return self.set_key(found, found.need(part), key, typed)

    def set_key(self, found: PartList, member: Part, key: str, typed: str) -> "Overlay":
        """It does not read the draft's rules, which may not stand until another key is set too."""
        path = (*found.path_of(member), key)
        if isinstance(member, Step) and value_at(member.cells, (key,)) is not None:
            return self.set_values({path: _like(value_at(member.cells, (key,)), typed)})
        key, value, usual = found.read(member, key, typed)
        return self.set_values({(*path[:-1], key): value}, usual)

    def add(self, parts: str, name: str, like: str = "", after: str = "") -> "Overlay":
        """A copy of `like`, in every table too. A step goes last, unless `after` names one."""
        found, name = list_called(self.rules, parts), clean_name(name)
        found.must_be_free(name)
        model = found.parts.need(like) if like else None
        copied = copy_of(self._merged, (*found.path, model.id)) if model else {}
        keys = keys_of(type(model)) if model else {}
        part = {
            "name": name,
            **{k: v for k, v in copied.items() if k not in keys or keys[k].copied},
        }
        if after:
            part["after"] = found.parts.need(after).id
        changes: dict[Keys, object] = {(*found.path, name): part}
        if model:
            for path, cell in found.table_cells(model, new=name):
                changes[(*path[:-1], name)] = cell
        return self._changed(changes)

    def remove(self, parts: str, part: str) -> "Overlay":
        found = list_called(self.rules, parts)
        member = found.parts.need(part)
        paths = [(*found.path, member.id), *(path for path, _ in found.table_cells(member))]
        if found.fixed:
            raise Refused(f"{member.name} cannot be removed.")
        if parts in MEMBERS and self.written((MEMBERS[parts], member.id)) is not None:
            paths.append((MEMBERS[parts], member.id))
        if not isinstance(member, Outcome):
            return self._without(paths)
        # Others may be placed before it.
        check = self.rules.checks[found.path[1]]
        order = [key for key in check.outcomes if key != member.id]
        return self._without(paths).set_values(placed(self.rules, check, order))

    def reset(self, parts: str, part: str) -> "Overlay":
        """Makes a part as the base has it."""
        found = list_called(self.rules, parts)
        path = (*found.path, part)
        if value_at(self._base, path) is None:
            raise Refused(f"{part} is this table's own, so there is nothing to go back to.")
        draft = self._changed({path: None})
        if part in found.parts:
            return draft
        if parts in MEMBERS:
            draft = draft._changed({(MEMBERS[parts], part): None})
        base = list_called(restore(self.layers[:-1]), parts)
        return draft._changed({at: None for at, _ in base.table_cells(base.parts.need(part))})

    def add_column(self, table: str, name: str, like: str = "") -> "Overlay":
        """Its cells start as those of `like`, or of the first column, or as the only cells."""
        found, name = self._free_table(table, "columns"), clean_name(name)
        if fold(name) in map(fold, columns_of(found)):
            raise Refused(f"{found.name} already has a column called {name}.")
        if not columns_of(found):
            only = found.cells.items()
            return self.set_values({("tables", found.id, row): {name: cell} for row, cell in only})
        model = self._heading(found, "columns", like or next(iter(columns_of(found)), ""))
        path, rows = ("tables", found.id), found.cells
        return self.set_values({(*path, row, name): value_at(rows, (row, model)) for row in rows})

    def remove_column(self, table: str, column: str) -> "Overlay":
        found = self._free_table(table, "columns")
        heading = self._heading(found, "columns", column)
        return self._without(("tables", found.id, row, heading) for row in found.cells)

    def add_row(self, table: str, name: str, like: str = "") -> "Overlay":
        found, name = self._free_table(table, "rows"), clean_name(name)
        if fold(name) in map(fold, found.cells):
            raise Refused(f"{found.name} already has a row called {name}.")
        model = self._heading(found, "rows", like or next(iter(found.cells), ""))
        return self.set_values({("tables", found.id, name): found.cells[model]})

    def remove_row(self, table: str, row: str) -> "Overlay":
        found = self._free_table(table, "rows")
        return self._without([("tables", found.id, self._heading(found, "rows", row))])

    @cached_property
    def _merged(self) -> Document:
        return merge(self.layers)[0]

    @cached_property
    def _base(self) -> Document:
        return merge(self.layers[:-1])[0]

    def _free_table(self, table: str, side: str) -> Table:
        found = self.rules.tables.need(table)
        if listing := getattr(found, side):
            raise Refused(f"{found.name} takes its {side} from {listing}. Change that list.")
        return found

    def _heading(self, table: Table, side: str, typed: str) -> str:
        headings = list(table.cells) if side == "rows" else columns_of(table)
        members = self.rules.listing(getattr(table, side)) or []
        member = next((p for p in members if fold(typed) in (fold(p.id), fold(p.name))), None)
        names = {fold(member.id), fold(member.name)} if member else {fold(typed)}
        if found := next((h for h in headings if fold(h) in names), member.id if member else ""):
            return found
        hint = suggestion(typed, headings)
        raise Refused(f"{table.name} has no {side.removesuffix('s')} called {typed}.{hint}")

    def _removal(self, path: Keys) -> object:
        return None if value_at(self._base, path) is None else REMOVE

    def _without(self, paths: Iterable[Keys]) -> "Overlay":
        return self._changed({path: self._removal(path) for path in paths})

    def _changed(self, changes: Mapping[Keys, object]) -> "Overlay":
        layers = edited(self.layers, changes)
        if idle := list(idle_tables(layers[-1].as_written(), self._base)):
            layers = edited(layers, dict.fromkeys(idle))
        text = layers[-1].text
        # Comments inside a table go when it does, and they are the GM's own words.
        lost = Counter(comments(self.text)) - Counter(comments(text))
        text += "".join(f"{comment}\n" for comment in lost.elements())
        return Overlay(self.shelf, replace(self.top, text=text))


def comments(text: str) -> Iterator[str]:
    return (comment.rstrip() for comment in COMMENT.findall(text) if comment)


def _change_from(base: object, value: object) -> object:
    """What an overlay must hold to make one of the other."""
    if _meaning(base) == _meaning(value):
        return None
    if not (isinstance(base, dict) and isinstance(value, dict)):
        return REMOVE if value is None else value
    keys = {fold(key): key for key in (*value, *base)}.values()
    return {key: _change_from(value_at(base, (key,)), value_at(value, (key,))) for key in keys}


def _like(old: object, typed: str) -> object:
    if isinstance(old, bool):
        return read_answer(typed, "This cell")
    if isinstance(old, list):
        return [read_cell(each) for each in read_list(typed)]
    cell = read_cell(typed)
    if is_words(cell) and isinstance(old, int | float):
        raise Refused(f'“{typed[:40]}” is not a number, dice, "none" or "never".')
    return cell


def _meaning(value: object) -> object:
    """The same for all spellings of one value."""
    if isinstance(value, dict):
        return {fold(key): _meaning(each) for key, each in value.items() if key != "origin"}
    if isinstance(value, list | tuple):
        return _meaning(value[0]) if len(value) == 1 else [_meaning(each) for each in value]
    return None if value is None else str(value)
