"""Stat blocks as people type them: a count, a name, and keys with their values."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from rulewright.errors import Refused, suggestion
from rulewright.formula import parse_roll
from rulewright.rules.catalog import Catalog, fold
from rulewright.rules.combat import Combat, Manoeuvre, Meaning, Stat, Tactic, Weapon
from rulewright.rules.ruleset import Ruleset

MOST_COMBATANTS = 100
MOST_ATTACKS = 20
MOST_SPARES = 10
LARGEST_FIGURE = 100_000
LONGEST_LINE = 500
LONGEST_NAME = 80
DEFAULT_TACTIC = "default"
UNTRAINED = "none"
OWN_KEYS = ("name", "side", "count", "tactic", "character")
ARMS: tuple[Meaning, ...] = ("weapon", "offhand", "spare")
_PLURALS = (("", ""), ("s", ""), ("es", ""), ("ves", "f"), ("ies", "y"), ("men", "man"))


@dataclass(frozen=True)
class Block:
    """`stats` are by the id of a stat or a score, and hold ids, numbers or dice as text."""

    name: str = ""
    side: str = ""
    count: int = 1
    tactic: str = ""
    character: str = ""
    stats: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    grades: Mapping[str, str] = field(default_factory=dict)
    """By weapon, a step that it has in place of the block's."""


class SavedFoe(NamedTuple):
    name: str
    line: str


def combat_of(rules: Ruleset) -> Combat:
    if rules.book.combat is None:
        raise Refused(f"{rules.name} has no [combat] section, so it has no fights.")
    return rules.book.combat


@lru_cache(maxsize=16)
def weapons_of(rules: Ruleset) -> Catalog[Weapon]:
    """The tracks of the weapon ladder, and then the weapons that [combat] lists."""
    combat = combat_of(rules)
    ladder = rules.ladders.match(combat.ladder)
    tracked = [
        Weapon(track=track.id, tags=track.tags, name=track.name).model_copy(update={"id": track.id})
        for track in (rules.tracks_on(ladder) if ladder else [])
    ]
    return Catalog("weapon", [*tracked, *combat.weapons.values()])


def moves_of(rules: Ruleset) -> Catalog[Manoeuvre]:
    return Catalog("move", combat_of(rules).moves.values())


def tactics_of(rules: Ruleset) -> Catalog[Tactic]:
    """Each move is a tactic too, of making that move whenever one can."""
    combat = combat_of(rules)
    single = [
        Tactic(name=move.name, moves=(move.id,)).model_copy(update={"id": move.id})
        for move in combat.moves.values()
    ]
    return Catalog("tactic", [*single, *combat.tactics.values()])


