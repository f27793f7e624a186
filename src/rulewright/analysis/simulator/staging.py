"""The two things that can be simulated, a fight file and a fight under way, and their variants."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Protocol

from rulewright.analysis.simulator.changes import (
    Change,
    Variant,
    chosen,
    raised,
    read_variant,
    rewritten,
)
from rulewright.analysis.simulator.results import Scenario
from rulewright.analysis.simulator.sample import left_to_tactics
from rulewright.analysis.simulator.simulating import must_be_few
from rulewright.errors import Refused
from rulewright.play.fight import Combatant, Fight, enlisted, fight_rules, from_block, from_sheet
from rulewright.play.fight.files import FightFile
from rulewright.play.fight.muster import refreshed
from rulewright.rules import Ruleset, bundled_names, fold, load
from rulewright.rules.combat_blocks import DEFAULT_TACTIC, Block, BlockReader, tactics_of
from rulewright.sheet import Holdings, Sheet

UNCHANGED = "As it is"


@dataclass(frozen=True)
class Character:
    holder: str
    holdings: Holdings
    npc: bool = False


def bundled_rules(name: str) -> Ruleset:
    """For a caller whose users may not name files."""
    if fold(name) not in bundled_names():
        raise Refused(f"Choose the rules from: {', '.join(bundled_names())}.")
    return load(fold(name))


def nobody(name: str) -> Character:
    raise Refused(f"There is no campaign to find {name} in.")


class Stage(Protocol):
    @property
    def rules(self) -> Ruleset: ...

    def staged(self, variant: Variant) -> tuple[Fight, list[str]]:
        """The fight, and notes on the changes."""


@dataclass(frozen=True)
class _Entry:
    block: Block
    character: Character | None

    def fighters(self, rules: Ruleset) -> list[Combatant]:
        if self.character is None:
            return from_block(rules, self.block)
        sheet = Sheet(rules, self.character.holdings)
        return [from_sheet(sheet, self.character.holder, self.block, self.character.npc)]


@dataclass(frozen=True)
class FileStage:
    file: FightFile
    rules: Ruleset
    find_character: Callable[[str], Character] = nobody
    find_rules: Callable[[str], Ruleset] = bundled_rules
    saved: Mapping[str, str] = field(default_factory=dict)

    def staged(self, variant: Variant) -> tuple[Fight, list[str]]:
        rules = self.find_rules(variant.rules) if variant.rules else self.rules

        def entry(block: Block) -> _Entry:
            return _Entry(block, self.find_character(block.character) if block.character else None)

        blocks = self.file.blocks(rules, lambda block: entry(block).fighters(rules)[0], self.saved)
        entries, notes = list(map(entry, blocks)), list[str]()
        for change in variant.changes:
            entries = _changed(rules, entries, change, notes)
        fighters = [fighter for each in entries for fighter in each.fighters(rules)]
        return Fight(fight_rules(rules), fighters), notes


def _changed(
    rules: Ruleset, entries: list[_Entry], change: Change, notes: list[str]
) -> list[_Entry]:
    """A block with a count is split if only one of its number is meant."""
    listed = [(at, one) for at, entry in enumerate(entries) for one in entry.fighters(rules)]
    fighters = enlisted([one for _, one in listed])
    known_as = [(told.name, one.name) for told, (_, one) in zip(fighters, listed, strict=True)]
    meant = chosen(change.who, known_as, [one.side for one in fighters])
    result = []
    for at, entry in enumerate(entries):
        own = [place in meant for place, (owner, _) in enumerate(listed) if owner == at]
        for is_meant, alike in groupby(own):
            part = replace(entry, block=replace(entry.block, count=len(list(alike))))
            result.append(_applied(rules, part, change, notes) if is_meant else part)
    return result


def _applied(rules: Ruleset, entry: _Entry, change: Change, notes: list[str]) -> _Entry:
    character = entry.character
    if change.raises and character is None:
        raise Refused(f"{entry.block.name} is a stat block, so change its keys: it has no tracks.")
    if character:
        sheet = _with_raises(Sheet(rules, character.holdings), character.holder, change, notes)
        character = replace(character, holdings=sheet.holdings)
    return _Entry(rewritten(BlockReader(rules), entry.block, change.keys), character)


def _with_raises(sheet: Sheet, holder: str, change: Change, notes: list[str]) -> Sheet:
    for track, step in change.raises:
        sheet, note = raised(sheet, holder, track, step)
        notes.append(note)
    return sheet


@dataclass(frozen=True)
class TrackerStage:
    """Its stat blocks are worked out and gone, so only tactics and sheets can be varied."""

    fight: Fight
    rules: Ruleset
    holdings: Mapping[str, Holdings] = field(default_factory=dict)
    """By holder."""

    def staged(self, variant: Variant) -> tuple[Fight, list[str]]:
        if variant.rules:
            raise Refused("A fight under way keeps its rules. Compare rules on a fight file.")
        fight, holdings, notes = left_to_tactics(self.fight), dict(self.holdings), list[str]()
        known_as = [(each.name, re.sub(r" \d+$", "", each.name)) for each in fight.fighters]
        for change in variant.changes:
            for who in chosen(change.who, known_as, [each.side for each in fight.fighters]):
                self._retrain(fight, who, change.keys)
                if change.raises:
                    self._improve(fight, who, holdings, change, notes)
        return left_to_tactics(fight), notes

    def _retrain(self, fight: Fight, who: int, keys: str) -> None:
        """A declaration is made anew, unless initiative has been rolled for it."""
        fighter, stance = fight.fighters[who], fight.stance(who)
        block = rewritten(BlockReader(self.rules), Block(tactic=fighter.tactic), keys)
        if block != Block(tactic=block.tactic):
            raise Refused("In a fight under way, a variant can only set a tactic or raise a track.")
        fight.fighters[who] = replace(fighter, tactic=block.tactic)
        if keys.strip() and not fight.state.agenda:
            stance.deed = None

    def _improve(
        self,
        fight: Fight,
        who: int,
        holdings: dict[str, Holdings],
        change: Change,
        notes: list[str],
    ) -> None:
        before, stance = fight.fighters[who], fight.stance(who)
        if before.holder not in holdings:
            raise Refused(f"{before.name} is a stat block, so has no tracks to raise.")
        sheet = Sheet(self.rules, holdings[before.holder])
        sheet = _with_raises(sheet, before.holder, change, notes)
        holdings[before.holder] = sheet.holdings
        after = fight.fighters[who] = refreshed(before, sheet)
        if stance.hit_points:
            stance.hit_points = max(1, stance.hit_points + after.hit_points - before.hit_points)


def scenarios(
    stage: Stage, variants: Sequence[str] = (), given: Sequence[str] = (), tactics_for: str = ""
) -> list[Scenario]:
    """The fight with the changes `given`, and then each variant of that.

    `tactics_for` adds a variant for each tactic of the rules, for a combatant or a side.
    """
    labels = [" ".join(text.split()) for text in variants if text.strip()]
    if tactics_for:
        ordinary = fight_rules(stage.rules).attack.id
        names = (each.name for each in tactics_of(stage.rules).values() if each.id != ordinary)
        labels += [f"{tactics_for}: tactic {name}" for name in (DEFAULT_TACTIC, *names)]
    must_be_few(len(labels))
    fight, notes = stage.staged(read_variant(given))
    found, reasons = [Scenario("; ".join(given) or UNCHANGED, fight, tuple(notes))], list[str]()
    for label in dict.fromkeys(labels):
        try:
            fight, more = stage.staged(read_variant([*given, label]))
            found.append(Scenario(label, fight, tuple(more[len(notes) :])))
        except Refused as refusal:
            reasons += refusal.reasons
    if reasons:
        raise Refused(*dict.fromkeys(reasons))
    return found
