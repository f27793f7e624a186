"""A part of the rules as blanks to fill in, so that nobody needs to know how a file spells it."""

from collections.abc import Mapping
from dataclasses import replace

from rulewright.errors import Refused
from rulewright.rulebook.editor import coins, fight_forms, nested_forms, new_parts, outcomes
from rulewright.rulebook.editor.blank import Blank, named, tick
from rulewright.rulebook.editor.formula_names import FormulaNames, names_at
from rulewright.rulebook.editor.ids import free_id, plain_word
from rulewright.rulebook.editor.key_blanks import blank_for
from rulewright.rulebook.editor.overlay import Overlay
from rulewright.rulebook.formula_text import cell_text, spaced
from rulewright.rulebook.part_lists import GAME, list_called
from rulewright.rules import (
    Check,
    Column,
    Currency,
    Part,
    Ruleset,
    Step,
    fold,
)
from rulewright.rules.edits import Keys
from rulewright.rules.fields import items_in, options, written
from rulewright.rules.importing.cell_values import tidy
from rulewright.rules.key_index import plain_keys
from rulewright.rules.parts import OpenPart
from rulewright.rules.play_index import REST
from rulewright.rules.schema import Outcome
from rulewright.sheet.input_validation import clean_name

COINS = "coins"


def blanks(rules: Ruleset, parts: str, key: str) -> list[Blank]:
    found = list_called(rules, parts)
    part = found.need(key)
    keys = ["name", "text"] if parts == GAME else plain_keys(type(part))
    path = found.path_of(part)
    asked = [blank_for(rules, part, part, each) for each in keys]
    asked += nested_forms.blanks(rules, part)
    name, text, *rest = (_by_names(rules, path, each) for each in asked)
    rest = fight_forms.adapted(rules, part, rest)
    if isinstance(part, Outcome):
        check = rules.checks[path[1]]
        rest = [_place_of(check, part) if each.key == "before" else each for each in rest]
    own: list[Blank] = []
    if isinstance(part, Step):
        own = [Blank(k, spaced(k).capitalize(), (cell_text(c),)) for k, c in part.cells.items()]
    elif isinstance(part, OpenPart):
        own = [_field(rules, part, column) for column in found.fields.values()]
    elif isinstance(part, Currency):
        hint = f"Optional. Each with its worth in the smallest: {coins.EXAMPLE}"
        own = [Blank(COINS, "Coins", (coins.coins_line(part),), hint=hint)]
    return [
        name,
        text,
        *own,
        *(each for each in rest if each.options or each.sort != "many" or each.value),
    ]


def fill(draft: Overlay, parts: str, key: str, answers: Mapping[str, list[str]]) -> Overlay:
    """Sets the blanks that are answered, and gives every reason at once if any cannot be."""
    reasons: list[str] = []
    found, asked = list_called(draft.rules, parts), blanks(draft.rules, parts, key)
    part = found.need(key)
    path = found.path_of(part)
    answers = {
        e.key: _by_ids(draft.rules, path, e, answers[e.key]) for e in asked if e.key in answers
    }
    draft, answers = fight_forms.fill(draft, part, path, answers)
    nested = nested_forms.answered(part, answers)
    for name, value in nested.items():
        draft = draft.set_whole((*path, name), value)
    for blank in asked:
        if blank.key not in answers or blank.key.partition(".")[0] in nested:
            continue
        typed = ", ".join(answers[blank.key])
        try:
            if parts == "currencies" and blank.key == COINS:
                draft = coins.set_coins(draft, key, typed)
            elif isinstance(part, Outcome) and blank.key == "before":
                check = draft.rules.checks[path[1]]
                draft = draft.set_values(outcomes.moved(draft.rules, check, part.id, typed))
            elif isinstance(part, Check) and blank.key == "total":
                # Its default depends on the roll, so whatever is typed is written.
                draft = draft.set_values({(*path, "total"): tidy(typed) or None})
            elif blank.sort == "many" and not typed and blank.key == "tags":
                draft = draft.set_values({(*path, blank.key): []}, usual=[])
            elif blank.sort == "many" and typed:
                # Ticked ids need no reading, and one may hold a comma or a slash.
                draft = draft.set_values({(*path, blank.key): answers[blank.key]})
            else:
                empty = {"tick": "no", "many": "none"}.get(blank.sort, "")
                draft = draft.set_key(found, part, blank.key, typed or empty)
        except Refused as refusal:
            reasons += refusal.reasons
    if reasons:
        raise Refused(*reasons)
    return draft


