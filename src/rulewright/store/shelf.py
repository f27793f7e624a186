"""Every version of a campaign's rules, so that the file opens anywhere and never changes game."""

import hashlib
from pathlib import PurePath

from rulewright.rules import Layer, Ruleset, restore
from rulewright.store.database import Damaged, Database


class RulesShelf:
    def __init__(self, database: Database) -> None:
        self._database = database

    def keep(self, rules: Ruleset) -> None:
        for place, layer in enumerate(rules.layers):
            text_hash = hashlib.sha256(layer.text.encode()).hexdigest()
            self._database.rows(
                "INSERT OR IGNORE INTO texts VALUES (?, ?)", (text_hash, layer.text)
            )
            # The folder is left out: a campaign gets passed around, and paths are private.
            row = (rules.hash, place, PurePath(layer.name).name, layer.bundled, text_hash)
            self._database.rows("INSERT OR IGNORE INTO layers VALUES (?, ?, ?, ?, ?)", row)

    def layers(self, rules_hash: str) -> tuple[Layer, ...]:
        rows = self._database.rows(
            "SELECT name, texts.text, bundled FROM layers JOIN texts ON texts.hash = layers.text"
            " WHERE rules = ? ORDER BY place",
            (rules_hash,),
        )
        if not rows:
            raise Damaged(f"{self._database.path} is damaged: a version of its rules is missing.")
        return tuple(Layer(name, text, bool(bundled)) for name, text, bundled in rows)

    def get(self, rules_hash: str) -> Ruleset:
        return restore(self.layers(rules_hash))
