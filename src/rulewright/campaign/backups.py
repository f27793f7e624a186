"""Listing and restoring backups. It goes by the campaign's path, since its file may not open."""

import shutil
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from secrets import token_hex

from rulewright.campaign import vault
from rulewright.campaign.health import damage_in, examine
from rulewright.campaign.vault import Backup, Occasion, Vault
from rulewright.errors import Refused, plain_words
from rulewright.store import Damaged, Database, Ledger, Seats
from rulewright.store.copying import copy_bytes, move_journal, settle, snapshot


@dataclass(frozen=True)
class Restored:
    backup: Backup
    set_aside: Backup | None
    """None if the campaign's file was gone."""
    kept_links: bool
    """If not, each player needs a new invitation."""


def vault_of(path: Path) -> Vault:
    with suppress(Refused), closing(Database.open(path)) as database:
        return vault.vault_for(database)
    return Vault(path)


def backups(path: Path) -> list[Backup]:
    """Newest first."""
    return vault_of(path).backups()


def latest(path: Path) -> Backup | None:
    return next((backup for backup in backups(path) if backup.is_whole), None)


def offer(path: Path) -> str:
    """A sentence for someone whose campaign will not open."""
    backup = latest(path)
    return f"Its latest backup is of {backup.when}, at entry {backup.entries:,}." if backup else ""


def restore(path: Path, name: str) -> Restored:
    """`name` is a backup's file name. What it replaces becomes a backup first."""
    kept = vault_of(path)
    backup = next((each for each in kept.backups() if each.path.name == name), None)
    if backup is None:
        raise Refused("That backup is no longer there. Choose another.")
    try:
        with kept.drafting() as draft:
            copy_bytes(backup.path, draft)
            try:
                examine(draft)
            except Damaged:
                raise Refused(f"The backup of {backup.when} is damaged. Choose another.") from None
            restored = _put_in_place(kept, backup, draft)
            # The latest backup is the one offered after damage, so it must follow the restore.
            with suppress(OSError):
                kept.keep(draft, vault.now(), backup.entries, Occasion.ROUTINE)
            return restored
    except OSError as error:
        raise Refused(f"{path} could not be restored.", plain_words(error)) from None


def _put_in_place(kept: Vault, backup: Backup, draft: Path) -> Restored:
    if kept.campaign.exists():
        with suppress(Damaged), closing(Database.open(kept.campaign)) as live:
            return _overwrite(kept, backup, draft, live)
    return _replace(kept, backup, draft)


def _overwrite(kept: Vault, backup: Backup, draft: Path, live: Database) -> Restored:
    """Under one lock, so that no write falls between the setting aside and the restore."""
    live.lock_until_closed()
    with kept.drafting() as aside:
        snapshot(live, aside)
        is_whole = damage_in(aside) is None
        entries = Ledger(live).position() if is_whole else 0
        occasion = Occasion.REPLACED if is_whole else Occasion.DAMAGED
        set_aside = kept.keep(aside, vault.now(), entries, occasion)
    _carry_seats(kept, draft, live if is_whole else None)
    with closing(Database.open(draft)) as source, source.reading():
        source.copy_over(live)
    return Restored(backup, set_aside, kept_links=is_whole)


def _replace(kept: Vault, backup: Backup, draft: Path) -> Restored:
    """For a file that is gone, or so damaged that no program can be writing to it."""
    path, set_aside = kept.campaign, None
    _carry_seats(kept, draft, None)
    path.parent.mkdir(parents=True, exist_ok=True)
    beside = path.with_name(f".rulewright-{token_hex(6)}.part")
    try:
        copy_bytes(draft, beside)
        with kept.drafting() as aside:
            if path.exists():
                shutil.copymode(path, beside)
                copy_bytes(path, aside)
                set_aside = kept.keep(aside, vault.now(), 0, Occasion.DAMAGED)
            move_journal(path, set_aside.path if set_aside else aside)
        settle(beside, path)
    finally:
        vault.discard(beside)
    return Restored(backup, set_aside, kept_links=False)


def _carry_seats(kept: Vault, draft: Path, live: Database | None) -> None:
    """Who may come in is never wound back. If that cannot be trusted, no old link works."""
    with closing(Database.open(draft)) as database, database.writing():
        seats = Seats(database)
        seats.drop_tokens()
        for seat in filter(kept.was_revoked, seats.all()):
            seats.save(replace(seat, revoked=True))
        if live:
            seats.take_from(Seats(live))
