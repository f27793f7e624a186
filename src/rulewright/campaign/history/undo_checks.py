"""Checks on an undo's outcome: it changes something, strands nothing, and is fair to ask."""

from rulewright.campaign.access.audience import Audience
from rulewright.campaign.access.undo_permissions import PURCHASES, UndoPermissions, root_of
from rulewright.campaign.fights.step_history import has_ended_latest_fight
from rulewright.campaign.history.replays import MendResult
from rulewright.campaign.visit import Forbidden, Visit
from rulewright.errors import Refused
from rulewright.rules import Ruleset
from rulewright.sheet import Account, Holdings, Particular, Posting, decide
from rulewright.store import Entry


def must_change_something(visit: Visit, target: Entry, worked: MendResult) -> None:
    """A later entry may have overwritten all that the target did."""
    root = root_of(visit, target)
    # A tap changes its fight, and a purchase that has become free can still be given back.
    gives_back = root.id == target.id and root.kind in PURCHASES
    if gives_back or root.kind in ("fight", "fight_step", "adopt"):
        return
    ledger = visit.campaign.ledger
    changes = any(worked.postings.values()) or worked.aftermath.refused
    if ledger.postings(target.id) and not (changes or has_ended_latest_fight(ledger, target)):
        raise Refused("A later change has taken the place of that, so nothing would change.")


def must_be_fair(visit: Visit, target: Entry, worked: MendResult) -> None:
    """A player gains nothing by an undo that they could not have had by asking."""
    ledger, root = visit.campaign.ledger, root_of(visit, target)
    is_discarding = root.kind == "create" and root.id == target.id
    rights = UndoPermissions(Audience(visit))
    for key in () if is_discarding else worked.aftermath.refused:
        dependant = ledger.get(key)
        assert dependant is not None
        if dependant.kind == "finish" or (dependant.actor and rights.why_not_undo(dependant)):
            raise Forbidden("Something that only the GM can undo depends on this. Ask the GM.")
    if root.kind == "create" and not root.undone:
        return  # A draft is as it was, or as it could be made again.
    for holder, after in worked.aftermath.holdings.items():
        # A purchase that the GM has let run into debt may be priced again by this undo.
        paid = (each for each in worked.postings[holder] if each.account is Account.BALANCE)
        in_debt = any(e.amount < 0 and after.total(Account.BALANCE, e.item) < 0 for e in paid)
        if in_debt and after.particular(Particular.FINISHED) and not worked.brought_back:
            raise Forbidden("That would run up a debt. Ask the GM.")
    if worked.brought_back and _asked_afresh(visit, worked) != worked.aftermath.holdings:
        raise Forbidden("Its price or effect has changed since. Do it again, or ask the GM.")


def _asked_afresh(visit: Visit, worked: MendResult) -> dict[str, Holdings]:
    """The sheets, if what is brought back were asked for today. It raises what would refuse it."""
    sheets = {key: visit.campaign.ledger.holdings(key) for key in worked.aftermath.holdings}
    for each in worked.brought_back:
        for holder in each.request.holders:
            sheets[holder] = decide(visit.rules, sheets[holder], each.request, holder).after
    return sheets


def stranded_by(visit: Visit, adoption: Entry) -> tuple[list[str], dict[int, tuple[str, ...]]]:
    """Who has a part that undoing a change of rules takes away, and the entries that gave it."""
    ledger = visit.campaign.ledger
    earlier = ledger.latest_standing("adopt", adoption.id) if adoption.kind == "adopt" else None
    if earlier is None:
        return [], {}
    old, new = (visit.campaign.rules_for(each.rules) for each in (earlier, adoption))

    def lost(postings: Holdings | list[Posting]) -> list[str]:
        gains = [each for each in postings if each.amount > 0]
        return [name for each in gains if not _part(old, each) and (name := _part(new, each))]

    holders = [key for key in visit.everyone() if lost(ledger.holdings(key))]
    struck: dict[int, tuple[str, ...]] = {}
    for entry in ledger.bearing_on(holders, adoption.id) if holders else ():
        names = [name for each in ledger.postings(entry.id).values() for name in lost(each)]
        # Nobody is unmade for this. What creation gave stays, with a flag.
        if names and not entry.undone and entry.kind not in ("mend", "create", "copy"):
            struck[entry.id] = (f"{names[0]} would no longer be in the rules.",)
    return (holders, struck) if struck else ([], {})


def _part(rules: Ruleset, posting: Posting) -> str:
    """The name of the track, item or trait that a posting is to, if these rules have it."""
    if posting.account in (Account.STEP, Account.BANKED) and posting.item in rules.tracks:
        return rules.tracks[posting.item].name
    if posting.account is Account.ITEM and posting.item in rules.items:
        return rules.items[posting.item].name
    is_trait = posting.account is Account.TRAIT and posting.item in rules.traits
    return rules.traits[posting.item].name if is_trait else ""
