"""What a new part begins with, so that it fits its game and does something at once."""

from collections import Counter
from contextlib import suppress
from statistics import median_low

from rulewright.errors import Refused
from rulewright.formula import as_number
from rulewright.rulebook.editor import fight_forms, outcomes
from rulewright.rulebook.editor.document_paths import copy_of
from rulewright.rulebook.editor.overlay import Overlay
from rulewright.rulebook.editor.samples import rollables, sample_sheet
from rulewright.rulebook.part_lists import PartList
from rulewright.rules import (
    Action,
    Catalog,
    Check,
    Column,
    Group,
    Ladder,
    Part,
    PoolRule,
    Rest,
    Ruleset,
    Score,
)
from rulewright.rules.combat.catalogs import combat_of
from rulewright.rules.combat.schema import Foe, Manoeuvre, StatKey, Weapon
from rulewright.rules.edits import Keys
from rulewright.rules.fields import options, written
from rulewright.rules.parts import OpenPart
from rulewright.rules.play_schema import Defence
from rulewright.rules.sale import is_for_sale
from rulewright.rules.schema import Limit, Outcome
from rulewright.sheet.pools import level_of

Start = dict[str, object]
EMPTY_CELLS: Start = {"number": 0, "text": "none", "dice": "1d6", "yes/no": False}


def start_of(rules: Ruleset, found: PartList, name: str) -> Start:
    """The keys of a part that is no copy."""
    start, model = dict(found.model.minimal), found.model
    required = (each for each in found.fields.values() if each.default is None)
    start |= {each.id: _usual_cell(rules, found, each) for each in required}
    if model is Score:
        start |= _score(rules)
    elif model is Limit and rules.scores:
        start["most"] = max(_score_range(rules, each)[1] for each in rules.scores.values())
    elif model is Ladder:
        start |= _ladder(rules)
    elif model is Group:
        start["pick"] = {"optional": True}
    elif model is Check:
        outcome = {"when": "total >= target", "success": True}
        start |= {"roll": "2d6", "target": 7, "outcomes": {"success": outcome, "failure": {}}}
    elif model is Outcome:
        start["when"], start["success"] = outcomes.first_condition(rules, _check_of(rules, found))
    elif model is PoolRule:
        start |= _pool(rules)
    elif model is Action and rules.action_lists:
        start |= {"lists": next(iter(rules.action_lists)), "level": 1}
    elif model is Rest and any(each.life for each in rules.pools.values()):
        start["effects"] = [{"heal": "days"}]
    elif model is Defence:
        start["check"] = _defence(rules, rules.actions[found.path[1]])
    elif model in (Weapon, Foe, StatKey):
        start |= _in_fights(rules, found, name)
    return start


def with_consequences(draft: Overlay, before: PartList, key: str, is_copy: bool) -> Overlay:
    """What else must change once the part is in its list."""
    rules, values = before.rules, dict[Keys, object]()
    if before.model is Outcome:
        check = _check_of(rules, before)
        values = outcomes.placed(rules, check, [key, *check.outcomes])
        values.setdefault((*before.path, key, "before"), None)
        if draft.written((*before.path, key, "when")) is None:
            is_good = bool(draft.written((*before.path, key, "success")))
            values[*before.path, key, "when"] = outcomes.first_condition(rules, check, is_good)[0]
    elif before.model is Manoeuvre and not is_copy and not combat_of(rules).roll:
        values = _action_for_move(draft, key)
    return draft.set_values(values) if values else draft


def _check_of(rules: Ruleset, found: PartList) -> Check:
    return rules.checks[found.path[1]]


def _usual_cell(rules: Ruleset, found: PartList, column: Column) -> object:
    parts = (each for each in found.parts.values() if isinstance(each, OpenPart))
    cells = [cell for each in parts if (cell := written(each, column)) is not None]
    if cells:
        commonest = Counter(map(str, cells)).most_common(1)[0][0]
        return next(each for each in cells if str(each) == commonest)
    return next(iter(options(rules, column)), EMPTY_CELLS[column.type])


