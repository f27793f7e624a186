"""What a reader of the rules may not learn: a secret currency, and all that is reckoned in it."""

import re

from rulewright.rules import Ladder, Ruleset

WORD = re.compile(r"\w+")
SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
RECKONING = re.compile(r"\b(price[sd]?|costs?|bank(s|ed)?)\b", re.IGNORECASE)


class Secrecy:
    def __init__(self, rules: Ruleset, is_gm: bool) -> None:
        self.rules, self.is_gm = rules, is_gm
        known = rules.currencies
        secret = {key for key, currency in known.items() if currency.secret and not is_gm}
        stand_ins = {key for key in known if known.id_of(known[key].stands_in_for) in secret}
        self.currencies = secret | stand_ins
        self.ladders = {e.id for e in rules.ladders.values() if e.currency in self.currencies}

        words = {word for key in self.currencies for word in (known[key].name, known[key].singular)}
        patterns = map(re.escape, filter(None, words | self.currencies))
        self._naming = re.compile(rf"\b({'|'.join(patterns)})\b", re.IGNORECASE)
        # "Hit points" gives nothing away about a currency called "points".
        longer = (value.name for value in rules.values.values() if " " in value.name)
        self._harmless = re.compile("|".join(map(re.escape, longer)) or "$^", re.IGNORECASE)

        self._in_prices = {word for key in self.ladders for word in self._priced_by(key)}

    def hides_prices(self, ladder: Ladder) -> bool:
        return ladder.id in self.ladders

    def hides_table(self, table: str) -> bool:
        return table in self._in_prices

    def hides_column(self, ladder: Ladder, column: str) -> bool:
        """A step's column or a track's field, if a secret price is worked out from it."""
        owners = {ladder.id, self.rules.ladders.id_of(ladder.same_steps_as)} & self.ladders
        return any(column in self._priced_by(owner) for owner in owners)

    def tells(self, text: str, is_lore: bool = False) -> bool:
        """Whether some words give a secret away. In lore, a price or a cost is just a word."""
        if not self.currencies:
            return False
        is_reckoning = not is_lore and RECKONING.search(text)
        return bool(is_reckoning or self._naming.search(self._harmless.sub("", text)))

    def censored(self, text: str, is_lore: bool) -> str:
        if not self.currencies:
            return text
        return " ".join(each for each in SENTENCE_END.split(text) if not self.tells(each, is_lore))

    def _priced_by(self, key: str) -> set[str]:
        """Every name in a ladder's prices, and in the values that those rest on."""
        ladder = self.rules.ladders[key]
        formulas = [ladder.price, *(track.price or "" for track in self.rules.tracks_on(ladder))]
        formulas += [self.rules.currencies[each].price or "" for each in self.currencies]
        values = {**self.rules.values, **ladder.values}
        names: set[str] = set()
        while formulas:
            found = set(WORD.findall(formulas.pop())) - names
            names |= found
            formulas += [values[name].formula for name in found if name in values]
        return names
