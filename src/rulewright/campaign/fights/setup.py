"""Starting a fight, and bringing more into it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from secrets import token_hex

from rulewright.campaign.fights import sheet_endings, taps
from rulewright.campaign.fights.saved_foes import saved_lines
from rulewright.campaign.fights.stored_fight import StoredFight, current_id, opened
from rulewright.campaign.visit import Holder, Receipt, Visit, reads, writes
from rulewright.combat.fight_files import FightFile
from rulewright.combat.tracker import Combatant, Fight, fight_rules, from_block, from_sheet, moves
from rulewright.combat.tracker.combatants import FOES, PARTY
from rulewright.combat.tracker.weapons import RulesFault
from rulewright.errors import Refused
from rulewright.rules import Layer, Ruleset, fold
from rulewright.rules.combat.catalogs import BARE
from rulewright.rules.combat.stat_blocks import (
    MOST_COMBATANTS,
    StatBlock,
    StatBlockReader,
    weapons_of,
)
from rulewright.rules.layers import decode
from rulewright.sheet import Sheet
from rulewright.sheet.conditions import beyond_help, conditions_of
from rulewright.sheet.input_validation import LONGEST_NAME, LONGEST_NOTE, clean_name, clean_text
from rulewright.sheet.pools import level_of
from rulewright.sheet.wording import listed

STRANGER = "Stranger"


@dataclass(frozen=True)
class Lineup:
    party: Sequence[str] = ()
    """Holders' ids. Those who are hidden fight as the GM's, under no name."""
    lines: str = ""
    """On each line a stat block, or a count and a saved foe."""
    file: bytes = b""
    file_name: str = "fight.toml"
    kit: Mapping[str, str] = field(default_factory=dict)
    """By holder, the rest of a stat block: other weapons than the usual, a side or a name."""
    sides: Mapping[str, str] = field(default_factory=dict)
    """By holder, unless the kit gives one."""


@dataclass(frozen=True)
class CandidateView:
    holder: Holder
    hit_points: int
    most_hit_points: int
    in_hand: tuple[str, ...]


@dataclass(frozen=True)
class SetupView:
    candidates: tuple[CandidateView, ...]
    weapons: tuple[str, ...]
    keys: tuple[str, ...]
    """Those that a stat block may have in this game."""
    sides: tuple[str, ...] = (PARTY, FOES)


def has_fights(visit: Visit) -> bool:
    return visit.rules.book.combat is not None


@reads
def setup_view(visit: Visit) -> SetupView:
    visit.must_be_gm()
    rules, candidates = visit.rules, []
    for holder in visit.holders():
        if holder.kind == rules.default_kind.id and not holder.retired:
            try:
                fighter = recruited(visit, rules, holder, StatBlock())
            except Refused:
                continue  # A sheet that cannot fight is no candidate.
            in_hand = tuple(fighter.arms[arm].name for arm in fighter.hands or [fighter.bare])
            left = max(0, fighter.hit_points - fighter.wounds)
            candidates.append(CandidateView(holder, left, fighter.hit_points, in_hand))
    weapons = tuple(weapon.name for weapon in weapons_of(rules).values() if weapon is not BARE)
    keys = tuple(dict.fromkeys(StatBlockReader(rules).keys.values()))
    return SetupView(tuple(candidates), weapons, keys)


@writes
def start(
    visit: Visit,
    lineup: Lineup,
    name: str = "",
    real_dice: bool = False,
    surprised: str = "",
    gm_dice: bool = False,
    revealed: bool = False,
) -> Receipt:
    """The receipt's `holder` is the fight. `surprised` is a side.

    `real_dice` is for the players' characters, and `gm_dice` for the rest. With `revealed`,
    players see their chances against every foe.
    """
    visit.must_be_gm()
    if (latest := current_id(visit)) and not opened(visit, latest).fight.is_over:
        raise Refused("A fight is under way. End it before starting another.")
    sheet_endings.write_end(visit)
    rules = visit.rules
    fighters = _combatants(visit, rules, lineup)
    key, seed = f"fight-{token_hex(6)}", token_hex(16)
    # The state is less well hidden than the dice's seed, so the one must not give the other.
    fight = Fight(fight_rules(rules), fighters, seed=Random(f"{seed}\tlots").getrandbits(52) | 1)
    for fighter, stance in zip(fight.fighters, fight.state.stances, strict=True):
        stance.real_dice = gm_dice if fighter.npc else real_dice
    fight.push(moves.Reveal(shown=revealed))
    if surprised:
        sides = [fold(fighter.side) for fighter in fight.fighters]
        caught = tuple(who for who, side in enumerate(sides) if side == fold(surprised))
        if not caught:
            raise Refused(f"No side is called {surprised[:100]}.")
        fight.push(moves.Surprise(caught))
    title = clean_name(name or _file(lineup).name or _title(fighters))
    return StoredFight(visit, key, title, seed, rules, fight).save()


@writes
def reinforce(visit: Visit, fight: str, version: int, lineup: Lineup) -> Receipt:
    """Newcomers roll initiative at once, and act in this round."""
    visit.must_be_gm()
    fighters = _combatants(visit, opened(visit, fight).rules, lineup)
    if not fighters:
        raise Refused("Say who joins the fight.")
    return taps.tap(visit, fight, version, moves.Join(tuple(fighters)))


def recruited(
    visit: Visit, rules: Ruleset, holder: Holder, block: StatBlock, masked: bool = True
) -> Combatant:
    """With `masked`, a hidden character's name stays secret unless the block gives one."""
    if holder.hidden and masked and not block.name:
        block = replace(block, name=STRANGER)
    sheet = Sheet(rules, visit.campaign.ledger.holdings(holder.id))
    fighter = from_sheet(sheet, holder.id, block, npc=holder.hidden)
    _must_be_fit(sheet, fighter)
    return fighter


