"""What differs between two rulesets, in plain words."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from rulewright.rulebook.fight_text import keys_as_told
from rulewright.rulebook.formula_text import with_names
from rulewright.rulebook.long_lists import headings_of
from rulewright.rulebook.rule_text import RuleText
from rulewright.rules import (
    Action,
    ActionList,
    Check,
    Column,
    Condition,
    Group,
    Item,
    Ladder,
    Part,
    PoolRule,
    Rest,
    Ruleset,
    Track,
    Trait,
)
from rulewright.rules.combat.catalogs import combat_of
from rulewright.rules.combat.schema import Combat
from rulewright.rules.effects import EFFECTS, Conditional, effect_lists
from rulewright.rules.fields import items_in, options, written
from rulewright.rules.key_index import keys_of, lists_in
from rulewright.rules.parts import Key, OpenPart, P, Record
from rulewright.rules.schema import Rulebook
from rulewright.rules.secrets import kept_from

MOST_SINGLY = 8
MOST_NAMED = 12
CELL = Key()
# A new one of these is told as the book tells it.
IN_PLAY = (PoolRule, Item, Condition, ActionList, Action, Rest)

Place = tuple[str, ...]


@dataclass(frozen=True)
class Difference:
    what: Literal["added", "removed", "changed"]
    where: str
    old: str = ""
    new: str = ""
    details: tuple[str, ...] = ()
    """A line for each part, if it stands for many."""
    place: Place = field(default=(), compare=False, repr=False)
    """Of a cell that has come or gone: its list, its row and its column."""

    def __str__(self) -> str:
        if self.what == "changed":
            return f"{self.where}: {self.old} becomes {self.new}"
        detail = self.new or self.old
        return f"{self.what.capitalize()}: {self.where}{f' ({detail})' if detail else ''}"


def differences(old: Ruleset, new: Ruleset) -> list[Difference]:
    before, after = _contents(old, new, is_new=False), _contents(new, old, is_new=True)
    whole = [*_whole("removed", old, before, after), *_whole("added", new, after, before)]
    if bool(old.book.combat) != bool(new.book.combat):
        del before["combat"], after["combat"]
        whole.append(_fights(new) if new.book.combat else Difference("removed", "Fights"))
    inside = _Comparison(old, new).inside(before, after, (), keys_of(Rulebook))
    return sorted([*_by_column(inside), *whole], key=lambda each: not each.details)


def _fights(rules: Ruleset) -> Difference:
    combat, words = combat_of(rules), RuleText(kept_from(rules, True))
    lists = (getattr(combat, key) for key in lists_in(Combat) if key != "stats")
    lines = (f"{e.name}. {_told(e, words)}".strip() for parts in lists for e in parts.values())
    return Difference("added", "Fights", new=_told(combat, words), details=tuple(lines))


def _by_column(found: Iterable[Difference]) -> Iterator[Difference]:
    """A column is one change, however many rows have it."""
    columns: dict[object, list[Difference]] = {}
    for number, each in enumerate(found):
        column = (each.what, each.place[:-2], each.place[-1]) if each.place[2:] else number
        columns.setdefault(column, []).append(each)
    for first, *rest in columns.values():
        if not rest:
            yield first
            continue
        lines = [": ".join(filter(None, (e.place[-2], e.new))) for e in (first, *rest)]
        where = _where((*first.place[:-2], first.place[-1]))
        yield Difference(first.what, where, new=_some(lines), details=tuple(lines))


def _some(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED:,} more" if names[MOST_NAMED:] else ""
    return ", ".join(names[:MOST_NAMED]) + more


def _whole(
    what: Literal["added", "removed"],
    rules: Ruleset,
    own: dict[str, object],
    other: dict[str, object],
) -> Iterator[Difference]:
    """Takes out of `own` the parts of play that only it has. Many are told by heading."""
    words = RuleText(kept_from(rules, True))
    for section in (key for key, model in lists_in(Rulebook).items() if model in IN_PLAY):
        parts, others, label = own[section], other[section], keys_of(Rulebook)[section].label
        assert isinstance(parts, dict) and isinstance(others, dict)
        only = [part for key, part in getattr(rules.book, section).items() if key not in others]
        own[section] = {key: part for key, part in parts.items() if key in others}
        grouped: dict[str, list[Part]] = {}
        for part in only:
            if len(only) > MOST_SINGLY:
                grouped.setdefault(next(iter(headings_of(rules, part)), ""), []).append(part)
            else:
                said = _told(part, words) if what == "added" else ""
                yield Difference(what, f"{label}, {part.name}", new=said)
        for heading, found in grouped.items():
            names = _some([each.name for each in found])
            where = ", ".join(filter(None, (label, heading)))
            lines = (f"{each.name}. {_told(each, words)}".strip() for each in found)
            yield Difference(what, where, new=names, details=tuple(lines))


def _told(part: Part, words: RuleText) -> str:
    return " ".join(filter(None, (part.text, *words.about(part))))


def _contents(rules: Ruleset, other: Ruleset, is_new: bool) -> dict[str, object]:
    """Tracks and traits go under their family's name, with every field filled in, by its name."""
    contents = _keys(rules.book)
    secrets = kept_from(rules, True)
    # A check's gates are told key by key.
    for section in lists_in(Rulebook).keys() - {"checks", "ladders", "groups"}:
        parts, words = getattr(rules.book, section), RuleText(secrets)
        contents[section] = {key: _with_words(each, words) for key, each in parts.items()}
    contents["checks"] = {k: _check(e, RuleText(secrets)) for k, e in rules.book.checks.items()}
    for section, inner in (("ladders", "tracks"), ("groups", "traits")):
        families, members = {}, {}
        for key, family in getattr(rules, section).items():
            words = RuleText(secrets, family)
            families[key] = _framed(family, words)
            twin, twins = getattr(other, section).get(key), getattr(other, inner)
            filled = {}
            for each in rules.members(family):
                columns = _columns(family, each, twin, twins.get(each.id), is_new)
                filled[each.id] = _filled(each, columns, words)
            if filled or twin:
                members[key] = _Family(family.name, filled)
        contents[section], contents[inner] = families, members
    return contents


