"""A character's life: the draft, finishing it, and its name, notes and place at the table."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from secrets import token_hex

from rulewright.analysis.worked_examples import ExampleRun
from rulewright.campaign.history import log, mends, replays
from rulewright.campaign.views import sheets
from rulewright.campaign.views.changes import sheet_changes
from rulewright.campaign.views.records import SheetView
from rulewright.campaign.visit import Forbidden, NotFound, Receipt, Visit, writes
from rulewright.errors import Refused, gathering
from rulewright.sheet import Account, Particular, Posting, Sheet, requests
from rulewright.sheet.advancement.creation_keys import Makings, read_keys, typed_scores
from rulewright.sheet.creation_choices import without_dead_answers
from rulewright.sheet.holdings import BOUGHT, YES, Role
from rulewright.sheet.input_validation import LONGEST_NOTE, clean_name, clean_text
from rulewright.sheet.wording import listed, money
from rulewright.store import Visibility

MOST_HOLDERS = 2_000
MOST_FOR_A_SEAT = 50

Pairs = Sequence[tuple[str, str]]


def new_id() -> str:
    return f"h{token_hex(5)}"


@writes
def create(
    visit: Visit,
    name: str,
    pairs: Pairs = (),
    hidden: bool = False,
    seed: str = "",
    npc: bool = False,
) -> Receipt:
    """`pairs` are the keys of `rulewright create`. A player's character takes that seat."""
    if hidden or npc:
        visit.must_be_gm()
    must_have_room(visit)
    name, makings = _name_and_makings(visit, name, pairs)
    left_out = [s for s in typed_scores(visit.rules, makings.kind.id) if s.id not in makings.scores]
    for default in dict.fromkeys(score.default for score in left_out):
        names = listed(score.name for score in left_out if score.default == default)
        makings.remarks.append(f"{names}: left out, so {default}.")
    makings.scores.update({score.id: score.default for score in left_out})
    request = makings.request(new_id(), name, seed or token_hex(16))
    request = request.model_copy(update={"seat": visit.actor, "hidden": hidden, "npc": npc})
    receipt = visit.submit(request, visibility=Visibility.GM if hidden else Visibility.OWNERS)
    return replace(receipt, remarks=(*makings.cautions, *makings.remarks, *receipt.remarks))


@writes
def redraft(
    visit: Visit, holder: str, pairs: Pairs, why: str = "", cautions: bool = True
) -> Receipt:
    """Changes the keys given, and prices every purchase again. Only the GM may, after Finish.

    What can no longer be paid for stays, as a debt that Finish will not accept. What the rules
    now forbid is given back, and the remarks say so.
    """
    who = visit.active_holder(holder)
    if who.finished and not visit.is_gm:
        raise Forbidden(f"{who.name} is finished. Ask the GM to change this.")
    entry = visit.campaign.ledger.first_about(holder)
    old = replays.standing_request(visit.campaign.ledger, entry) if entry else None
    if entry is None or not isinstance(old, requests.Create):
        raise Refused(f"{who.name} is a copy, and has no draft to change.")
    makings = read_keys(visit.rules, pairs, visit.campaign.rng, old.holder_kind)
    if makings.kind.id != old.holder_kind:
        raise Refused(f"{who.name} cannot become a {makings.kind.name.lower()}.")
    picks = dict(old.picks)
    for family, pick in visit.rules.picks(old.holder_kind):
        if makings.picks.get(family.id) == () and picks.get(family.id) and not pick.optional:
            raise Refused(f"{who.name} must keep a {family.name.lower()}. Pick another.")
    picks = {key: picked for key, picked in (picks | makings.picks).items() if picked}
    new = old.model_copy(update={"scores": old.scores | makings.scores, "picks": picks})
    said = (*(makings.cautions if cautions else ()), *makings.remarks)
    if new == old:
        return Receipt(entry.id, holder, said, repeated=True)
    before = visit.sheet(who)
    receipt = mends.redraft(visit, entry, without_dead_answers(visit.rules, new), why)
    remarks = (*said, *receipt.remarks, *_repricing(visit, before, visit.sheet(who)))
    return replace(receipt, remarks=remarks)


