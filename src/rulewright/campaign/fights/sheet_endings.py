"""A fight can be ended from a sheet, by harm or a condition that no tap of it brought.

Its end is then written as a step that names that entry as its `cause`, and goes when that does.
"""

from contextlib import suppress

from rulewright.campaign.fights.step_history import KINDS, head_of, step_of
from rulewright.campaign.fights.stored_fight import current_id, field_after, opened
from rulewright.campaign.history import mends
from rulewright.campaign.payloads import payload_of
from rulewright.campaign.visit import Visit
from rulewright.combat.tracker.endings import is_decided
from rulewright.errors import Refused
from rulewright.sheet.timelines import Mend
from rulewright.store import Entry


def follow(gm: Visit, entry: Entry) -> None:
    """Brings the latest fight into line with an entry that has just changed a sheet."""
    fight = current_id(gm)
    if entry.kind in KINDS or fight in entry.subjects:
        return
    _take_back_end(gm, fight, entry)
    head = head_of(gm.campaign.ledger, fight)
    field = field_after(gm, head) if head else None
    if field is None or field.is_over or is_decided(field):
        return
    if any(fighter.holder in entry.subjects for fighter in field.fighters):
        stored = opened(gm, fight)
        if stored.fight.is_over:
            stored.save(cause=entry.id)


def _take_back_end(gm: Visit, fight: str, entry: Entry) -> None:
    head, mend = head_of(gm.campaign.ledger, fight), payload_of(entry)
    step = step_of(head)
    if not (head and step and isinstance(mend, Mend)):
        return
    if step.cause in (*mend.reverses, *(each.entry for each in mend.revisions)):
        # Once an award or a spent point rests on the end, it stands.
        with suppress(Refused):
            mends.undo(gm, head.id)
