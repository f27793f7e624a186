"""Letting phones in: this machine's addresses, and the second listener that the GM opens."""

import errno
import socket
import time
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address
from pathlib import Path
from threading import RLock

import ifaddr

from rulewright.campaign import library
from rulewright.errors import Refused

LOOPBACK = "127.0.0.1"
LAST_PORT = 65_535
PORTS_TRIED = 50
# A laptop travels, and many networks hand out the same addresses. So the GM's leave runs out.
REMEMBERED_SECONDS = 24 * 3600
NOT_A_ROOM = ("docker", "br-", "veth", "virbr", "vbox", "vmnet", "tun", "utun", "wg", "hyper-v")


@dataclass(frozen=True)
class Address:
    ip: str
    adapter: str

    @property
    def is_public(self) -> bool:
        return IPv4Address(self.ip).is_global


def addresses() -> list[Address]:
    """The likeliest first. It asks the operating system, and sends nothing."""
    found = [
        Address(each.ip, adapter.nice_name)
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str) and not IPv4Address(each.ip).is_loopback
    ]
    return sorted(found, key=_unlikeliness)


def _unlikeliness(address: Address) -> tuple[bool, ...]:
    return (
        address.is_public,
        address.adapter.lower().startswith(NOT_A_ROOM),
        IPv4Address(address.ip).is_link_local,
        not address.ip.startswith("192.168."),
    )


def listen(ip: str, first_port: int, tries: int = PORTS_TRIED) -> socket.socket:
    """On the first free port of those tried."""
    for port in range(first_port, min(first_port + tries, LAST_PORT + 1)):
        try:
            listener = socket.create_server((ip, port))
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                continue
            raise Refused(f"Port {port} cannot be used: {error.strerror}.") from None
        # Connections inherit this. Without it a small reply can wait 40 ms for its turn.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener
    raise Refused(f"Port {first_port} is already in use. Choose another with --port.")


@dataclass(frozen=True)
class Door:
    ip: str
    port: int
    listener: socket.socket


class Lan:
    """The server answers on `door` for as long as it is set, and then closes its listener.

    Each campaign's door is noted in this user's state folder. A campaign file passes between
    people, so nothing in it may open a port.
    """

    def __init__(self, everywhere: bool) -> None:
        self.everywhere = everywhere
        """Started with --lan: the first listener is on every address already."""
        self.door: Door | None = None
        self._notes: set[Path] = set()
        self._lock = RLock()

    def serves(self, ip: str) -> bool:
        door = self.door
        return self.everywhere or (door is not None and door.ip == ip)

    def open(self, campaign: str, ip: str, port: int) -> None:
        """An earlier door's port comes first, since that is where the phones are waiting."""
        if ip not in (each.ip for each in addresses()):
            raise Refused("This computer no longer has that address. Is it still on the Wi-Fi?")
        with self._lock:
            if not self.serves(ip):
                noted = _read(_note_of(campaign))
                listener = listen(ip, noted[1] if noted else port)
                self.door = Door(ip, listener.getsockname()[1], listener)
            self._notes.add(_note_of(campaign))
            self.renew(campaign)

    def close(self) -> None:
        with self._lock:
            self.door = None
            while self._notes:
                with suppress(OSError):
                    self._notes.pop().unlink()

    def renew(self, campaign: str) -> None:
        """The door is in use, so a restart may open it again."""
        note = _note_of(campaign)
        # A read-only home must not stop the game.
        with self._lock, suppress(OSError):
            if self.door and note in self._notes:
                note.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                note.write_text(f"{self.door.ip} {self.door.port}", "utf-8")

    def resume(self, campaign: str) -> None:
        """Opens the door that the GM left open, if that was lately and on the same address."""
        note = _note_of(campaign)
        with self._lock, suppress(OSError, Refused):
            noted = _read(note)
            if not noted or time.time() - note.stat().st_mtime > REMEMBERED_SECONDS:
                return
            self._notes.add(note)
            ip, port = noted
            if not (self.door or self.everywhere) and ip in (each.ip for each in addresses()):
                self.door = Door(ip, port, listen(ip, port, tries=1))


def _note_of(campaign: str) -> Path:
    return library.state_folder() / "lan" / campaign


def _read(note: Path) -> tuple[str, int] | None:
    with suppress(OSError, ValueError):
        ip, port = note.read_text("utf-8").split()
        return (ip, int(port)) if 0 < int(port) <= LAST_PORT else None
    return None