def _repricing(visit: Visit, before: Sheet, after: Sheet) -> list[str]:
    moved = [
        f"{money(before.balance(each.id), each)} becomes {money(after.balance(each.id), each)}"
        for each in visit.rules.currencies.values()
        if before.balance(each.id) != after.balance(each.id) and (visit.is_gm or not each.secret)
    ]
    has_bought = any(p.account is Account.STEP and p.source == BOUGHT for p in before.holdings)
    return [f"What was bought is priced again: {'; '.join(moved)}."] if moved and has_bought else []


def type_scores(visit: Visit, holder: str, pairs: Pairs) -> tuple[str, ...]:
    """Saves every score that is sound, and only then refuses the others. It returns remarks."""
    # Typing the same numbers twice changes nothing, so no key is needed.
    keyless = replace(visit, key=None)
    try:
        # The form itself marks odd scores, for as long as they are so.
        return redraft(keyless, holder, pairs, cautions=False).remarks
    except (Forbidden, NotFound):
        raise
    except Refused as refusal:
        reasons: list[str] = []
        for pair in pairs:
            with gathering(reasons):
                redraft(keyless, holder, [pair])
        raise Refused(*dict.fromkeys(reasons or refusal.reasons)) from None


class _OnlyLooking(Exception):
    """Rolls a transaction back."""


def preview_redraft(visit: Visit, holder: str, pairs: Pairs) -> list[str]:
    """What `redraft` would do, found by doing it and keeping nothing."""
    effects: list[str] = []
    with suppress(_OnlyLooking), visit.campaign.database.writing():
        who = visit.holder(holder)
        old, before = visit.sheet(who), sheets.sheet_view(visit, holder)
        receipt = redraft(replace(visit, key=None), holder, pairs)
        if receipt.repeated:
            raise Refused("Nothing is different yet.")
        after = sheets.sheet_view(visit, holder)
        effects += sheet_changes(replace(before, sections=()), replace(after, sections=()))
        # A typed score that nothing adds to has just been told, as it shows on the sheet.
        told = _bare_scores(old, before) & _bare_scores(visit.sheet(who), after)
        postings = {
            key: [p for p in own if p.account is not Account.SCORE or p.item not in told]
            for key, own in visit.campaign.ledger.postings(receipt.entry).items()
        }
        effects += log.LogReader(visit).describer.effects(postings, name_each=len(postings) > 1)
        effects += [*receipt.remarks, *after.flags]
        raise _OnlyLooking
    return effects


def _bare_scores(sheet: Sheet, view: SheetView) -> set[str]:
    shown = ((sheet.rules.scores[each.part.id], each.value) for each in view.scores)
    return {score.id for score, value in shown if value == sheet.original_score(score)}


@writes
def finish(visit: Visit, holder: str) -> Receipt:
    return visit.submit(requests.Finish(holder=visit.active_holder(holder).id))


@writes
def discard(visit: Visit, holder: str) -> Receipt:
    """Undoes a draft's creation, and all that was done with it."""
    who = visit.holder(holder)
    entry = visit.campaign.ledger.first_about(holder)
    if who.finished or entry is None:
        raise Refused(f"{who.name} is finished, and only a draft can be discarded.")
    return mends.undo(visit, entry.id, "cascade")


@writes
def rename(visit: Visit, holder: str, name: str) -> Receipt:
    name = free_name(visit, name, holder)
    return _write(visit, visit.holder(holder).id, Particular.NAME, name)


@writes
def keep_notes(
    visit: Visit, holder: str, text: str, gm_only: bool = False, replacing: str | None = None
) -> Receipt:
    """`replacing` is the text that was being edited. If it has changed since, nothing is lost."""
    if gm_only:
        visit.must_be_gm()
    which = Particular.GM_NOTES if gm_only else Particular.NOTES
    text = clean_text(text, LONGEST_NOTE, "The note")
    current = visit.sheet(visit.holder(holder)).holdings.particular(which)
    if text == current:
        return Receipt(visit.campaign.ledger.position_of(holder), holder, repeated=True)
    if replacing is not None and clean_text(replacing, LONGEST_NOTE, "The note") != current:
        raise Refused("These notes were changed on another device while you were typing.")
    return _write(visit, holder, which, text, Visibility.GM if gm_only else Visibility.OWNERS)


