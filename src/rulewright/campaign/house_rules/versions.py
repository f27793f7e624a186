"""Every version of the rules that the campaign has played by."""

from dataclasses import dataclass

from rulewright.campaign.payloads import Adopt, payload_of
from rulewright.campaign.visit import NotFound, Visit, reads
from rulewright.rules import Layer


@dataclass(frozen=True)
class Version:
    number: int
    """It counts from 1, and never changes."""
    entry: int
    at: str
    what: str
    why: str
    rules: str
    undone: bool
    current: bool


@reads
def versions(visit: Visit) -> list[Version]:
    """Oldest first."""
    visit.must_be_gm()
    entries = visit.campaign.ledger.of_kind("adopt")
    current = max(entry.id for entry in entries if not entry.undone)
    found = []
    for number, entry in enumerate(entries, 1):
        payload = payload_of(entry)
        assert isinstance(payload, Adopt)
        facts = (entry.at, payload.what, entry.why, entry.rules, entry.undone)
        found.append(Version(number, entry.id, *facts, current=entry.id == current))
    return found


@reads
def version_layers(visit: Visit, number: int) -> tuple[Layer, ...]:
    """A version's files, base first."""
    known = versions(visit)
    if not 1 <= number <= len(known):
        raise NotFound(f"There is no version {number}. They run from 1 to {len(known)}.")
    return visit.campaign.shelf.layers(known[number - 1].rules)
