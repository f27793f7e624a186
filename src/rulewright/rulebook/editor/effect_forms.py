"""Grants, gates, modifiers, costs and effects as blanks to fill in."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from pydantic import ValidationError

from rulewright.errors import Refused
from rulewright.rulebook.choices import choices_for
from rulewright.rulebook.editor.blank import Blank, Options, named, tick
from rulewright.rulebook.editor.formula_names import FormulaNames, names_at
from rulewright.rulebook.editor.overlay import Overlay
from rulewright.rulebook.editor.patterns import patterns
from rulewright.rulebook.formula_text import cell_text
from rulewright.rulebook.part_lists import list_called
from rulewright.rulebook.rule_text import RuleText
from rulewright.rules import Action, Catalog, Check, Effect, Grant, Part, Rest, Ruleset
from rulewright.rules.edits import Keys
from rulewright.rules.effects import Conditional, effect_lists
from rulewright.rules.importing.cell_values import read_number, tidy
from rulewright.rules.key_index import keys_of, lists_in
from rulewright.rules.parts import Key
from rulewright.rules.secrets import kept_from
from rulewright.sheet.requests import CHECK, PRICE

OPTIONAL = ("when", "choose", "rounds", "on")
USUAL_TARGET = "target"


@dataclass(frozen=True)
class Place:
    """One of a part's effects. Without an id, it is a new one."""

    parts: str
    part: str
    under: str
    id: str = ""


def effects_of(rules: Ruleset, parts: str, key: str) -> list[tuple[Place, str]]:
    """Each with its sentence."""
    part = list_called(rules, parts).need(key)
    owner = parts.partition(".")[2] or key
    family = rules.ladders.get(owner) or rules.groups.get(owner)
    words = RuleText(kept_from(rules, True), family)
    return [
        (Place(parts, key, under, name), words.effect(effect, part))
        for under, effects in effect_lists(part).items()
        for name, effect in effects.items()
    ]


def blanks(rules: Ruleset, place: Place, pattern: str = "") -> list[Blank]:
    """A new effect follows the pattern, and an old one shows the keys that it has."""
    part = list_called(rules, place.parts).need(place.part)
    if place.id:
        effect = _effect(part, place)
        keys = keys_of(type(effect))
        given = (key for key in keys if key in effect.model_fields_set - keys_of(Part).keys())
        values = {key: getattr(effect, key) for key in sorted(given, key=lambda k: keys[k].order)}
        tracks = filter(None, map(rules.tracks.match, values.get("track", ())))
        ladders = {track.ladder for track in tracks}
        ladder = ladders.pop() if len(ladders) == 1 else values.get("ladder", "")
        if type(effect) is Grant and not (effect.currency or effect.value or effect.is_in_play):
            values["choose"] = effect.choose or ""
    else:
        shape = next((each for each in patterns(rules, part) if each.key == pattern), None)
        if shape is None:
            raise Refused(f"{part.name} cannot have that.")
        keys = keys_of(lists_in(type(part))[shape.under])
        values, ladder = {key: shape.start.get(key, "") for key in shape.keys}, shape.ladder
    if lists_in(type(part)).get(place.under) is Effect:
        values |= _aims(part, values)
    values.setdefault("when", "")
    found = [_blank(rules, part, key, keys[key], value, ladder) for key, value in values.items()]
    return [
        replace(each, value=(names_in(rules, place, each.key).shown(each.value[0]),))
        if each.sort == "formula"
        else each
        for each in found
    ]


def names_in(rules: Ruleset, place: Place, key: str) -> FormulaNames:
    """For a formula of an effect or, if the place is under nothing, of the part itself."""
    found = list_called(rules, place.parts)
    inner = (place.under, place.id) if place.under else ()
    return names_at(rules, (*found.path_of(found.need(place.part)), *inner, *key.split(".")))


def fill(draft: Overlay, place: Place, pattern: str, answers: Mapping[str, list[str]]) -> Overlay:
    written: dict[str, object] = {}
    part = list_called(draft.rules, place.parts).need(place.part)
    keys = keys_of(lists_in(type(part)).get(place.under, Part))
    asked = blanks(draft.rules, place, pattern)
    # Harm and healing go to the life pool, unless they name another.
    has_usual_pool = any(each.key in ("harm", "heal") for each in asked)
    optional = (*OPTIONAL, "pool") if has_usual_pool else OPTIONAL
    for blank in asked:
        typed = [text for text in map(tidy, answers.get(blank.key, [])) if text]
        if blank.sort == "formula":
            typed = list(map(names_in(draft.rules, place, blank.key).written, typed))
        if blank.sort == "many" and not typed and blank.key not in optional:
            raise Refused("Tick at least one.")
        if blank.sort == "tick":
            written[blank.key] = bool(typed) or None
        elif len(typed) == 1:
            is_figure = blank.key in keys and keys[blank.key].sort in ("formula", "number")
            number = read_number(typed[0]) if is_figure else None
            written[blank.key] = typed[0] if number is None else number
        else:
            written[blank.key] = typed or None
        if written[blank.key] is None and blank.sort != "tick" and blank.key not in optional:
            raise Refused(f"“{blank.label}” needs an answer.")
    if place.under == "effects" and written.get("to") == USUAL_TARGET:
        written["to"] = None
    return stored(draft, place, written)


