"""Where a campaign's backups are kept, and which of them are worth keeping.

Each path has a folder, with a folder inside for each campaign that has been at that path and a
note of which was there last. So a file that cannot say who it is still finds its own backups.
"""

import hashlib
import os
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from secrets import token_hex

from rulewright.campaign import library
from rulewright.store import Database, Seat
from rulewright.store.copying import settle
from rulewright.store.database import journal_of

LATEST_KEPT = 6
# The first backup of each day, week, month and year of play is kept, for so many of them.
PERIODS_KEPT = {"%Y-%m-%d": 7, "%G-%V": 5, "%Y-%m": 12, "%Y": 100}
ABANDONED_SECONDS = 3600

_STAMP = "%Y%m%dT%H%M%S.%fZ"
_NAME = re.compile(r"(\d{8}T\d{6}\.\d{6}Z)-(\d+)-(routine|replaced|damaged)\.backup")


class Occasion(StrEnum):
    ROUTINE = "routine"
    REPLACED = "replaced"
    """What a restore took the place of."""
    DAMAGED = "damaged"
    """The same, but not whole: it is kept for salvage, and cannot be restored."""


@dataclass(frozen=True)
class Backup:
    path: Path
    made: datetime
    """In this machine's time zone."""
    entries: int
    occasion: Occasion

    @property
    def is_whole(self) -> bool:
        return self.occasion is not Occasion.DAMAGED

    @property
    def when(self) -> str:
        return f"{self.made:%a} {self.made.day} {self.made:%b %Y, %H:%M}"


def now() -> datetime:
    return datetime.now(UTC).astimezone()


class Vault:
    def __init__(self, campaign: Path, identity: str = "") -> None:
        """Without an identity, it is that of the last campaign seen at this path."""
        self.campaign = campaign.resolve()
        self._place = library.backups_folder() / _digest(os.fsencode(self.campaign))
        self.identity = identity or _note(self._place / "last") or "unknown"
        self.folder = self._place / self.identity

    def claim(self) -> None:
        """Backups follow a campaign that has moved here, and the last tenant's are not offered."""
        elsewhere = [] if self.folder.exists() else self._place.parent.glob(f"*/{self.identity}")
        left_behind = list(filter(_is_left, elsewhere))
        if left_behind or self._place.is_dir():
            self._prepare()
        for folder in left_behind:
            # Linked, not moved: the old path may be on a drive that is only unplugged.
            for path in folder.iterdir():
                with suppress(FileExistsError):
                    (self.folder / path.name).hardlink_to(path)

    def backups(self) -> list[Backup]:
        """Newest first."""
        return sorted(_backups_in(self.folder), key=lambda each: each.made, reverse=True)

    def routine(self) -> list[Backup]:
        return [each for each in _backups_in(self.folder) if each.occasion is Occasion.ROUTINE]

    def new_draft(self) -> Path:
        """A free name. What is written there is no backup until it is kept."""
        self._prepare()
        return self.folder / f"{token_hex(6)}.part"

    @contextmanager
    def drafting(self) -> Iterator[Path]:
        draft = self.new_draft()
        try:
            yield draft
        finally:
            discard(draft)

    def keep(self, draft: Path, made: datetime, entries: int, occasion: Occasion) -> Backup:
        path = self.folder / f"{made.astimezone(UTC):{_STAMP}}-{entries}-{occasion}.backup"
        settle(draft, path)
        return Backup(path, made, entries, occasion)

    def rotate(self, newest: Backup) -> None:
        """Only a backup that was just found whole may push others out."""
        routine = self.routine()
        # A clock that was once wrong must not make the newest look old.
        for backup in set(routine) - worth_keeping(routine) - {newest}:
            discard(backup.path)
        for draft in self.folder.glob("*.part"):
            with suppress(OSError):
                if time.time() - draft.stat().st_mtime > ABANDONED_SECONDS:
                    discard(draft)

    def note_seat(self, seat: Seat) -> None:
        """A revocation has to outlive the campaign's file."""
        if seat.revoked:
            self._prepare()
            (self.folder / _mark_of(seat)).touch()
        else:
            (self.folder / _mark_of(seat)).unlink(missing_ok=True)

    def was_revoked(self, seat: Seat) -> bool:
        return (self.folder / _mark_of(seat)).exists()

    def _prepare(self) -> None:
        self._place.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder.mkdir(exist_ok=True)
        if _note(self._place / "last") != self.identity:
            _write(self._place / "path", os.fsencode(self.campaign))
            _write(self._place / "last", os.fsencode(self.identity))


def vault_for(database: Database) -> Vault:
    vault = Vault(database.path, database.identity())
    with suppress(OSError):
        vault.claim()
    return vault


def worth_keeping(backups: Sequence[Backup]) -> set[Backup]:
    """Periods without play do not count, so a long break costs no backup."""
    newest_first = sorted(backups, key=lambda each: each.made, reverse=True)
    kept = set(newest_first[:LATEST_KEPT])
    for period, most in PERIODS_KEPT.items():
        firsts = {backup.made.strftime(period): backup for backup in newest_first}
        kept.update(list(firsts.values())[:most])
    return kept


def discard(path: Path) -> None:
    for each in (path, journal_of(path)):
        with suppress(OSError):
            each.unlink()


def _backups_in(folder: Path) -> Iterator[Backup]:
    with suppress(OSError):
        for path in folder.iterdir():
            if named := _NAME.fullmatch(path.name):
                made = datetime.fromisoformat(named[1]).astimezone()
                yield Backup(path, made, int(named[2]), Occasion(named[3]))


def _is_left(folder: Path) -> bool:
    """A copy that is still in its place keeps its backups to itself."""
    place = folder.parent
    with suppress(OSError):
        return _note(place / "last") != folder.name or not Path(_note(place / "path")).exists()
    return False


def _mark_of(seat: Seat) -> str:
    return f"{_digest(seat.id.encode())}.revoked"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _note(path: Path) -> str:
    with suppress(OSError):
        return os.fsdecode(path.read_bytes())
    return ""


def _write(path: Path, data: bytes) -> None:
    draft = path.with_name(f"{token_hex(6)}.part")
    try:
        draft.write_bytes(data)
        settle(draft, path)
    finally:
        discard(draft)
