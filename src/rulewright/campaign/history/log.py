"""The log, as one viewer may read it: which entries, and what may be done about each."""

from dataclasses import replace
from itertools import islice

from rulewright.campaign import payloads
from rulewright.campaign.access.audience import Audience
from rulewright.campaign.access.undo_permissions import UndoPermissions, root_of
from rulewright.campaign.actions.sharing import why_not_share
from rulewright.campaign.history.entry_text import EntryDescriber, correctable
from rulewright.campaign.history.log_views import LogLine, Redo
from rulewright.campaign.payloads import payload_of
from rulewright.campaign.visit import NotFound, Visit, reads
from rulewright.sheet.timelines import Mend
from rulewright.store.ledger import NEWEST, Entry, Visibility


@reads
def log(
    visit: Visit,
    holder: str = "",
    before: int = NEWEST,
    most: int = 30,
    mending: bool = False,
    after: int = 0,
) -> list[LogLine]:
    """Newest first: the whole table's, or one character's."""
    subject = visit.holder(holder).id if holder else ""
    reader = LogReader(visit, mending)
    lines: list[LogLine] = []
    while len(lines) < most and (page := visit.campaign.ledger.page(before, most, subject, after)):
        shown = (entry for entry in page if not is_blow_by_blow(visit, entry, subject))
        lines += islice(filter(None, map(reader.line, shown)), most - len(lines))
        before = page[-1].id
    return lines


def is_blow_by_blow(visit: Visit, entry: Entry, holder: str) -> bool:
    """A fight has its own log. The table's has its start and end, and a sheet's has the wounds."""
    if holder or entry.kind not in ("fight_step", "mend"):
        return False
    step = payload_of(root_of(visit, entry))
    return type(step) is payloads.FightStep and not step.outcome


@reads
def log_line(visit: Visit, key: int) -> LogLine:
    entry = visit.campaign.ledger.get(key)
    line = LogReader(visit, mending=True).line(entry) if entry else None
    if line is None:
        raise NotFound(f"There is no entry {key}.")
    return line


@reads
def latest_mend(visit: Visit) -> int:
    """The newest that this viewer may know of, or 0."""
    audience, mends = Audience(visit), visit.campaign.ledger.standing_of_kind("mend")
    return next((each.id for each in mends if audience.may_read(each)), 0)


class LogReader:
    """With `mending`, each line says what this viewer may do about it, which takes longer."""

    def __init__(self, visit: Visit, mending: bool = False) -> None:
        self.visit = visit
        self.rules = visit.rules
        self.ledger = visit.campaign.ledger
        self.audience = Audience(visit)
        self.rights = UndoPermissions(self.audience) if mending else None
        seats = {seat.id: seat.name for seat in visit.campaign.seats.all()}
        self.describer = EntryDescriber(visit, self.rules, self.audience, seats)

    def line(self, entry: Entry) -> LogLine | None:
        """None if this viewer must not know of the entry."""
        describer = self.describer.at(entry)
        text, then = describer.describe(entry), describer.audience
        if text is None:
            return None
        may_correct = self.visit.is_gm and not entry.undone
        holders = tuple(key for key in entry.subjects if key in then.holders and then.owns(key))
        line = LogLine(
            id=entry.id,
            at=entry.at,
            who=describer.who(entry),
            kind=entry.kind,
            **vars(replace(text, why=entry.why or text.why)),
            holders=holders,
            secret=entry.visibility is Visibility.GM,
            undone=entry.undone,
            corrected=self._is_corrected(entry),
            corrects=correctable(payload_of(entry)) if may_correct else "",
            is_news=bool(holders) and self._is_anothers_deed(entry),
        )
        if self.rights is None:
            return line
        undoing = self.rights.redo_by(entry)
        return replace(
            line,
            can_undo=not self.rights.why_not_undo(entry),
            can_share=self.visit.is_gm and not why_not_share(self.visit, entry),
            redo=_redo(undoing) if undoing else None,
        )

    def _is_corrected(self, entry: Entry) -> bool:
        """Every change to a draft revises its creation, and none of them mends a mistake."""
        may_be = entry.bears and entry.kind != "create"
        return may_be and self.ledger.linked_to(entry.id, "revises") is not None

    def _is_anothers_deed(self, entry: Entry) -> bool:
        seat = self.visit.seat
        is_deed = entry.kind in ("act", "rolled_act", "dismiss")
        return is_deed and seat is not None and entry.actor != seat.id and not entry.undone


def _redo(undoing: Entry) -> Redo:
    mend = payload_of(undoing)
    assert isinstance(mend, Mend)
    return Redo(undoing.id, len(mend.reverses) - 1)
