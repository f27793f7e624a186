"""Whether a game has anything to hand over, and the coins that its sums are counted in."""

from rulewright.campaign.visit import Visit
from rulewright.rules import Currency
from rulewright.sheet import Account
from rulewright.sheet.gear import STASH


def has_stash(visit: Visit) -> bool:
    """What is in it stays within reach, though the rules drop their last item."""
    rules = visit.rules
    known = (each for each in rules.currencies.values() if visit.is_gm or not each.secret)
    is_used = bool(visit.campaign.ledger.holdings(STASH).items(Account.ITEM))
    return is_used or bool(rules.items) or any(each.is_money for each in known)


def coins_of(currency: Currency) -> list[str]:
    """What an amount can be counted in, the largest first."""
    return list(currency.coin_singulars) or [currency.name]