@dataclass(frozen=True)
class _Family:
    name: str
    members: dict[str, Part]


@dataclass(frozen=True)
class _Worded:
    """It is compared as it is written, so that renaming what it names does not change it."""

    written: object
    words: Callable[[], list[str]] = field(compare=False)


def _check(check: Check, words: RuleText) -> Check:
    options = {key: _with_words(each, words) for key, each in check.options.items()}
    return _with_words(check, words).model_copy(update={"gates": check.gates, "options": options})


def _framed(family: Ladder | Group, words: RuleText) -> Part:
    if isinstance(family, Ladder):
        # Steps that two ladders share are told once, under the ladder that has them.
        own = {} if family.same_steps_as else family.steps
        steps = {key: _with_words(step, words) for key, step in own.items()}
        family = family.model_copy(update={"steps": steps})
    return _with_words(family, words)


def _with_words(part: P, words: RuleText) -> P:
    def said(key: str) -> list[str]:
        return [words.clause(each, part) for each in getattr(part, key).values()]

    worded: dict[str, Callable[[], list[str]]] = {
        key: partial(said, key) for key in effect_lists(part)
    }
    if isinstance(part, Action | Rest):
        worded["rolls"] = partial(words.within(part).action.rolls, part)
    if isinstance(part, Action):
        worded["defences"] = partial(words.within(part).action.defences, part)
    return part.model_copy(update={k: _Worded(getattr(part, k), e) for k, e in worded.items()})


def _columns(
    family: Ladder | Group,
    member: OpenPart,
    other_family: Ladder | Group | None,
    twin: OpenPart | None,
    is_new: bool,
) -> dict[str, Column]:
    """The fields to compare, by their new names. What only follows from a field is left to it."""
    if other_family is None or twin is None:
        return {each.name: each for each in family.fields.values()}
    found = {}
    for key, column in family.fields.items():
        theirs = other_family.fields.get(key)
        is_own = written(member, column) != column.default
        if theirs and (is_own or written(twin, theirs) != theirs.default):
            found[column.name if is_new else theirs.name] = column
        elif is_own and is_new:
            found[column.name] = column
    return found


def _filled(member: Track | Trait, fields: Mapping[str, Column], words: RuleText) -> Part:
    def names(column: Column) -> list[str]:
        known, items = options(words.rules, column), items_in(written(member, column))
        return [", ".join(known.name_of(known.id_of(str(each))) for each in items)]

    own = {key: getattr(member, key) for key in type(member).model_fields}
    cells: dict[str, object] = {}
    for name, column in fields.items():
        cell = written(member, column)
        cells[name] = _Worded(cell, partial(names, column)) if column.among else cell
    return _with_words(type(member).model_construct(**{**cells, **own}), words)


def _keys(record: Record) -> dict[str, object]:
    compared = (name for name, key in keys_of(type(record)).items() if key.compared)
    return {name: getattr(record, name) for name in compared} | (record.model_extra or {})


