"""Works out what a mend would do, from as little of the ledger as it bears on."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from rulewright.campaign.campaign import Campaign
from rulewright.campaign.payloads import Payload, payload_of
from rulewright.sheet import Holdings, Posting
from rulewright.sheet.requests import Request
from rulewright.sheet.timelines import (
    Aftermath,
    Mend,
    Recorded,
    Revision,
    Standing,
    replay,
    timeline,
)
from rulewright.store import Entry, Ledger


@dataclass(frozen=True)
class MendResult:
    """The mend, with its dependants filled in, and the difference that it posts."""

    mend: Mend
    aftermath: Aftermath
    postings: dict[str, list[Posting]]
    brought_back: tuple[Standing, ...] = ()


def work_out(
    campaign: Campaign,
    mend: Mend,
    holders: Iterable[str],
    carry: bool,
    struck: Mapping[int, tuple[str, ...]] | None = None,
) -> MendResult:
    """`struck` are entries that cannot stand whatever a replay says, with the reasons."""
    ledger, involved, struck = campaign.ledger, list(holders), struck or {}
    while True:
        entries = _entries_from(campaign, involved, mend.earliest)
        history = [*recorded(entries), Recorded(ledger.position() + 1, mend, "")]
        now = {holder: ledger.holdings(holder) for holder in involved}
        start = _wound_back(campaign, now, entries)
        standing = [each for each in timeline(history) if each.id not in struck]
        aftermath = replay(start, standing, campaign.rules_for, carry)
        aftermath.refused = dict(sorted({**aftermath.refused, **struck}.items()))
        # A tap is part of its fight, and stands even if the one whom it wounded is gone.
        for entry in entries:
            if entry.kind == "fight_step":
                aftermath.refused.pop(entry.id, None)
        # A dependant that others share in is reversed for them too.
        dependants = [e for e in entries if e.id in aftermath.refused or e.id in aftermath.carried]
        others = [key for entry in dependants for key in entry.subjects if key not in involved]
        if not others:
            break
        involved = list(dict.fromkeys([*involved, *others]))
    whole = mend.model_copy(
        update={
            "reverses": (*mend.reverses, *aftermath.refused),
            "carries": tuple(aftermath.carried),
            "earliest": min([mend.earliest, *(entry.id for entry in dependants)]),
        }
    )
    postings = {holder: aftermath.holdings[holder].since(now[holder]) for holder in involved}
    undone = {entry.id for entry in entries if entry.undone}
    back = tuple(each for each in standing if each.id in undone)
    return MendResult(whole, aftermath, postings, back)


def sheets_from(
    campaign: Campaign, holders: list[str], start: int
) -> Iterator[tuple[int, dict[str, Holdings]]]:
    """As mended: the sheets after the entry `start`, and after each later request that stands."""
    entries = _entries_from(campaign, holders, start + 1)
    now = {holder: campaign.ledger.holdings(holder) for holder in holders}
    standing = timeline(recorded(entries))
    earlier = [each for each in standing if each.id <= start]
    sheets = replay(_wound_back(campaign, now, entries), earlier, campaign.rules_for, True).holdings
    yield start, sheets
    for each in standing[len(earlier) :]:
        sheets = replay(sheets, [each], campaign.rules_for, True).holdings
        yield each.id, sheets


def standing_request(ledger: Ledger, entry: Entry) -> Payload:
    """What an entry says now, after any correction."""
    revision = latest_revision(ledger, entry)
    return revision.request if revision else payload_of(entry)


def latest_revision(ledger: Ledger, entry: Entry) -> Revision | None:
    revising = ledger.linked_to(entry.id, "revises") if entry.bears else None
    mend = payload_of(revising) if revising else None
    if not isinstance(mend, Mend):
        return None
    return next(revision for revision in mend.revisions if revision.entry == entry.id)


def _entries_from(campaign: Campaign, holders: list[str], start: int) -> list[Entry]:
    """Goes back until no mend among the entries bears on anything before them."""
    while True:
        entries = campaign.ledger.bearing_on(holders, start)
        payloads = (payload_of(entry) for entry in entries if entry.kind == "mend")
        earliest = min(
            (each.earliest for each in payloads if isinstance(each, Mend)), default=start
        )
        if earliest >= start:
            return entries
        start = earliest


def _wound_back(
    campaign: Campaign, now: dict[str, Holdings], entries: list[Entry]
) -> dict[str, Holdings]:
    then = {holder: holdings.copy() for holder, holdings in now.items()}
    for entry in reversed(entries):
        for holder, postings in campaign.ledger.postings(entry.id).items():
            for posting in postings if holder in then else ():
                then[holder].post(posting.reversed())
    return then


def recorded(entries: Iterable[Entry]) -> list[Recorded]:
    """Entries that bear on a sheet, as `timeline` takes them."""
    found = []
    for entry in entries:
        payload = payload_of(entry)
        assert isinstance(payload, Request | Mend)
        found.append(Recorded(entry.id, payload, entry.rules))
    return found
