"""Whether a character has rolled or fought with something since gaining it.

Only what the viewer can read counts, or a missing Undo would give a secret roll away.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rulewright.campaign.access.audience import Audience
from rulewright.campaign.fights.step_history import step_of
from rulewright.campaign.fights.stored_fight import opened
from rulewright.campaign.payloads import payload_of, results_of
from rulewright.campaign.views.tracks import check_view
from rulewright.campaign.visit import Holder
from rulewright.rules import Rollable, Track
from rulewright.rules.play_index import roll_key
from rulewright.sheet import Account, Sheet
from rulewright.sheet.actions.repertoire import known_as
from rulewright.sheet.requests import Act
from rulewright.store.ledger import NEWEST, Entry


@dataclass
class _Record:
    """One character's entries, read back from the newest as far as has been needed."""

    read_to: int = NEWEST
    last_seen: int = 0
    last_rolls: dict[str, int] = field(default_factory=dict)
    """By track."""
    last_uses: dict[str, int] = field(default_factory=dict)
    """By action."""


class Usage:
    def __init__(self, audience: Audience) -> None:
        self.audience = audience
        self.visit = audience.visit
        self.ledger = self.visit.campaign.ledger
        self._records: dict[str, _Record] = {}
        self._fighters: dict[str, tuple[int, set[str]]] = {}

    def has_played(self, holder: Holder, since: Entry) -> bool:
        return self._record(holder, since).last_seen > since.id or self._has_fought(holder, since)

    def has_used(self, holder: Holder, gain: Entry) -> bool:
        """A fight counts for everything, since nearly anything can bear on one."""
        if self._has_fought(holder, gain):
            return True
        rules, rolls = self.visit.rules, self._record(holder, gain).last_rolls
        tracks = rules.tracks.in_order(key for key, entry in rolls.items() if entry > gain.id)
        figures = [each for each in rules.rolled_figures if rolls.get(roll_key(each), 0) > gain.id]
        if any(self._helped_by(holder, gain, [*tracks, *figures])):
            return True
        used = self._record(holder, gain).last_uses
        return self._taught(holder, gain, [key for key, entry in used.items() if entry > gain.id])

    def _taught(self, holder: Holder, gain: Entry, actions: list[str]) -> bool:
        """Whether one of these would not be known without the gain."""
        if not actions:
            return False
        without = self._without(holder, gain)
        return not all(known_as(without, each) for each in without.rules.actions.in_order(actions))

    def _without(self, holder: Holder, gain: Entry) -> Sheet:
        holdings = self.ledger.holdings(holder.id)
        for posting in self.ledger.postings(gain.id).get(holder.id, []):
            holdings.post(posting.reversed())
        return Sheet(self.visit.rules, holdings)

    def _helped_by(self, holder: Holder, gain: Entry, tracks: list[Rollable]) -> Iterator[bool]:
        if not tracks:
            return
        sheet, postings = self.visit.sheet(holder), self.ledger.postings(gain.id).get(holder.id, [])
        # A higher step, bought later, would hide what this one added.
        raised = {each.item for each in postings if each.account is Account.STEP}
        without = self._without(holder, gain)
        for track in tracks:
            chain = (track, *sheet.rules.parents_of(track)) if isinstance(track, Track) else ()
            yield any(each.id in raised for each in chain)
            yield _terms(sheet, track) != _terms(without, track)

    def _record(self, holder: Holder, since: Entry) -> _Record:
        record = self._records.setdefault(holder.id, _Record())
        while record.read_to > since.id + 1:
            page = self.ledger.page(record.read_to, subject=holder.id, after=since.id)
            record.read_to = page[-1].id if page else since.id + 1
            for entry in page:
                then = self.audience.at(entry.id)
                if then.may_read(entry) and then.knows(holder.id):
                    if not (entry.undone or entry.kind == "mend" or _is_no_tap(entry)):
                        record.last_seen = max(record.last_seen, entry.id)
                    for track in _tracks_rolled(entry, holder.id):
                        record.last_rolls.setdefault(track, entry.id)
                    if action := self._action_used(entry, holder.id):
                        record.last_uses.setdefault(action, entry.id)
        return record

    def _action_used(self, entry: Entry, holder: str) -> str:
        """One that uses an item is known by having the item, and not by any gain."""
        act = payload_of(entry) if entry.kind in ("act", "rolled_act") else None
        if entry.undone or not isinstance(act, Act) or (act.deed, act.actor) != ("use", holder):
            return ""
        action = self.visit.rules.actions.get(act.thing)
        return action.id if action and not action.item else ""

    def _has_fought(self, holder: Holder, since: Entry) -> bool:
        for start in self.ledger.standing_of_kind("fight"):
            step = step_of(start)
            assert step is not None
            if step.fight not in self._fighters:
                sitting = opened(self.visit, step.fight)
                holders = {each.holder for each in sitting.fight.fighters}
                last = step_of(self.ledger.get(sitting.version))
                tap = last.after if last and last.cause else sitting.version
                self._fighters[step.fight] = tap, holders
            last_tap, holders = self._fighters[step.fight]
            if last_tap < since.id:
                return False
            if holder.id in holders:
                return True
        return False


def _is_no_tap(entry: Entry) -> bool:
    """The step that closes a fight after harm on a sheet is part of that harm."""
    step = step_of(entry)
    return step is not None and bool(step.cause)


def _terms(sheet: Sheet, track: Rollable) -> tuple[object, ...]:
    view = check_view(sheet, track)
    return view.dice, view.modifier, view.outcomes


def _tracks_rolled(entry: Entry, holder: str) -> list[str]:
    if entry.undone or entry.kind not in ("check", "contest", "rolled_act"):
        return []
    return [each.track for each in results_of(payload_of(entry)) if each.holder == holder]
