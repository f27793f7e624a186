"""Opaque names for entries on a player's page. Gaps in their numbers would give secrets away."""

import hmac
import re
from functools import lru_cache

HALF = 12
"""Hex digits in each half of a reference: a tag for the number, and the number masked by it."""


@lru_cache(maxsize=256)
def to_ref(key: str, entry: int) -> str:
    tag = _digest(key, f"tag {entry}")
    return f"e{tag}{entry ^ _mask(key, tag):0{HALF}x}"


def from_ref(key: str, ref: str) -> int | None:
    """None for anything that `to_ref` did not make with this key."""
    if not re.fullmatch(f"e[0-9a-f]{{{2 * HALF}}}", ref):
        return None
    entry = int(ref[-HALF:], 16) ^ _mask(key, ref[1:-HALF])
    return entry if to_ref(key, entry) == ref else None


def _mask(key: str, tag: str) -> int:
    return int(_digest(key, f"mask {tag}"), 16)


def _digest(key: str, text: str) -> str:
    return hmac.digest(key.encode(), text.encode(), "sha256").hex()[:HALF]
