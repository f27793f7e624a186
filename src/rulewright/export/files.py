"""Writes a file whole or not at all."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from secrets import token_hex

from rulewright.campaign.library import SUFFIX
from rulewright.errors import Refused

SQLITE = b"SQLite format 3\0"


def write_file(path: Path, pieces: Iterable[str], replace: bool = True) -> None:
    """Replaces any file but a campaign or, without `replace`, none at all."""
    try:
        _must_be_free(path, replace)
        target = path.resolve()
        draft = target.with_name(f".rulewright-{token_hex(6)}.part")
        try:
            with draft.open("x", encoding="utf-8", errors="replace", newline="") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                file.writelines(pieces)
                file.flush()
                os.fsync(file.fileno())
            _must_be_free(path, replace)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Refused(f"{path} cannot be written: {error.strerror}.") from None


def _must_be_free(path: Path, replace: bool) -> None:
    if not path.exists():
        return
    if not replace:
        raise Refused(f"{path} already exists, and is left as it is.")
    if not path.is_file():
        raise Refused(f"{path} is not a file. Name the file to write.")
    with path.open("rb") as file:
        if path.suffix.lower() == SUFFIX or file.read(len(SQLITE)) == SQLITE:
            raise Refused(f"{path} is a campaign or a database, and is never overwritten.")