@writes
def retire(visit: Visit, holder: str, retired: bool = True, why: str = "") -> Receipt:
    visit.must_be_gm()
    text = YES if retired else ""
    return _write(visit, visit.holder(holder).id, Particular.RETIRED, text, why=why)


@writes
def hide(visit: Visit, holder: str, hidden: bool = True) -> Receipt:
    visit.must_be_gm()
    text = YES if hidden else ""
    return _write(visit, visit.holder(holder).id, Particular.HIDDEN, text, Visibility.GM)


@writes
def assign(visit: Visit, holder: str, seat: str) -> Receipt:
    """Hands a character to a seat. With no seat, it is the GM's."""
    visit.must_be_gm()
    if seat and visit.campaign.seats.get(seat) is None:
        raise Refused("There is no such seat.")
    return _write(visit, visit.holder(holder).id, Particular.SEAT, seat, Visibility.GM)


@writes
def copy(visit: Visit, holder: str, name: str, seed: str = "") -> Receipt:
    """A twin with everything but the original's history, seat and future rolls."""
    visit.must_be_gm()
    must_have_room(visit)
    original = visit.holder(holder)
    if not original.finished:
        raise Refused(f"{original.name} is still a draft. Finish it before copying it.")
    own = {Particular.NAME: free_name(visit, name), Particular.SEED: seed or token_hex(16)}
    if original.npc:
        own[Particular.ROLE] = Role.NPC.value
    not_copied = (*own, Particular.SEAT, Particular.RETIRED)
    postings = [
        posting
        for posting in visit.sheet(original).holdings
        if posting.account is not Account.PARTICULAR or posting.item not in not_copied
    ]
    postings += [Posting(Account.PARTICULAR, key.value, detail=text) for key, text in own.items()]
    request = requests.Copy(holder=new_id(), original=holder, postings=tuple(postings))
    return visit.submit(request, visibility=Visibility.GM)


def add_sample_party(visit: Visit, seed: str = "") -> list[str]:
    """It returns their ids."""
    visit.must_be_gm()
    holders = []
    with visit.campaign.database.writing():
        keyless = replace(visit, key=None)
        for example in visit.rules.book.party.values():
            free_name(visit, example.name)
            holder = new_id()
            own_seed = seed + example.id if seed else token_hex(16)
            for request in ExampleRun(visit.rules, example, holder).run(own_seed):
                keyless.submit(request)
            if example.text:
                _write(keyless, holder, Particular.NOTES, example.text)
            holders.append(holder)
    return holders


def _write(
    visit: Visit,
    holder: str,
    particular: Particular,
    text: str,
    visibility: Visibility = Visibility.OWNERS,
    why: str = "",
) -> Receipt:
    request = requests.Write(holder=holder, particular=particular, text=text)
    return visit.submit(request, why, visibility)


def _name_and_makings(visit: Visit, name: str, pairs: Pairs) -> tuple[str, Makings]:
    reasons: list[str] = []
    with gathering(reasons):
        name = free_name(visit, name)
    with gathering(reasons):
        makings = read_keys(visit.rules, pairs, visit.campaign.rng)
    if reasons:
        raise Refused(*reasons)
    return name, makings


def free_name(visit: Visit, name: str, own: str = "") -> str:
    name = clean_name(name)
    if other := visit.namesake(name, own):
        raise Refused(f"There is already a character called {other.name}.")
    return name


def must_have_room(visit: Visit) -> None:
    most = MOST_HOLDERS if visit.is_gm else MOST_FOR_A_SEAT
    if len(visit.holders()) >= most:
        raise Refused(f"That would be more characters than the limit of {most:,}.")
