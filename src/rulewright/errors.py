"""The one exception that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches


class Refused(Exception):
    """The rules, or a bad file or value, say no. It carries every reason, in plain words."""

    def __init__(self, *reasons: str) -> None:
        super().__init__("\n".join(reasons))
        self.reasons = reasons


def suggestion(typed: str, known: Iterable[str]) -> str:
    """A sentence, with its leading space, that offers the nearest known name. Empty if none is."""
    spellings = {name.casefold(): name for name in known}
    nearest = get_close_matches(typed.casefold()[:100], spellings, n=1)
    if not nearest:
        return ""
    return f" Did you mean {spellings[nearest[0]]}?"
