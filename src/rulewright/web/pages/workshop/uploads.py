"""Files that the GM has uploaded to study. They are kept in memory, and never saved."""

from collections import defaultdict
from hashlib import sha256

from rulewright.errors import Refused
from rulewright.web.context import Context

MOST_KEPT = 5


class Uploads:
    def __init__(self) -> None:
        self._by_campaign: dict[str, dict[str, tuple[str, bytes]]] = defaultdict(dict)

    def keep(self, here: Context, name: str, data: bytes) -> str:
        """The key to find it by."""
        key, campaign = sha256(data).hexdigest()[:16], here.part("campaign")
        older = [each for each in self._by_campaign[campaign].items() if each[0] != key]
        self._by_campaign[campaign] = dict([(key, (name, data)), *older][:MOST_KEPT])
        return key

    def names(self, here: Context) -> dict[str, str]:
        return {key: name for key, (name, _) in self._by_campaign[here.part("campaign")].items()}

    def find(self, here: Context, key: str) -> tuple[str, bytes]:
        found = self._by_campaign[here.part("campaign")].get(key)
        if found is None:
            raise Refused("That file is no longer at hand. Upload it again.")
        return found
