"""What is amiss on a sheet. A flag never stops the sheet from opening, and drops nothing."""

from collections.abc import Iterator

from rulewright.errors import Refused
from rulewright.formula import NEVER
from rulewright.formula.work_limit import spend
from rulewright.rules import Track
from rulewright.rules.secrets import kept_from
from rulewright.sheet.advancement.creation import missing_picks
from rulewright.sheet.advancement.gains import past_limits
from rulewright.sheet.advancement.gates import gates_on, shut, unmet_by_sheet
from rulewright.sheet.advancement.prices import price_of
from rulewright.sheet.advancement.starting_steps import missed_starts
from rulewright.sheet.gear import WRITTEN
from rulewright.sheet.holdings import BOUGHT, Account
from rulewright.sheet.sheet import Sheet
from rulewright.sheet.wording import money, track_at


def has_secret_flags(sheet: Sheet) -> bool:
    """Whether a player's flags might differ from the GM's."""
    is_lost = (key not in sheet.rules.currencies for key in sheet.holdings.items(Account.BALANCE))
    return bool(kept_from(sheet.rules, False).currencies) or any(is_lost)


def flags(sheet: Sheet, secrets: bool = True) -> list[str]:
    """Without `secrets`, nothing is said of a secret currency."""
    found = [*missing_picks(sheet), *_debts(sheet, secrets), *_orphans(sheet, secrets)]
    try:
        spend(len(sheet.tracks))
        found += [*past_limits(sheet), *unmet_by_sheet(sheet), *_unstarted(sheet)]
        for track in sheet.tracks:
            found += _past_gates(sheet, track, secrets)
    except Refused as fault:
        found.append(fault_flag(fault.reasons[0]))
    return found


def fault_flag(reason: str) -> str:
    return f"The rules have a fault: {reason}"


def _debts(sheet: Sheet, secrets: bool) -> Iterator[str]:
    for currency in sheet.rules.currencies.values():
        balance = sheet.balance(currency.id)
        if balance < 0 and (secrets or not currency.secret):
            yield f"In debt by {money(-balance, currency)}."


def _orphans(sheet: Sheet, secrets: bool) -> Iterator[str]:
    rules, holdings = sheet.rules, sheet.holdings
    gone = "is kept, though the rules no longer have it."
    if sheet.kind not in rules.kinds:
        yield f"The kind {sheet.kind} {gone}"
    for key in holdings.items(Account.STEP):
        steps = [line.detail for line in holdings.lines(Account.STEP, key)]
        if key not in rules.tracks:
            yield f"{key} ({', '.join(steps)}) {gone}"
            continue
        track = rules.tracks[key]
        yield from (f"{track.name} at {s} {gone}" for s in steps if s not in rules.steps_of(track))
    yield from (f"{key} {gone}" for key in holdings.items(Account.TRAIT) if key not in rules.traits)
    yield from (f"{key} {gone}" for key in holdings.items(Account.SCORE) if key not in rules.scores)
    for account, known in ((Account.ITEM, rules.items), (Account.CONDITION, rules.conditions)):
        lost = (key for key in holdings.items(account) if key not in known)
        yield from (f"{key} {gone}" for key in lost if not key.startswith(WRITTEN))
    for key in holdings.items(Account.BALANCE):
        if secrets and key not in rules.currencies:
            yield f"{sheet.balance(key):,} {key} {gone}"


def _unstarted(sheet: Sheet) -> Iterator[str]:
    for track, step in missed_starts(sheet):
        name = track_at(sheet.rules, track, step)
        yield f"The rules now start everyone with {name}. The GM can grant it."


def _past_gates(sheet: Sheet, track: Track, secrets: bool) -> Iterator[str]:
    """Only what was bought is held to the gates: a grant was never bound by them."""
    lines = sheet.holdings.lines(Account.STEP, track.id)
    bought = sheet.rules.steps_of(track).in_order(
        line.detail for line in lines if line.source == BOUGHT
    )
    if not bought:
        return
    step = bought[-1]
    name = track_at(sheet.rules, track, step)
    is_priced = not kept_from(sheet.rules, secrets).hides_prices(sheet.rules.ladder_of(track))
    if is_priced and price_of(sheet, track, step).value is NEVER:
        yield f"{name} is kept, though it can no longer be bought."
    # A free-form condition may be about the moment of purchase, so it may not last.
    lasting = [gate for gate in gates_on(sheet, track, step) if gate.lasting or not gate.only_if]
    for reason in shut(sheet, lasting, sheet.about(track, step)):
        yield f"{name} is kept, though it could not be bought now. {reason}"
