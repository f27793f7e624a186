"""What differs between two rulesets, in plain words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from pydantic import BaseModel

from rulewright.rules import Column, Part, Ruleset, Track, Trait, fold
from rulewright.rules.effects import Effect
from rulewright.rules.fields import written
from rulewright.rules.parts import OpenPart
from rulewright.rules.structure import PLACED_KEYS

NOT_RULES = ("origin", "examples", "party", *PLACED_KEYS)
# A part's own name says enough, without the section that it is in.
UNSPOKEN = ("tables", "tracks", "traits", "ladders", "groups", "rulings", "checks", "steps", "on")
IN_ORDER = ("steps", "outcomes")
ALIKE = 0.6

Place = tuple[str, ...]


@dataclass(frozen=True)
class Difference:
    what: Literal["added", "removed", "changed"]
    where: str
    old: str = ""
    new: str = ""

    def __str__(self) -> str:
        if self.what == "changed":
            return f"{self.where}: {self.old} becomes {self.new}"
        detail = self.new or self.old
        return f"{self.what.capitalize()}: {self.where}{f' ({detail})' if detail else ''}"


def differences(old: Ruleset, new: Ruleset) -> list[Difference]:
    found: list[Difference] = []
    before, after = _contents(old), _contents(new)
    for key in after:
        found += _between(before[key], after[key], () if key in UNSPOKEN else (_words(key),), key)
    return found


def _contents(rules: Ruleset) -> dict[str, object]:
    """Tracks and traits go under their family's name, with every field filled in, by its name."""
    contents = _keys(rules.book)
    contents["ladders"] = dict(rules.ladders)
    for section, families in (("tracks", rules.ladders), ("traits", rules.groups)):
        contents[section] = {
            key: _Family(each.name, {m.id: _filled(m, each.fields) for m in rules.members(each)})
            for key, each in families.items()
        }
    return contents


@dataclass(frozen=True)
class _Family:
    name: str
    members: dict[str, Part]


def _filled(member: Track | Trait, fields: Mapping[str, Column]) -> Part:
    own = {key: getattr(member, key) for key in type(member).model_fields}
    cells = {column.name: written(member, column) for column in fields.values()}
    return type(member).model_construct(**{**cells, **own})


def _keys(record: BaseModel) -> dict[str, object]:
    return {key: value for key, value in record if key not in NOT_RULES}


def _between(old: object, new: object, place: Place, key: str) -> Iterator[Difference]:
    if old == new:
        return
    if isinstance(old, _Family) and isinstance(new, _Family):
        yield from _inside(old.members, new.members, place, is_record=False)
    elif isinstance(old, BaseModel) and isinstance(new, BaseModel):
        yield from _inside(_keys(old), _keys(new), place, is_record=True)
    elif isinstance(old, dict) and isinstance(new, dict) and not _is_a_list(old | new):
        yield from _inside(old, new, place, is_record=False)
    elif _text(old, key) != _text(new, key):
        yield Difference("changed", _where(place), _text(old, key), _text(new, key))


def _is_a_list(parts: Mapping[str, object]) -> bool:
    """Effects without names are compared whole: their places would mean nothing to a reader."""
    return all(isinstance(each, Effect) and each.is_unnamed for each in parts.values())


def _inside(
    old: Mapping[str, object], new: Mapping[str, object], place: Place, is_record: bool
) -> Iterator[Difference]:
    for key in {**old, **new}:
        value = new.get(key, old.get(key))
        if isinstance(value, Part | _Family):
            here = (*place, value.name or key)
        else:
            is_unspoken = is_record and key in UNSPOKEN
            here = place if is_unspoken else (*place, _words(key) if is_record else key)
        if key in old and key in new:
            yield from _between(old[key], new[key], here, key)
            yield from _reordered(old[key], new[key], (*place, key)) if key in IN_ORDER else ()
        elif key in new:
            yield Difference("added", _where(here), new=_text(value))
        else:
            yield Difference("removed", _where(here))


def _reordered(old: object, new: object, place: Place) -> Iterator[Difference]:
    if isinstance(old, dict) and isinstance(new, dict):
        before, after = [key for key in old if key in new], [key for key in new if key in old]
        if before != after:
            yield Difference("changed", _where(place), ", ".join(before), ", ".join(after))


def _where(place: Place) -> str:
    text = ", ".join(place)
    return text[:1].upper() + text[1:]


def _words(key: str) -> str:
    return "description" if key == "text" else key.replace("_", " ")


def _text(value: object, key: str = "") -> str:
    match value:
        case bool():
            return (("no", "yes"), ("off", "on"))[key == "on"][value]
        case int():
            return f"{value:,}"
        case _Family():
            return ", ".join(member.name for member in value.members.values())
        case BaseModel():
            own = type(value).model_fields
            given = {k: v for k, v in _keys(value).items() if k not in own or v != own[k].default}
            pairs = ((k, v) for k, v in given.items() if k not in ("name", "number"))
            return "; ".join(f"{_words(k)} {_text(v)}" for k, v in pairs if _text(v) != "none")
        case dict() if value and _is_a_list(value):
            return " and ".join(f"({_text(each)})" for each in value.values())
        case dict() if value:
            # Without the colon, a heading that is a number would run into its cell.
            gap = ": " if any(name[:1].isdigit() for name in value) else " "
            return ", ".join(f"{name}{gap}{_text(each)}" for name, each in value.items())
        case list() | tuple() if value:
            return ", ".join(map(_text, value))
        case str() if value and key in ("name", "text", "ruling", "supplied"):
            return f"“{value}”"
    return "none" if value in (None, "", [], (), {}) else str(value)


def rekeyed(old: Ruleset, new: Ruleset, held: set[str]) -> Iterator[tuple[Part, Part]]:
    """Each held part that is gone, with a new one that looks like the same under another key."""
    lists = [f"{section}.{key}" for key in old.ladders for section in ("tracks", "steps")]
    for reference in (*lists, *(f"traits.{key}" for key in old.groups)):
        before, after = ({p.id: p for p in r.listing(reference) or []} for r in (old, new))
        gone = [part for key, part in before.items() if key not in after]
        come = [part for key, part in after.items() if key not in before]
        for part in (each for each in gone if come and each.id in held):
            likeness, _, twin = max((_likeness(part, c), c.id, c) for c in come)
            if likeness >= ALIKE or len(gone) == len(come) == 1:
                yield part, twin


def _likeness(one: Part, other: Part) -> float:
    if one.text and one.text == other.text:
        return 1
    has_cells = isinstance(one, OpenPart) and isinstance(other, OpenPart) and one.cells
    bonus = ALIKE / 2 if has_cells and one.model_extra == other.model_extra else 0
    return SequenceMatcher(None, fold(one.name), fold(other.name)).quick_ratio() * 0.8 + bonus
