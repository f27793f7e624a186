"""The saved list of foes: those of the rules, and those that the GM adds."""

from dataclasses import dataclass

from rulewright.campaign.payloads import SaveFoe, payload_of
from rulewright.campaign.visit import Receipt, Visit, reads, writes
from rulewright.errors import Refused
from rulewright.play.fight import from_block
from rulewright.rules import fold
from rulewright.rules.combat_blocks import BlockReader, combat_of
from rulewright.store import Visibility


@dataclass(frozen=True)
class SavedFoe:
    name: str
    line: str
    own: bool
    """The GM saved it, and can forget it."""


def saved_lines(visit: Visit) -> dict[str, str]:
    """The GM's own, by name."""
    latest = {}
    for entry in visit.campaign.ledger.of_kind("foe"):
        if not entry.undone and isinstance(foe := payload_of(entry), SaveFoe):
            latest[fold(foe.name)] = foe
    return {foe.name: foe.line for foe in latest.values() if foe.line}


@reads
def foes(visit: Visit) -> list[SavedFoe]:
    visit.must_be_gm()
    listed = [SavedFoe(foe.name, foe.line, False) for foe in combat_of(visit.rules).foes.values()]
    listed += [SavedFoe(name, line, True) for name, line in saved_lines(visit).items()]
    return [foe for _, foe in sorted({fold(foe.name): foe for foe in listed}.items())]


@writes
def save_foe(visit: Visit, line: str) -> Receipt:
    """A whole stat block, with its name. It replaces any foe of that name."""
    visit.must_be_gm()
    block = BlockReader(visit.rules, saved_lines(visit)).line(line)
    if block.character:
        raise Refused("A character has a sheet already, and needs no saving.")
    from_block(visit.rules, block)
    pieces = [f"{key} {' + '.join(values)}" for key, values in block.stats.items()]
    pieces += [f"tactic {block.tactic}"] if block.tactic else []
    foe = SaveFoe(name=block.name, line=", ".join(pieces))
    return Receipt(visit.append(foe, [], Visibility.GM))


@writes
def forget_foe(visit: Visit, name: str) -> Receipt:
    visit.must_be_gm()
    found = next((each for each in saved_lines(visit) if fold(each) == fold(name)), None)
    if found is None:
        raise Refused(f"You have saved no foe called {name[:100]}.")
    return Receipt(visit.append(SaveFoe(name=found, line=""), [], Visibility.GM))
