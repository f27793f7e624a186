"""What one step costs this holder, and in which currency."""

from dataclasses import replace

from rulewright.formula import NEVER, Fact, as_number
from rulewright.rules import Currency, Step, Track
from rulewright.sheet.requests import PRICE
from rulewright.sheet.sheet import Sheet
from rulewright.sheet.wording import track_at


def currency_for(sheet: Sheet, track: Track) -> Currency | None:
    """The currency that pays first."""
    return next(iter(purses_for(sheet, track)), None)


def purses_for(sheet: Sheet, track: Track) -> list[Currency]:
    """The currencies that pay for a track, in turn. Only the last of them may be empty."""
    ladder = sheet.rules.ladder_of(track)
    currency = sheet.rules.currencies.get(ladder.currency)
    if currency is None or sheet.finished or ladder.after_creation:
        return [currency] if currency else []
    stand_ins = sheet.rules.stand_ins_for(currency)
    earmarked = [
        each
        for each in stand_ins
        if each.only_for
        and sheet.balance(each.id) > 0
        and sheet.holds(each.only_for, sheet.about(track))
    ]
    return [*earmarked, next((each for each in stand_ins if not each.only_for), currency)]


def shares(sheet: Sheet, purses: list[Currency], amount: int) -> list[tuple[Currency, int]]:
    """What each purse pays of an amount. The last takes any debt, and any refund."""
    paid = []
    for purse in purses[:-1]:
        share = max(0, min(amount, sheet.balance(purse.id)))
        paid.append((purse, share))
        amount -= share
    return [*paid, (purses[-1], amount)]


def price_of(sheet: Sheet, track: Track, step: Step) -> Fact:
    """A whole number, none or never. It is the price before anything banked."""
    formula = track.price or sheet.rules.ladder_of(track).price
    base = sheet.work(formula, track_at(sheet.rules, track, step), sheet.about(track, step))
    fact = sheet.bonuses.applied(base, PRICE, track)
    number = None if fact.value is NEVER else as_number(fact.value)
    if number is None:
        return fact
    price = number // 1
    # A discount makes a step free at best. Only a ruleset's own price may pay the buyer.
    if price < 0 and fact is not base and not _pays_the_buyer(base):
        price = 0
    working = fact.working and replace(fact.working, value=f"{price:,}")
    return Fact(price, fact.label, working)


def why_never(sheet: Sheet, track: Track, step: Step) -> str:
    formula = track.price or sheet.rules.ladder_of(track).price
    name = track_at(sheet.rules, track, step)
    working = sheet.explain(formula, name, sheet.about(track, step)).working
    cells = [part.label for part in working.parts if part.value == "never"] if working else []
    return f"{name} can never be bought{f' ({cells[0]})' if cells else ''}."


def _pays_the_buyer(price: Fact) -> bool:
    return price.value is not NEVER and (as_number(price.value) or 0) < 0