def usual_model(rules: Ruleset, parts: str) -> Part | None:
    """What a new part had better be a copy of, since it could not stand alone."""
    found = list_called(rules, parts)
    last = next(reversed(list(found.parts.values())), None)
    if isinstance(last, Check):
        # One that a score rolls reads that score, which its copy would not have.
        of_figures = [rules.check_of(each) for each in rules.rolled_figures]
        return next((each for each in rules.checks.values() if each not in of_figures), None)
    if last is None or found.model.minimal:
        return None
    needs_keys = any(field.is_required() for field in type(last).model_fields.values())
    return last if needs_keys or isinstance(last, Step) or any(found.table_cells(last)) else None


def add(draft: Overlay, parts: str, name: str, like: str = "", after: str = "") -> Overlay:
    found, name = list_called(draft.rules, parts), clean_name(name)
    if found.fixed:
        raise Refused("Nothing can be added to this list.")
    found.must_be_free(name)
    if fold(name) in map(fold, draft.removed(parts)):
        raise Refused(f"{name} was removed from this list. Bring it back, or use another name.")
    if parts == "rests":
        draft = _with_implied_rest(draft, name)
    key = free_id(draft.rules, name, found.namesakes) if found.key.in_formulas else name
    path = (*found.path, key)
    values: dict[tuple[str, ...], object] = {(*path, "name"): name}
    if not like:
        start = new_parts.start_of(draft.rules, found, name)
        values |= {(*path, each): value for each, value in start.items()}
    draft = draft.add(parts, key, like, after).set_values(values)
    return new_parts.with_consequences(draft, found, key, bool(like))


def _with_implied_rest(draft: Overlay, new: str) -> Overlay:
    """Another kind of rest must not take the place of the one that [combat] makes."""
    rules = draft.rules
    if rules.book.rests or not rules.rests:
        return draft
    if rules.rests.match(new):
        raise Refused("These rules have that rest already. What it heals is under Fights.")
    return draft.set_values({("rests", REST, "name"): rules.rests[REST].name})


def add_step_column(draft: Overlay, parts: str, name: str) -> Overlay:
    """Every step gets it, at 0."""
    found = list_called(draft.rules, parts)
    steps = [each for each in found.parts.values() if isinstance(each, Step)]
    key = plain_word(clean_name(name))
    if not steps:
        raise Refused("Only steps can be given a column here.")
    if key in Step.model_fields or key in map(fold, steps[0].cells):
        raise Refused(f"The steps already have “{spaced(key)}”.")
    if found.untrained and found.untrained.cells:
        steps.append(found.untrained)
    return draft.set_values({(*found.path_of(step), key): 0 for step in steps})


def _by_names(rules: Ruleset, path: Keys, blank: Blank) -> Blank:
    if blank.sort != "formula" or not blank.value[0]:
        return blank
    return replace(blank, value=(_names_for(rules, path, blank).shown(blank.value[0]),))


def _by_ids(rules: Ruleset, path: Keys, blank: Blank, typed: list[str]) -> list[str]:
    if blank.sort != "formula":
        return typed
    return [_names_for(rules, path, blank).written(each) for each in typed]


def _names_for(rules: Ruleset, path: Keys, blank: Blank) -> FormulaNames:
    return names_at(rules, (*path, *blank.key.split(".")))


def _place_of(check: Check, outcome: Outcome) -> Blank:
    order = list(check.outcomes)
    after = next(iter(order[order.index(outcome.id) + 1 :]), "")
    others = (each for each in check.outcomes.values() if each.id != outcome.id)
    places = (*((each.id, f"Before {each.name}") for each in others), ("", "Last"))
    return Blank("before", "It is tried", (after,), "one", places)


def _field(rules: Ruleset, part: OpenPart, column: Column) -> Blank:
    cell, words = written(part, column), spaced(column.name)
    if column.type == "yes/no":
        return tick(column.id, words, cell is True)
    if not column.among:
        return Blank(column.id, words, (cell_text(cell),), hint=column.text)
    known = options(rules, column)
    chosen = tuple(known.id_of(str(each)) for each in items_in(cell))
    if column.many:
        return Blank(column.id, words, chosen, "many", named(known.values()), column.text)
    choices = (("none", "None"), *named(known.values()))
    return Blank(column.id, words, chosen or ("none",), "one", choices, column.text)
