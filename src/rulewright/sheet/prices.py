"""What one step costs this holder, and in which currency."""

from dataclasses import replace

from rulewright.formula import NEVER, Fact, as_number
from rulewright.rules import Currency, Step, Track
from rulewright.sheet.requests import PRICE
from rulewright.sheet.sheet import Sheet
from rulewright.sheet.wording import track_at


def currency_for(sheet: Sheet, track: Track) -> Currency | None:
    ladder = sheet.rules.ladder_of(track)
    currency = sheet.rules.currencies.get(ladder.currency)
    if currency is None or sheet.finished or ladder.after_creation:
        return currency
    return sheet.rules.stand_in_for(currency) or currency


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
