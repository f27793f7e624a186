"""One open campaign file."""

from functools import lru_cache
from pathlib import Path
from random import Random, SystemRandom
from typing import Self

from rulewright.campaign.keeper import Keeper
from rulewright.campaign.payloads import Adopt, new_entry
from rulewright.rules import Ruleset
from rulewright.store import Database, Ledger, RulesShelf, Seats, Visibility


class Campaign:
    """Safe to share between threads. Other programs may write to the same file meanwhile."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.path = database.path
        self.name = database.path.stem
        self.ledger = Ledger(database)
        self.shelf = RulesShelf(database)
        self.keeper = Keeper(database)
        self.seats = Seats(database, self.keeper.note_seat)
        self.rng: Random = SystemRandom()
        self.rules_for = lru_cache(maxsize=16)(self.shelf.get)

    @classmethod
    def open(cls, path: Path) -> Self:
        campaign = cls(Database.open(path))
        campaign.database.before_write = campaign.keeper.before_write
        return campaign

    @classmethod
    def new(cls, path: Path, rules: Ruleset) -> Self:
        with Database.creating(path) as database:
            campaign = cls(database)
            campaign.shelf.keep(rules)
            begin = Adopt(what=f"The campaign begins, under {rules.name}")
            campaign.ledger.append(new_entry(begin, rules=rules.hash, visibility=Visibility.TABLE))
        return campaign

    @property
    def rules(self) -> Ruleset:
        """Today's rules."""
        adoption = self.ledger.latest_standing("adopt")
        if adoption is None:
            raise self.database.damaged("it has no rules")
        return self.rules_for(adoption.rules)

    def close(self) -> None:
        self.keeper.wait()
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
