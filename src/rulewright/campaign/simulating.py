"""Setting the stage for the GM's simulations. Nothing is written, and no transaction stays open."""

from collections.abc import Callable, Sequence

import tomlkit

from rulewright.analysis.simulator.changes import Variant
from rulewright.analysis.simulator.staging import Character, FileStage, TrackerStage, bundled_rules
from rulewright.campaign.fights.foes import saved_lines
from rulewright.campaign.fights.sitting import current_id, opened
from rulewright.campaign.texts import LONGEST_NOTE, clean_text
from rulewright.campaign.visit import Visit, reads
from rulewright.errors import Refused
from rulewright.play.fight.files import FightFile
from rulewright.rules import BadRules, Layer, Ruleset
from rulewright.rules.layers import decode


@reads
def character(visit: Visit, name: str) -> Character:
    visit.must_be_gm()
    holder = visit.find(name)
    return Character(holder.id, visit.campaign.ledger.holdings(holder.id), holder.hidden)


@reads
def file_stage(
    visit: Visit, file: FightFile, find_rules: Callable[[str], Ruleset] = bundled_rules
) -> FileStage:
    """Under the campaign's rules, whichever game the file names, as in the tracker."""
    visit.must_be_gm()
    return FileStage(
        file, visit.rules, lambda name: character(visit, name), find_rules, saved_lines(visit)
    )


def upload_stage(visit: Visit, data: bytes, name: str = "fight.toml") -> FileStage:
    return file_stage(visit, FightFile(Layer(name, decode(data, name))))


@reads
def lineup_stage(visit: Visit, party: Sequence[str], lines: str) -> FileStage:
    """Holders by id, and a stat block or a count and a saved foe on each line."""
    visit.must_be_gm()
    typed = clean_text(lines, LONGEST_NOTE, "The list of foes").splitlines()
    members = [{"character": visit.active_holder(key).name} for key in dict.fromkeys(party)]
    text = tomlkit.dumps({"combatants": [*members, *filter(str.strip, typed)]})
    try:
        stage = file_stage(visit, FightFile(Layer("", text)))
        stage.staged(Variant((), ""))
    except BadRules as refusal:
        # The lines of a file that nobody wrote would mean nothing.
        raise Refused(*(problem.message for problem in refusal.problems)) from None
    return stage


@reads
def tracker_stage(visit: Visit, fight: str = "") -> TrackerStage:
    """Default: the latest fight."""
    visit.must_be_gm()
    fight = fight or current_id(visit)
    if not fight or (sitting := opened(visit, fight)).fight.is_over:
        raise Refused("No fight is under way.")
    holders = filter(None, map(sitting.holder, sitting.fight.everyone))
    holdings = {holder.id: visit.campaign.ledger.holdings(holder.id) for holder in holders}
    return TrackerStage(sitting.fight, sitting.rules, holdings)