def _must_be_fit(sheet: Sheet, fighter: Combatant) -> None:
    """Someone who is only beaten may be listed, to be healed in the fight."""
    pools = (level_of(sheet, sheet.rules.pools[key]) for key in fight_rules(sheet.rules).pools)
    is_beaten = any(level and level.most and not level.now for level in pools)
    stopping = [each for each, _ in conditions_of(sheet) if not each.acts and not is_beaten]
    states = [dead] if (dead := beyond_help(sheet)) else stopping
    reasons = [f"{sheet.name} is {state.name}, and cannot fight." for state in states]
    reasons += [
        f"{sheet.name} has no {arm.name}."
        for arm in fighter.arms
        if arm.is_gone and not arm.natural
    ]
    if reasons:
        raise Refused(*reasons)


def _title(fighters: Sequence[Combatant]) -> str:
    own = next((each for each in fighters if not each.npc), fighters[0])
    foes = Counter(each.name for each in fighters if fold(each.side) != fold(own.side))
    kinds = [name if count == 1 else f"{name} ×{count}" for name, count in foes.items()]
    title = f"The fight with {listed(kinds if len(kinds) <= 3 else [*kinds[:2], 'others'])}"
    return title if len(title) <= LONGEST_NAME else f"{title[: LONGEST_NAME - 1]}…"


def _file(lineup: Lineup) -> FightFile:
    return FightFile(Layer(lineup.file_name, decode(lineup.file, lineup.file_name)))


def _combatants(visit: Visit, rules: Ruleset, lineup: Lineup) -> list[Combatant]:
    """In a campaign, a file is read under the campaign's rules, whichever game it names."""
    saved = saved_lines(visit)
    reader, fighters, reasons = StatBlockReader(rules, saved), list[Combatant](), list[str]()

    def recruit(block: StatBlock) -> Combatant:
        return recruited(visit, rules, visit.active_holder(visit.find(block.character).id), block)

    for key in dict.fromkeys(lineup.party):
        holder = visit.active_holder(key)
        try:
            block = reader.block(reader.pairs(lineup.kit.get(key, "")))
            if lineup.sides.get(key) and not block.side:
                block = reader.with_key(block, "side", lineup.sides[key])
            fighters.append(recruited(visit, rules, holder, block))
        except Refused as refusal:
            reasons += [f"{holder.name}: {reason}" for reason in refusal.reasons]
    ticked, fighters = fighters, []
    lines = clean_text(lineup.lines, LONGEST_NOTE, "The list of foes").splitlines()
    written = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    if len(written) > MOST_COMBATANTS:
        raise Refused(f"A fight has a limit of {MOST_COMBATANTS} combatants.")
    for number, line in written:
        try:
            block = reader.line(line)
            fighters += [recruit(block)] if block.character else from_block(rules, block)
        except RulesFault:
            raise
        except Refused as refusal:
            reasons += [f"Line {number}: {reason}" for reason in refusal.reasons]
    try:
        fighters += _file(lineup).fighters(rules, recruit, saved) if lineup.file else []
    except Refused as refusal:
        reasons += refusal.reasons
    if reasons:
        raise Refused(*reasons)
    # A character who is ticked and also written out fights once, as written.
    written_out = {fighter.holder for fighter in fighters}
    return [*(each for each in ticked if each.holder not in written_out), *fighters]
