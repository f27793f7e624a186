"""The tracks of a sheet or a shop, without workings. A tap leaves nearly all as they were.

Each is kept for every sheet that agrees in what was read to make it. But every price is held
against the purse, which every purchase moves. So a track is priced for a buyer with money to
spare, and the true purse is looked at afterwards.
"""

from dataclasses import replace
from functools import lru_cache

from rulewright.campaign.views.recall import unless_cut_short
from rulewright.campaign.views.records import TrackView
from rulewright.campaign.views.tracks import track_view
from rulewright.rules import Ruleset, Track
from rulewright.rules.formula_index import formulas_in
from rulewright.rules.secrets import names_in
from rulewright.sheet import Account, Holdings, Posting, Sheet
from rulewright.sheet.advancement.purchase import shortfall_text
from rulewright.sheet.holdings_memo import HoldingsMemo

PLENTY = 10**18
MOST_TRACKS = 512
MOST_SHEETS = 16
"""For each track."""


class TrackCache:
    def __init__(self, sheet: Sheet, secrets: bool, priced: bool) -> None:
        self._sheet, self._secrets = sheet.seen_by(secrets), secrets
        self._priced = priced
        self._filled = _only_spent(sheet.rules) if priced else frozenset()
        self._rich = sheet.holdings.copy()
        for key in self._filled:
            self._rich.post(Posting(Account.BALANCE, key, PLENTY - sheet.balance(key)))

    def view(self, track: Track) -> TrackView:
        """Just what `track_view` gives."""
        # A draft's purses take turns to pay, so there the price itself rests on them.
        known = self._remembered(track) if self._sheet.finished else None
        if known is None or (known.offer and (known.offer.cost or 0) > PLENTY):
            return track_view(self._sheet, track, self._secrets, self._priced)
        return self._against_the_purse(known)

    def _remembered(self, track: Track) -> TrackView | None:
        rules, secrets, priced = self._sheet.rules, self._secrets, self._priced

        def work_out(holdings: Holdings) -> TrackView:
            return track_view(Sheet(rules, holdings), track, secrets, priced)

        return unless_cut_short(_memo(rules, track.id, secrets, priced), self._rich, work_out)

    def _against_the_purse(self, view: TrackView) -> TrackView:
        sheet, offer = self._sheet, view.offer
        if not (offer and offer.cost and offer.currency and offer.currency in self._filled):
            return view
        if offer.cost < 0 or offer.cost <= sheet.balance(offer.currency):
            return view
        reason = shortfall_text(sheet, offer.cost_text, [sheet.rules.currencies[offer.currency]])
        return replace(view, offer=replace(offer, reasons=(*offer.reasons, reason)))


@lru_cache(maxsize=MOST_TRACKS)
def _memo(rules: Ruleset, track: str, secrets: bool, priced: bool) -> HoldingsMemo[TrackView]:
    return HoldingsMemo(MOST_SHEETS)


@lru_cache(maxsize=16)
def _only_spent(rules: Ruleset) -> frozenset[str]:
    """The currencies that no formula reads."""
    known = frozenset(rules.currencies)
    texts = {written.formula for written in formulas_in(rules)}
    # Most formulas need not even be parsed.
    suspects = (text for text in texts if any(key in text for key in known))
    return known.difference(*map(names_in, suspects))
