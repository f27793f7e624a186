"""The keys of a part that hold a record, a list of records, or a value for each of some names.

A record is a tick, with its own blanks under it. A list has one more record, not yet ticked.
A blank's key is its path in the part, such as "effects.0.amount".
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import get_args, get_origin

from pydantic import ValidationError

from rulewright.errors import Refused
from rulewright.rulebook.editor.blank import Blank, tick
from rulewright.rulebook.editor.key_blanks import blank_for
from rulewright.rules import Part, Ruleset
from rulewright.rules.importing.cell_values import read_list, tidy
from rulewright.rules.key_index import keys_of, lists_in
from rulewright.rules.parts import Record

Answers = Mapping[str, list[str]]


def blanks(rules: Ruleset, part: Part) -> Iterator[Blank]:
    for name in _nested_keys(part):
        if model := _record_under(part, name):
            for path, label, record in _records(part, name):
                yield tick(path, label, record is not None)
                shown = record or model.model_construct(None, **model.minimal)
                for key, facts in keys_of(model).items():
                    blank = blank_for(rules, part, shown, key)
                    yield replace(blank, key=f"{path}.{key}", under=path, goes_with=facts.goes_with)
        else:
            yield blank_for(rules, part, part, name)


def answered(part: Part, answers: Answers) -> dict[str, object]:
    """The whole new value of each key that the answers touch, as a file would hold it."""
    touched = {key.partition(".")[0] for key in answers}
    values: dict[str, object] = {}
    for name in (each for each in _nested_keys(part) if each in touched):
        if model := _record_under(part, name):
            filled = [
                _filled(model, record, path, answers)
                for path, _, record in _records(part, name)
                if any(answers.get(path, ["yes"] if record else []))
            ]
            is_list = isinstance(getattr(part, name), tuple)
            values[name] = filled if is_list else next(iter(filled), None)
        else:
            values[name] = _read_lines(type(part), name, "\n".join(answers[name])) or None
    return values


def _nested_keys(part: Part) -> Iterator[str]:
    """Not those that hold parts, which have forms of their own."""
    for name, key in keys_of(type(part)).items():
        is_asked = key.sort == "nested" and key.form != "none" and name not in lists_in(type(part))
        if is_asked and not issubclass(_record_under(part, name) or Record, Part):
            yield name


def _record_under(part: Part, name: str) -> type[Record] | None:
    kind = type(part).model_fields[name].annotation
    types = (each for each in (kind, *get_args(kind)) if isinstance(each, type))
    return next((each for each in types if issubclass(each, Record)), None)


def _records(part: Part, name: str) -> Iterator[tuple[str, str, Record | None]]:
    """Each with its path and its label."""
    key, held = keys_of(type(part))[name], getattr(part, name)
    if not isinstance(held, tuple):
        yield name, key.label, held
        return
    for place, record in enumerate(held):
        yield f"{name}.{place}", f"{key.noun.capitalize()} {place + 1}", record
    yield f"{name}.{len(held)}", f"One more {key.noun}", None


def _filled(model: type[Record], old: Record | None, path: str, answers: Answers) -> object:
    values, keys = old.model_dump() if old else dict(model.minimal), keys_of(model)
    for name, key in keys.items():
        if (answer := answers.get(f"{path}.{name}")) is None:
            continue
        typed = "\n".join(answer)
        if not typed.strip():
            values.pop(name, None)
        elif key.sort == "nested":
            values[name] = _read_lines(model, name, typed)
        else:
            values[name] = read_list(typed) if key.sort == "names" else tidy(typed)
    if choice := answers.get(f"{path}.{next(iter(keys))}"):
        # The form has hidden these, so they would linger unseen.
        hidden = [e for e in keys if keys[e].goes_with and choice[0] not in keys[e].goes_with]
        values = {name: value for name, value in values.items() if name not in hidden}
    try:
        return model.model_validate(values).model_dump(exclude_defaults=True)
    except ValidationError as error:
        reasons = []
        for each in error.errors():
            label = f"“{keys[str(each['loc'][0])].label}”" if each["loc"] else "That cannot be"
            said = each["msg"].removeprefix("Value error, ").removeprefix("Input ")
            is_missing = each["type"] == "missing"
            reasons.append(f"{label} needs an answer." if is_missing else f"{label}: {said}.")
        raise Refused(*reasons) from None


def _read_lines(model: type[Record], name: str, typed: str) -> dict[str, object]:
    kinds = get_args(get_args(model.model_fields[name].annotation)[1])
    takes_lists = any(get_origin(each) is tuple for each in kinds)
    found: dict[str, object] = {}
    for line in filter(None, map(tidy, typed.splitlines())):
        word, _, value = map(str.strip, line.partition("="))
        if not (word and value) or word in found:
            label = keys_of(model)[name].label
            raise Refused(f"Each line of “{label}” needs a name of its own, then =, then a value.")
        items = read_list(value)
        is_list = takes_lists and all(each.removeprefix("-").isdecimal() for each in items)
        found[word] = list(map(int, items)) if is_list else value
    return found