@dataclass(frozen=True)
class _Comparison:
    old: Ruleset
    new: Ruleset

    def inside(
        self,
        old: Mapping[str, object],
        new: Mapping[str, object],
        place: Place,
        keys: Mapping[str, Key] | None = None,
    ) -> Iterator[Difference]:
        """With `keys` they are two records, and without they are lists of parts or rows."""
        for key in {**old, **new}:
            value, facts = new.get(key, old.get(key)), keys.get(key, CELL) if keys else CELL
            if keys and key == "untrained" and place:
                here = (*place[:-1], f"{place[-1]} steps", key)
            elif isinstance(value, Part | _Family) and (place or not keys):
                here = (*place, value.name or key)
            elif keys and key == "steps":
                here = (*place[:-1], f"{place[-1]} steps")
            elif facts is CELL:
                here = (*place, _words(key) if keys else key)
            else:
                here = (*place, _heading(facts)) if facts.headed else place
            cell = here if facts is CELL and not isinstance(value, Part | _Family) else ()
            if key not in new:
                yield Difference("removed", _where(here), place=cell)
            elif key not in old:
                yield Difference("added", _where(here), new=_text(self.new, value), place=cell)
            elif cell and isinstance(value, dict) and not isinstance(old[key], dict):
                # A table's only cells have become its first column.
                yield from self.inside({}, value, here)
            else:
                yield from self.between(old[key], new[key], here, key, facts)
                yield from _reordered(old[key], new[key], here) if facts.ordered else ()

    def between(
        self, old: object, new: object, place: Place, key: str, facts: Key
    ) -> Iterator[Difference]:
        if old == new:
            return
        if isinstance(old, _Worded) and isinstance(new, _Worded):
            found = list(self.between(old.written, new.written, place, key, facts))
            before, after = old.words(), new.words()
            gone = "; ".join(each for each in before if each not in after)
            come = "; ".join(each for each in after if each not in before)
            if found and (gone or come):
                found = [Difference("changed", _where(place), gone or "none", come or "none")]
            yield from found
        elif isinstance(old, _Family) and isinstance(new, _Family):
            yield from self.inside(old.members, new.members, place)
        elif isinstance(old, Record) and isinstance(new, Record):
            yield from self.inside(_keys(old), _keys(new), place, keys_as_told(type(new)))
        elif isinstance(old, dict) and isinstance(new, dict) and not _is_a_list(old | new):
            yield from self.inside(old, new, place)
        else:
            # Two ids may go by one name.
            for told in (facts, CELL):
                was, now = _text(self.old, old, key, told), _text(self.new, new, key, told)
                if was != now:
                    yield Difference("changed", _where(place), was, now)
                    return


def _is_a_list(parts: Mapping[str, object]) -> bool:
    """Effects without names are compared whole: their places would mean nothing to a reader."""
    return all(isinstance(each, Conditional) and each.is_unnamed for each in parts.values())


def _reordered(old: object, new: object, place: Place) -> Iterator[Difference]:
    if isinstance(old, dict) and isinstance(new, dict):
        before, after = [key for key in old if key in new], [key for key in new if key in old]
        if before != after:
            yield Difference("changed", _where(place), ", ".join(before), ", ".join(after))


def _where(place: Place) -> str:
    text = ", ".join(place)
    return text[:1].upper() + text[1:]


def _heading(key: Key) -> str:
    """The label less any aside, whose comma would read as one more level."""
    label = key.label.partition(", ")[0] if key.sort == "nested" else key.label
    return label[:1].lower() + label[1:]


def _words(key: str) -> str:
    return key.replace("_", " ")


def _text(rules: Ruleset, value: object, key: str = "", facts: Key = CELL) -> str:
    """As a form shows it."""
    match value:
        case bool():
            return (("no", "yes"), ("off", "on"))[key == "on"][value]
        case int():
            return f"{value:,}"
        case float() if value.is_integer():
            return f"{int(value):,}"
        case _Worded():
            return "; ".join(value.words()) or "none"
        case _Family():
            return ", ".join(member.name for member in value.members.values())
        case Record():
            return "; ".join(_given(rules, value))
        case dict() if value and _is_a_list(value):
            return _text(rules, tuple(value.values()))
        case dict() if value:
            return ", ".join(_member(rules, name, each) for name, each in value.items())
        case tuple((Record(), *_)):
            return " and ".join(f"({_text(rules, each)})" for each in value)
        case list() | tuple() if value:
            return ", ".join(_text(rules, each, facts=facts) for each in value)
        case str():
            return _word(rules, value, key, facts) or "none"
    return "none" if value in (None, [], (), {}) else str(value)


def _word(rules: Ruleset, text: str, key: str, facts: Key) -> str:
    if facts.words:
        return facts.words.get(text, text)
    if facts.sort in ("formula", "condition"):
        return with_names(rules, text)
    if facts.refers:
        known = rules.section(facts.refers)
        return known.name_of(known.id_of(text))
    return f"“{text}”" if text and key in ("name", "text", "ruling", "supplied") else text


def _given(rules: Ruleset, record: Record) -> Iterator[str]:
    """Each key that is not as it would be anyway, under its label."""
    keys, values = keys_as_told(type(record)), _keys(record)
    implied = {"kind": rules.default_kind.id, "plural": values.get("name")}
    for name, value in values.items():
        facts = keys.get(name, CELL)
        if name in ("name", "number") or value == facts.default:
            continue
        said = _text(rules, value, name, facts)
        if said in ("", "none") or (name in implied and value == implied[name]):
            continue
        if isinstance(value, _Worded) and name in EFFECTS:
            yield said
        elif isinstance(value, Record):
            yield f"{facts.label} ({said})"
        else:
            yield f"{facts.label or _words(name)}: {said}"


def _member(rules: Ruleset, name: str, value: object) -> str:
    said = _text(rules, value)
    if isinstance(value, Part):
        return f"{value.name or name} ({said})" if said else value.name or name
    # Without the colon, a heading that is a number would run into its cell.
    return f"{name}{': ' if name[:1].isdigit() else ' '}{said}"