class BlockReader:
    """`saved` are stat-block lines by name, besides the foes of the rules."""

    def __init__(self, rules: Ruleset, saved: Mapping[str, str] | None = None) -> None:
        self.rules = rules
        self.combat = combat_of(rules)
        self.weapons = weapons_of(rules)
        lines = {foe.name: foe.line for foe in self.combat.foes.values()} | dict(saved or {})
        self.foes = {fold(name): SavedFoe(name, line) for name, line in lines.items()}
        self.keys = {key: key for key in OWN_KEYS}
        for score in rules.scores.values():
            if not score.track:
                self.keys |= dict.fromkeys(map(fold, (score.name, score.id)), score.id)
        for stat in self.combat.stats.values():
            self.keys |= dict.fromkeys(map(fold, (*stat.aliases, stat.name, stat.id)), stat.id)

    def line(self, text: str) -> Block:
        """A line that lacks a required key, or any weapon, builds on the saved foe of its name."""
        if len(text) > LONGEST_LINE:
            raise Refused(f"A stat block is past the limit of {LONGEST_LINE} characters.")
        counted = re.match(r"\s*(\d{1,9})\s*(?:[x×]\s|\s)\s*", text, re.IGNORECASE)
        name, rest = self._name_and_rest(text[counted.end() :] if counted else text)
        pairs = [("name", name), *self.pairs(rest)]
        block = self.block([*pairs, ("count", counted[1])] if counted else pairs)
        is_armed = self.given(block, "weapon") or self.given(block, "damage")
        return self.completed(block, build_on_saved=not is_armed)

    def pairs(self, text: str) -> list[tuple[str, str]]:
        pairs: list[tuple[str, str]] = []
        for piece in re.split(r"[,;()\t]", text.strip().rstrip(".")):
            bare, *keyed = self._key_pattern.split(piece)
            pairs += self._bare(bare.strip()) if bare.strip() else []
            pairs += zip(keyed[::2], map(str.strip, keyed[1::2]), strict=True)
        return pairs

    def block(self, pairs: Iterable[tuple[str, object]]) -> Block:
        block, reasons = Block(), list[str]()
        for key, value in pairs:
            try:
                block = self.with_key(block, key, value)
            except Refused as refusal:
                reasons += refusal.reasons
        if reasons:
            raise Refused(*reasons)
        return block

    def with_key(self, block: Block, typed: str, value: object) -> Block:
        key = self.keys.get(fold(typed))
        if key is None:
            hint = suggestion(typed, self.keys)
            raise Refused(f"A stat block has no key called {typed[:40]}.{hint}")
        if key in self.combat.stats or key not in OWN_KEYS:
            stat = self.combat.stats.get(key)
            if stat and stat.means in ARMS:
                block = replace(block, grades={**block.grades, **self._grades(stat, value)})
            read = self.stat(stat, value) if stat else (str(self._score(key, value)),)
            earlier = block.stats.get(key, ())
            if earlier and not (stat and stat.means in ("spare", "tracks")):
                raise Refused(f"{key} is given twice.")
            return replace(block, stats={**block.stats, key: (*earlier, *read)})
        if key == "count":
            return replace(block, count=_number(key, value, 1, MOST_COMBATANTS))
        text = _words(key, value)
        if key == "tactic":
            is_default = fold(text) == DEFAULT_TACTIC
            return replace(block, tactic="" if is_default else tactics_of(self.rules).find(text).id)
        if key == "side":
            return replace(block, side=text)
        return replace(block, name=text) if key == "name" else replace(block, character=text)

    def stat(self, stat: Stat, value: object) -> tuple[str, ...]:
        match stat.means:
            case "weapon" | "offhand" | "spare":
                return tuple(weapon for weapon, _ in self._arms(stat, value))
            case "tracks":
                return tuple(self.rules.tracks.find(each).id for each in _several(stat.id, value))
            case "step":
                return (self._step(_words(stat.id, value)),)
            case "damage":
                return (str(parse_roll(_words(stat.id, value))),)
            case "attacks":
                return (str(_number(stat.id, value, 1, MOST_ATTACKS)),)
        is_life = stat.sets and stat.sets == self.combat.hit_points
        return (str(_number(stat.id, value, 1 if is_life else -LARGEST_FIGURE)),)

    def completed(self, block: Block, build_on_saved: bool = False) -> Block:
        if block.character:
            return block
        if not block.name:
            raise Refused("A combatant needs a name, or a character.")
        saved = self._saved(block.name)
        if saved and (build_on_saved or self.lacking(block)):
            base = self.block(self.pairs(saved.line))
            block = replace(
                self.overlaid(base, block),
                name=saved.name,
                count=block.count,
                character=block.character,
                side=block.side or base.side,
                tactic=block.tactic or base.tactic,
            )
        if lacking := self.lacking(block):
            hint = suggestion(block.name, (foe.name for foe in self.foes.values()))
            needs = " and ".join(lacking)
            raise Refused(f"{block.name} is not a saved foe, so it needs {needs}.{hint}")
        if self.given(block, "weapon") and self.given(block, "damage"):
            raise Refused(f"{block.name} has both a weapon and damage of its own. Give only one.")
        return block

    def overlaid(self, base: Block, new: Block) -> Block:
        """The base with the new block's stats. A weapon and bare damage displace each other."""
        displaced = {"weapon"} if self.given(new, "damage") else set()
        displaced |= {"damage", "speed"} if self.given(new, "weapon") else set()
        dropped = {key for key, stat in self.combat.stats.items() if stat.means in displaced}
        kept = {key: each for key, each in base.stats.items() if key not in dropped}
        return replace(base, stats={**kept, **new.stats}, grades={**base.grades, **new.grades})

    def lacking(self, block: Block) -> list[str]:
        stats = self.combat.stats
        return [key for key in stats if stats[key].required and key not in block.stats]

    def given(self, block: Block, meaning: Meaning) -> tuple[str, ...]:
        return block.stats.get(self.key_for(meaning), ())

    def key_for(self, meaning: Meaning) -> str:
        return next((key for key, stat in self.combat.stats.items() if stat.means == meaning), "")

    def _arms(self, stat: Stat, value: object) -> list[tuple[str, str]]:
        """Each weapon, with the step that is written before it, if any."""
        texts = _several(stat.id, value) if stat.means == "spare" else [_words(stat.id, value)]
        return [self._graded(text) for text in texts]

    def _graded(self, text: str) -> tuple[str, str]:
        grade, _, name = text.partition(" ")
        can_have_grade = name and self.key_for("step") and not self.weapons.match(text)
        if can_have_grade and fold(grade) in self._steps():
            return self.weapons.find(name).id, self._step(grade)
        return self.weapons.find(text).id, ""

    def _grades(self, stat: Stat, value: object) -> dict[str, str]:
        return {weapon: step for weapon, step in self._arms(stat, value) if step}

    def _saved(self, name: str) -> SavedFoe | None:
        folded = fold(name)
        forms = (folded.removesuffix(end) + stem for end, stem in _PLURALS if folded.endswith(end))
        return next((self.foes[form] for form in forms if form in self.foes), None)

    @cached_property
    def _key_pattern(self) -> re.Pattern[str]:
        keys = "|".join(map(re.escape, sorted(self.keys, key=len, reverse=True)))
        return re.compile(rf"(?<![\w-])({keys})(?![^\W\d])\s*[=:]?", re.IGNORECASE)

    def _name_and_rest(self, text: str) -> tuple[str, str]:
        name, colon, rest = text.partition(":")
        keys = list(self._key_pattern.finditer(name + colon))
        if colon and not any(key[0].endswith((":", "=")) for key in keys) and "," not in name:
            return name, rest
        mark = re.search(r"[,;(\t]|$", text)
        end = mark.start() if mark else len(text)
        if not self._saved(text[:end]):
            starts = (key.start() for key in self._key_pattern.finditer(text) if key.start())
            end = min([end, *starts])
        return text[:end], text[end:]

    def _bare(self, text: str) -> list[tuple[str, str]]:
        """A weapon, its step or a track may stand without its key."""
        weapon, step, tracks = (self.key_for(each) for each in ("weapon", "step", "tracks"))
        words = text.split()
        splits = [(text, ""), (" ".join(words[1:]), words[0]), (" ".join(words[:-1]), words[-1])]
        for name, grade in splits:
            if weapon and self.weapons.match(name) and (step or not grade):
                return [(weapon, name), (step, grade)] if grade else [(weapon, name)]
        if step and fold(text) in self._steps():
            return [(step, text)]
        if tracks and self.rules.tracks.match(text):
            return [(tracks, text)]
        hint = suggestion(words[0], [*self.keys, *self.weapons])
        raise Refused(f"“{text[:40]}” is neither a key with its value nor a weapon.{hint}")

    def _steps(self) -> dict[str, str]:
        steps = {UNTRAINED: UNTRAINED, "untrained": UNTRAINED}
        for weapon in self.weapons.values():
            track = self.rules.tracks.match(weapon.track)
            for step in self.rules.steps_of(track).values() if track else ():
                steps |= dict.fromkeys(map(fold, (step.id, step.name)), step.id)
        return steps

    def _step(self, text: str) -> str:
        steps = self._steps()
        if fold(text) not in steps:
            known = ", ".join(dict.fromkeys(steps.values()))
            raise Refused(f"There is no step called {text}. Choose from: {known}.")
        return steps[fold(text)]

    def _score(self, key: str, value: object) -> int:
        score = self.rules.scores[key]
        return _number(key, value, score.least, score.most)


def _number(key: str, value: object, least: int, most: int = LARGEST_FIGURE) -> int:
    text = str(value).strip().replace("−", "-").replace("–", "-")
    if not re.fullmatch(r"[+-]?[0-9]{1,18}", text):
        raise Refused(f"{key} must be a whole number, not “{text[:40]}”.")
    if not least <= int(text) <= most:
        raise Refused(f"{key} is {text}, outside the limits of {least:,} and {most:,}.")
    return int(text)


def _words(key: str, value: object) -> str:
    text = " ".join(str(value).split()) if type(value) in (str, int) else ""
    if not text or not text.isprintable():
        raise Refused(f"{key} needs a word or two.")
    if len(text) > LONGEST_NAME:
        raise Refused(f"{key} is past the limit of {LONGEST_NAME} characters.")
    return text


def _several(key: str, value: object) -> list[str]:
    items = value if isinstance(value, list) else re.split(r"[+/,&]| and ", str(value))
    if len(items) > MOST_SPARES:
        raise Refused(f"{key} is past the limit of {MOST_SPARES} items.")
    return [_words(key, item) for item in items]
