"""A fight can be ended from a sheet, by harm or a condition that no tap of it brought.

Its end is then written as a step that names that entry as its `cause`. The step goes when a mend
leaves that entry too little to end the fight.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from rulewright.campaign.fights.step_history import (
    KINDS,
    has_award_after,
    head_of,
    standing_cause,
    step_of,
)
from rulewright.campaign.fights.stored_fight import current_id, field_after, opened
from rulewright.campaign.history import mends
from rulewright.campaign.history.replays import sheets_from
from rulewright.campaign.payloads import payload_of
from rulewright.campaign.visit import Visit
from rulewright.combat.tracker import Fight
from rulewright.combat.tracker.endings import is_decided
from rulewright.errors import Refused
from rulewright.sheet.timelines import Mend
from rulewright.store import Entry


def follow(gm: Visit, entry: Entry) -> None:
    """Brings the latest fight into line with an entry that has just changed a sheet."""
    if entry.kind in KINDS:
        return
    fight, mend = current_id(gm), payload_of(entry)
    head = head_of(gm.campaign.ledger, fight)
    if head and isinstance(mend, Mend) and mend.earliest < head.id and _has_lapsed(gm, head):
        # Once a spent point rests on the end, it stands.
        with suppress(Refused):
            mends.take_back(gm, head)
    # A step that followed from a mend of the fight would stand in the way of undoing that mend.
    write_end(gm, otherwise=0 if fight in entry.subjects else entry.id)


def write_end(visit: Visit, otherwise: int = 0) -> None:
    """If the sheets have ended the latest fight, and no step says so.

    `otherwise` is the cause, if no entry since the last tap is.
    """
    gm, fight = Visit(visit.campaign), current_id(visit)
    head = head_of(gm.campaign.ledger, fight)
    if head is None:
        return
    field = field_after(gm, head)
    if field.is_over or is_decided(field):
        return
    stored = opened(gm, fight)
    if not stored.fight.is_over:
        return
    cause, was_over = otherwise, True
    for entry, is_over in _course_after(gm, head):
        if is_over and not was_over:
            cause = entry
        was_over = is_over
    if cause:
        stored.save(cause=cause)


def _has_lapsed(gm: Visit, end: Entry) -> bool:
    ledger, step = gm.campaign.ledger, step_of(end)
    tap = ledger.get(step.after) if step and step.cause else None
    if not (step and tap) or has_award_after(ledger, step.fight, end):
        return False
    cause = standing_cause(ledger, end)
    until_then = list(takewhile(lambda each: each[0] <= cause, _course_after(gm, tap)))
    return not (until_then and until_then[-1][1])


def _course_after(gm: Visit, tap: Entry) -> Iterator[tuple[int, bool]]:
    """The tap and each later entry that stands, with whether the sheets then end the fight."""
    field, known = field_after(gm, tap), gm.everyone()
    places = {each.holder: who for who, each in enumerate(field.fighters) if each.holder in known}
    for entry, sheets in sheets_from(gm.campaign, list(places), tap.id):
        then = {who: sheets[holder].copy() for holder, who in places.items()}
        yield entry, Fight(field.rules, field.fighters, field.state.copy(), sheets=then).is_over
