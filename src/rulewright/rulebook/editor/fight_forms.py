"""The blanks of fights whose keys depend on one another, or name what only a fight has."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from rulewright.errors import Refused
from rulewright.rulebook.editor.blank import Blank, named, tick
from rulewright.rulebook.editor.ids import free_id
from rulewright.rulebook.editor.overlay import Overlay
from rulewright.rules import Action, Part, Ruleset, Track
from rulewright.rules.combat.block_keys import ARMS, NOTE
from rulewright.rules.combat.catalogs import BARE, combat_of, setting_of, weapons_of
from rulewright.rules.combat.schema import Combat, Foe, Manoeuvre, Property, StatKey, Weapon
from rulewright.rules.combat.stat_blocks import StatBlock, StatBlockReader
from rulewright.rules.edits import Keys
from rulewright.rules.key_index import keys_of
from rulewright.rules.play_schema import ActionRoll
from rulewright.rules.schema_slots import slot_at

STAT, GIVES = "stat ", "gives"
SECTIONS = {
    "morale": "Foes with a morale figure may flee",
    "award": "Beaten foes earn a reward",
    "hands": "Two weapons can be held at once",
    "parry": "Blows can be parried",
    "grapple": "A hold is won by a contest",
}
HIT_DICE = "hit_dice"
OF_A_ROLLED_MOVE = ("to_hit", "automatic", "extra_parry", "effects")
# Where every move is an action, the other keys of these are seldom wanted.
USUAL_WITH_ACTIONS: dict[type[Part], tuple[str, ...]] = {
    Combat: (
        *("pools", "initiative_roll", "order", "initiative", "first", "tie_break"),
        *("simultaneous", "unarmed", "morale", "award"),
    ),
    Weapon: ("damage", "speed", "track", "tags"),
    Manoeuvre: ("action", "initiative"),
    Property: ("when", "missile", "reloads", "ammunition", "natural"),
}

Answers = Mapping[str, list[str]]


def adapted(rules: Ruleset, part: Part, blanks: list[Blank]) -> list[Blank]:
    """`blanks` are those that the schema gives, after the name and the description."""
    if isinstance(part, Foe):
        stats = list(_stats_of(rules, part))
        return [*stats, *(replace(each, is_rare=each.is_rare or bool(stats)) for each in blanks)]
    if isinstance(part, StatKey):
        rest = [each for each in blanks if each.key not in ("sets", "means")]
        return [_gives(rules, part), *rest]
    if isinstance(part, Manoeuvre) and part.action:
        blanks = [each for each in blanks if not _is_rolled(each.key)]
    if isinstance(part, ActionRoll) and part.check:
        blanks = [replace(each, value=("",)) if each.key == "formula" else each for each in blanks]
    if isinstance(part, Combat):
        blanks += [tick(key, words, bool(getattr(part, key))) for key, words in SECTIONS.items()]
    usual = USUAL_WITH_ACTIONS.get(type(part))
    if usual and not combat_of(rules).roll:
        blanks = [e if e.under else replace(e, is_rare=e.key not in usual) for e in blanks]
    return [_with_choices(rules, part, each) for each in blanks]


def fill(draft: Overlay, part: Part, path: Keys, answers: Answers) -> tuple[Overlay, Answers]:
    """Sets the keys that must change together, and gives back the other answers."""
    rest, values = dict(answers), dict[str, object]()

    def take(key: str) -> str:
        return "".join(rest.pop(key, [])).strip()

    if isinstance(part, StatKey) and any(rest.get(HIT_DICE, ())):
        values = dict.fromkeys(("sets", "means", "default", "required"))
        rest = {key: each for key, each in rest.items() if key not in (GIVES, *values)}
    elif isinstance(part, StatKey) and rest.keys() & {GIVES, HIT_DICE}:
        key, _, value = take(GIVES).partition(":")
        if key not in ("sets", "means"):
            raise Refused("Choose what it gives.")
        values = {"sets": None, "means": None, key: value}
        rest[HIT_DICE] = []
        values |= {} if "default" in rest else {"default": None}
    elif isinstance(part, ActionRoll) and any(rest.get("check", ())):
        take("formula")
        values = {"formula": None, "check": take("check")}
    elif isinstance(part, ActionRoll) and part.check and rest.keys() & {"check", "formula"}:
        take("check")
        values = {"check": None, "formula": take("formula") or ActionRoll.minimal["formula"]}
    elif isinstance(part, Manoeuvre) and any(rest.get("action", ())):
        rest = {key: each for key, each in rest.items() if not _is_rolled(key)}
        values = {**dict.fromkeys(OF_A_ROLLED_MOVE), "action": take("action")}
    elif isinstance(part, Combat):
        for key in (each for each in SECTIONS if each in answers):
            draft = _with_section(draft, part, key, bool(take(key)))
    elif isinstance(part, Foe):
        typed = {key.removeprefix(STAT): take(key) for key in answers if key.startswith(STAT)}
        if typed:
            line = take("line") if "line" in rest else part.line
            values = {"line": _with_stats(draft.rules, line, typed)}
    changes = {(*path, key): value for key, value in values.items()}
    return draft.set_values(changes) if changes else draft, rest


def unset_figures(rules: Ruleset) -> list[str]:
    """What a new key of a stat block might give."""
    used = {each.sets for each in combat_of(rules).stats.values()}
    return [key for key, _ in _figures(rules) if key not in used]


def _is_rolled(key: str) -> bool:
    return key.partition(".")[0] in OF_A_ROLLED_MOVE


def _with_section(draft: Overlay, combat: Combat, key: str, is_wanted: bool) -> Overlay:
    """Once it is there, it has a form of its own."""
    if is_wanted == bool(getattr(combat, key)):
        return draft
    values: dict[Keys, object] = {("combat", key): None}
    if is_wanted and (model := slot_at(("combat", key)).model):
        values["combat", key] = model.minimal
    if is_wanted and key == "morale":
        if all(each.means != key for each in combat.stats.values()):
            values["combat", "stats", free_id(draft.rules, key, combat.stats)] = {"means": key}
    elif is_wanted and key == "award":
        earned = (each for each in draft.rules.currencies.values() if not each.stands_in_for)
        currency = min(earned, key=lambda each: each.is_money, default=None)
        if currency is None:
            raise Refused("A reward needs a currency. Add one under “The sheet” first.")
        values["combat", key] = {"currency": currency.id, "amount": 1}
    return draft.set_values(values)


def _with_choices(rules: Ruleset, part: Part, blank: Blank) -> Blank:
    combat = rules.book.combat
    if combat is None:
        return blank
    if isinstance(part, Weapon) and blank.key == "tags":
        return replace(
            blank, value=part.tags, sort="many", options=named(combat.properties.values())
        )
    if isinstance(part, Combat) and blank.key == "unarmed":
        own = named(each for each in weapons_of(rules).values() if each is not BARE)
        return replace(blank, sort="one", options=(("", "Not set"), *own))
    is_armed = any(each.track for each in weapons_of(rules).values())
    if blank.key == "check" and isinstance(part, Action | ActionRoll) and is_armed:
        first, *others = blank.options
        return replace(blank, options=(first, ("=wielded.track", "The weapon's skill"), *others))
    return blank


def _figures(rules: Ruleset) -> Iterator[tuple[str, str]]:
    pools = (each for each in rules.pools.values() if not each.of_action)
    kind = rules.default_kind.id
    yield from named(each for each in rules.values.values() if each.kind == kind)
    yield from named(each for each in pools if each.id not in rules.values)
    yield from named(rules.tracks.values())
    yield from named(rules.items.values())


def _gives(rules: Ruleset, stat: StatKey) -> Blank:
    options = [(f"sets:{key}", name) for key, name in _figures(rules)]
    meanings = keys_of(StatKey)["means"].words or {}
    options += [(f"means:{key}", words.capitalize()) for key, words in meanings.items()]
    chosen = f"sets:{stat.sets}" if stat.sets else f"means:{stat.means}"
    if stat.hit_dice:
        chosen = ""
    if chosen not in dict(options):
        options.insert(0, (chosen, stat.sets or "Its hit points, from hit dice"))
    return Blank(GIVES, "It gives a foe", (chosen,), "one", tuple(options))


def _stats_of(rules: Ruleset, foe: Foe) -> Iterator[Blank]:
    """None if its line cannot be read, so that the line itself is mended."""
    try:
        reader = StatBlockReader(rules)
        block = reader.block(reader.pairs(foe.line))
        found = [_stat_blank(reader, each, block) for each in reader.combat.stats.values()]
    except Refused:
        return
    yield from found
    for score in rules.scores.values():
        if not score.track and score.kind == rules.default_kind.id:
            value = block.stats.get(score.id, ("",))
            yield Blank(STAT + score.id, score.name, value, hint=f"Usually {score.default}.")
    if NOTE not in reader.combat.stats:
        yield Blank(STAT + NOTE, "A note for its turn", (block.note,), "prose", is_rare=True)


def _stat_blank(reader: StatBlockReader, stat: StatKey, block: StatBlock) -> Blank:
    given, label = block.stats.get(stat.id, ()), stat.name[:1].upper() + stat.name[1:]
    text = ("/" if stat.means == "damage" else " + ").join(given)
    hint = f"Usually {stat.default}." if stat.default else ""
    hint = "If it has no weapon." if stat.means == "damage" else hint
    blank = Blank(STAT + stat.id, label, (text,), hint=hint)
    part = setting_of(reader.rules, stat).part if stat.sets else None
    if isinstance(part, Track):
        options = named(reader.rules.steps_of(part).values())
    elif stat.means in ARMS and stat.means != "spare":
        options = named(reader.weapons.values())
    else:
        return blank
    return replace(blank, sort="one", options=(("", "Not set"), *options))


def _with_stats(rules: Ruleset, line: str, typed: Mapping[str, str]) -> str:
    reader = StatBlockReader(rules)
    old = reader.block(reader.pairs(line))
    old = replace(old, stats={key: each for key, each in old.stats.items() if key not in typed})
    old = replace(old, note="") if NOTE in typed else old
    new = reader.block((key, text) for key, text in typed.items() if text)
    return reader.written(reader.overlaid(old, new))
