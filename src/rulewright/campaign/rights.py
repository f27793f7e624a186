"""Which entries a viewer may undo or correct."""

from rulewright.campaign.fights.trail import why_not_step_back
from rulewright.campaign.payloads import payload_of
from rulewright.campaign.visit import Holder, Visit
from rulewright.sheet.mending import Mend
from rulewright.store import Entry, Visibility

PLAYERS_OWN = (
    "create",
    "finish",
    "buy",
    "buy_plan",
    "choose",
    "wear",
    "write",
    "ask_training",
    "proposal",
)


def root_of(visit: Visit, entry: Entry) -> Entry:
    """The entry that a chain of mends is about."""
    while isinstance(payload := payload_of(entry), Mend):
        target = visit.campaign.ledger.get(payload.target)
        assert target is not None
        entry = target
    return entry


def why_not_undo(visit: Visit, entry: Entry, holders: dict[str, Holder]) -> str:
    """Nothing, if this viewer may undo it. `holders` is `visit.everyone()`."""
    if entry.undone:
        return f"Entry {entry.id} is already undone."
    if entry.id == 1:
        return "The start of the campaign cannot be undone."
    if entry.kind == "dismiss":
        return "A dismissal cannot be undone. Ask or call again."
    root = root_of(visit, entry)
    if root.kind == "adopt" and _rules_have_moved_on(visit, root):
        return "The rules have changed again since then. Restore the version that you want."
    if visit.is_gm and (reason := why_not_step_back(visit.campaign.ledger, root)):
        return reason
    return "" if visit.is_gm else _why_not_player(visit, entry, root, holders)


def _rules_have_moved_on(visit: Visit, adoption: Entry) -> bool:
    latest = visit.campaign.ledger.latest_standing("adopt")
    return latest is not None and latest.id > adoption.id


def _why_not_player(visit: Visit, entry: Entry, root: Entry, holders: dict[str, Holder]) -> str:
    refusal = "Only the GM can undo that."
    if entry.actor != visit.actor or entry.visibility is Visibility.GM:
        return refusal
    if root.kind not in PLAYERS_OWN:
        return refusal
    # A draft that the player has discarded is on no roster, and they may bring it back.
    subjects = [holders[key] for key in entry.subjects if key in holders]
    if any(holder.retired or not visit.owns(holder) for holder in subjects):
        return refusal
    if root.kind == "create" and any(_is_in_play(visit, holder) for holder in subjects):
        return refusal
    # It would come back at the price of its own day, and past any gate added since.
    if root.kind in ("buy", "buy_plan") and root.undone and root.rules != visit.rules.hash:
        return "The rules have changed since then. Buy it again, or ask the GM."
    ledger = visit.campaign.ledger
    played_on = any(ledger.position_of(key, bearing=False) > entry.id for key in entry.subjects)
    # Finishing can be a slip of the thumb, but not once the character has been played.
    return refusal if root.kind == "finish" and played_on else ""


def _is_in_play(visit: Visit, holder: Holder) -> bool:
    """Finished, or a draft that a fight has marked."""
    if holder.finished:
        return True
    entries = visit.campaign.ledger.bearing_on([holder.id], 0)
    return any(entry.kind == "fight_step" and not entry.undone for entry in entries)
