"""The blank for one key, as the schema declares it."""

from dataclasses import replace
from typing import Literal, get_args, get_origin

from rulewright.rulebook.choices import choices_for
from rulewright.rulebook.editor.blank import Blank, named, tick
from rulewright.rulebook.formula_text import cell_text
from rulewright.rules import Action, Check, Part, PoolRule, Ruleset, Track
from rulewright.rules.key_index import keys_of
from rulewright.rules.parts import Record


def blank_for(rules: Ruleset, part: Part, record: Record, name: str) -> Blank:
    """`record` is the part, or one inside it. That may be new, and lack a key that it needs."""
    key, value = keys_of(type(record))[name], getattr(record, name, "")
    if isinstance(record, Check) and name == "total" and name not in record.model_fields_set:
        # Its default depends on the roll.
        value = ""
    hint = key.help.replace("`", "") if key.hint is None else key.hint
    blank = Blank(name, key.label, (cell_text(value),), hint=hint, is_rare=key.form == "rare")
    kind = type(record).model_fields[name].annotation
    types = (kind, *get_args(kind))
    words = [word for each in types if get_origin(each) is Literal for word in get_args(each)]
    if isinstance(value, bool):
        # A label that is only the key, such as "Natural", does not explain itself.
        hint = hint if key.label == name.replace("_", " ").capitalize() else ""
        return replace(tick(name, key.label, value), hint=hint, is_rare=blank.is_rare)
    if isinstance(value, dict):
        lines = (f"{word} = {cell_text(each)}" for word, each in value.items())
        return replace(blank, value=("\n".join(lines),), sort="lines")
    if words:
        said = key.words or {}
        return replace(blank, sort="one", options=tuple((e, said.get(e, e)) for e in words))
    if isinstance(part, Track) and name == "parent":
        kin = (e.name for e in rules.tracks.values() if e.ladder == part.ladder and e is not part)
        choices = (("", "Nothing"), *((each, each) for each in kin))
        return replace(blank, value=(rules.tracks.name_of(value),), sort="one", options=choices)
    if key.refers or key.offers:
        known = choices_for(rules, key, part)
        others = (e for e in known.values() if (type(e), e.id) != (type(part), part.id))
        offered = named(e for e in others if not (isinstance(e, PoolRule) and e.of_action))
        if key.sort == "names" and key.offers != "rolls":
            chosen = tuple(map(known.id_of, value))
            hint = "" if key.offers else hint
            return replace(blank, value=chosen, sort="many", options=offered, hint=hint)
        if key.sort == "names":
            value = next(iter(value), "")
            if isinstance(part, Action) and name == "check" and rules.action_lists:
                offered = (("=track", "What its list goes by"), *offered)
        choices = (("", "Not set"), *offered)
        if isinstance(part, Track) and name == "check":
            choices += (("none", "Never rolled"),)
        return replace(blank, value=(known.id_of(value),), sort="one", options=choices, hint="")
    if key.sort in ("formula", "condition"):
        return replace(blank, sort="formula")
    return replace(blank, sort="prose") if key.sort == "prose" else blank