def _score(rules: Ruleset) -> Start:
    """On the scale of the others."""
    others = [each for each in rules.scores.values() if each.kind == rules.default_kind.id]
    if not others:
        return {}
    last = next((each for each in reversed(others) if not each.track), others[-1])
    least, most = _score_range(rules, last)
    start: Start = {"default": min(max(last.default, least), most), "least": least, "most": most}
    if last.track:
        return start if last.point_buy else start | {"default": least}
    return start | {key: value for key in ("roll", "check") if (value := getattr(last, key))}


def _score_range(rules: Ruleset, score: Score) -> tuple[int, int]:
    track = rules.tracks.match(score.track) if score.track else None
    numbers = [each.number or 0 for each in rules.steps_of(track).values()] if track else []
    return (min(numbers), max(numbers)) if numbers else (score.least, score.most)


def _pool(rules: Ruleset) -> Start:
    """As large as the others usually are, and back after the first kind of rest."""
    start: Start = {"refills": next(iter(rules.rests))} if rules.rests else {}
    with suppress(Refused):
        sheet = sample_sheet(rules)
        levels = (level_of(sheet, each) for each in rules.pools.values() if not each.of_action)
        if sizes := [each.most for each in levels if each and each.most]:
            start["most"] = median_low(sizes)
    return start


def _ladder(rules: Ruleset) -> Start:
    """Paid for as the longest list is, at what its first steps cost."""
    kind = rules.default_kind.id
    sold = [each for each in rules.ladders.values() if is_for_sale(each, kind)]
    longest = max(sold, key=lambda each: len(rules.tracks_on(each)), default=None)
    if longest is None:
        own = (e.id for e in rules.currencies.values() if e.suits(kind) and not e.stands_in_for)
        currency = next(own, None)
        return {"currency": currency} if currency else {"for_sale": False}
    sheet, prices = sample_sheet(rules), list[int]()
    for track in rules.tracks_on(longest)[:10]:
        with suppress(Refused):
            for step in sheet.steps_ahead(track)[:1]:
                price = as_number(sheet.list_price(track, step).value)
                prices += [price // 1] if price and price >= 1 else []
    return {"currency": longest.currency, "steps": {"Learnt": {"price": median_low(prices or [1])}}}


def _defence(rules: Ruleset, action: Action) -> object:
    others = (name for each in action.defences.values() for name in each.check)
    own = (name for name in action.check if not name.startswith("="))
    every = (each.id for each in rollables(rules, action.kind))
    found = next((name for names in (others, own, every) for name in names), None)
    if action.opposed:
        raise Refused(f"{action.name} is opposed. Set “Opposed by” to nothing, and then add one.")
    if found is None:
        raise Refused("A defence is a roll, and these rules have nothing to roll yet.")
    return found


def _in_fights(rules: Ruleset, found: PartList, name: str) -> Start:
    combat = combat_of(rules)
    if found.model is Weapon:
        armed = (each for each in combat.weapons.values() if each.id != combat.unarmed)
        model = next(armed, None) or Weapon()
        return {"damage": model.damage or "1d6"} | ({"track": model.track} if model.track else {})
    if found.model is Foe:
        needed = (f"{key} 10" for key, stat in combat.stats.items() if stat.required)
        return {"line": next((each.line for each in combat.foes.values()), ", ".join(needed))}
    unset = fight_forms.unset_figures(rules)
    namesake = rules.values.match(name) or rules.tracks.match(name) or rules.pools.match(name)
    sets = namesake.id if namesake else next(iter(unset), None)
    return {"sets": sets} if sets else {"means": "level"}


def _action_for_move(draft: Overlay, key: str) -> dict[Keys, object]:
    """The action of its name or else, under that name, a copy of the ordinary attack's."""
    rules, moves = draft.rules, combat_of(draft.rules).moves
    actions: Catalog[Part] = rules.section("actions")
    if own := actions.match(key):
        return {("combat", "moves", key, "action"): own.id}
    first = actions.match(next(iter(moves.values())).action)
    model = draft.written(("actions",)) if first else None
    copy = copy_of(model, (first.id,)) if first and isinstance(model, dict) else {"targets": 1}
    action = {name: each for name, each in copy.items() if name not in ("name", "text")}
    return {("actions", key): action, ("combat", "moves", key, "action"): key}