def _effect(part: Part, place: Place) -> Conditional:
    known = effect_lists(part).get(place.under, {})
    if place.id not in known:
        raise Refused(f"{part.name} no longer has that.")
    return known[place.id]


def stored(draft: Overlay, place: Place, values: dict[str, object] | None) -> Overlay:
    """Without values, the effect is removed."""
    return draft.set_values(changes_to(draft, {place: values}))


def changes_to(
    draft: Overlay, effects: Mapping[Place, dict[str, object] | None]
) -> dict[Keys, object]:
    """The values to set, for any number of effects at once."""
    changes: dict[Keys, object] = {}
    lists: dict[Keys, dict[str, dict[str, object]]] = {}
    for place, values in effects.items():
        found = list_called(draft.rules, place.parts)
        part = found.need(place.part)
        if place.id or place.under not in effect_lists(part):
            _effect(part, place)
        path = (*found.path_of(part), place.under)
        now = draft.written(path)
        before = now if isinstance(now, dict) else {}
        held = lists.setdefault(path, dict(before))
        key = place.id or next(f"Added {n}" for n in range(1, 10_000) if f"Added {n}" not in held)
        if values is None:
            del held[key]
        else:
            merged = {**held.get(key, {}), **values}
            held[key] = {name: value for name, value in merged.items() if value is not None}
            try:
                lists_in(type(part))[place.under].model_validate(held[key])
            except ValidationError as error:
                raise Refused(*(f"{each['msg']}." for each in error.errors())) from None
        if all(each.isdecimal() for each in before):
            changes[path] = list(held.values())
        elif values is None:
            changes[*path, key] = None
        else:
            changes |= {(*path, key, name): value for name, value in values.items()}
    return changes


def _aims(part: Part, values: Mapping[str, object]) -> dict[str, object]:
    """The blanks that any effect of this part may fill in."""
    extra: dict[str, object] = {"rounds": ""} if "condition" in values else {}
    if isinstance(part, Action) and part.targets:
        extra["to"] = USUAL_TARGET
    if isinstance(part, Check) or (isinstance(part, Action) and part.check):
        extra["on"] = ()
    return {key: value for key, value in extra.items() if key not in values}


def _blank(rules: Ruleset, part: Part, name: str, key: Key, value: object, ladder: str) -> Blank:
    text, family = cell_text(value), rules.ladders.get(ladder)
    if key.sort == "tick":
        return tick(name, key.label, value is True)
    if key.words:
        return Blank(name, key.label, (text,), "one", tuple(key.words.items()))
    is_own = isinstance(part, Check | Action | Rest) and name in ("mark", "track")
    if (key.refers or key.offers) and ("=" not in text or (is_own and text == "=track")):
        known = choices_for(rules, key, part)
        offered = named(
            rules.tracks_on(family) if family and key.refers == "tracks" else known.values()
        )
        if is_own:
            offered = (("=track", "The one in question"), *offered)
        if key.sort != "names":
            return Blank(name, key.label, (known.id_of(text),), "one", offered)
        chosen = tuple(map(known.id_of, value if isinstance(value, tuple) else ()))
        return Blank(name, key.label, chosen, "many", offered, key.hint or "")
    if name == "step" and family and "=" not in text:
        steps = Catalog("step", family.steps.values())
        return Blank(name, key.label, (steps.id_of(text),), "one", named(steps.values()))
    if name == "to":
        return Blank(name, key.label, (text,), "one", _targets(rules, ladder))
    blank = Blank(
        name, key.label, (text,), hint=key.hint or "", is_rare=name == "when" and not text
    )
    return replace(blank, sort="formula") if key.sort == "formula" else blank


def _targets(rules: Ruleset, ladder: str) -> Options:
    usual = ((CHECK, "Checks"), (PRICE, "Prices"))
    if ladder in rules.ladders:
        return (*usual, *named(rules.ladders[ladder].values.values()))
    return (*usual, *named(rules.scores.values()), *named(rules.values.values()))
