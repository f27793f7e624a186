"""What a key may name, where that is not simply the parts of one section."""

from contextlib import suppress

from rulewright.errors import Refused
from rulewright.rules import Action, Catalog, Check, Effect, Part, Ruleset, Track
from rulewright.rules.combat.catalogs import combat_of
from rulewright.rules.parts import Key
from rulewright.rules.play_schema import MOMENTS


def choices_for(rules: Ruleset, key: Key, owner: Part) -> Catalog[Part]:
    """`owner` has the key, or the effect that has it."""
    match key.offers:
        case "occasions":
            ends = (_word(each, f"the end of a {each}") for each in MOMENTS)
            return _catalog([*rules.rests.values(), *ends])
        case "rolls":
            tracks = (each for each in rules.tracks.values() if rules.check_of(each))
            return _catalog([*rules.rolled_figures, *tracks])
        case "outcomes":
            own = [each for check in checks_of(rules, owner) for each in check.outcomes.values()]
            general = [_word(each, each) for each in Effect.GENERAL]
            return _catalog([*general, *(each for each in own if each.id not in Effect.GENERAL)])
        case "tracks":
            return _catalog([_word("=marked", "Everything marked as used"), *rules.tracks.values()])
        case "fight conditions":
            return _catalog([*combat_of(rules).conditions.values()])
        case "moves":
            return _catalog([*combat_of(rules).moves.values()])
        case "money":
            coins = (_word(coin, coin) for e in rules.currencies.values() for coin in e.coins)
            return _catalog([*rules.currencies.values(), *coins])
    return rules.section(key.refers)


def checks_of(rules: Ruleset, owner: Part) -> list[Check]:
    """The checks whose outcomes a part's effects may follow."""
    if isinstance(owner, Check):
        return [owner]
    if not (isinstance(owner, Action) and owner.check):
        return []
    rolled = []
    with suppress(Refused):
        if owner.check[0].startswith("="):
            lists = rules.action_lists.in_order(map(rules.action_lists.id_of, owner.lists))
            tracks: list[Track] = [rules.tracks.need(each.track) for each in lists if each.track]
            rolled = list(map(rules.check_of, tracks))
        else:
            rolled = [rules.check_of(rules.rollable(owner.check[0]))]
    return list(filter(None, rolled))


def _word(key: str, name: str) -> Part:
    return Part.model_construct(id=key, name=name)


def _catalog(parts: list[Part]) -> Catalog[Part]:
    return Catalog("choice", parts)
