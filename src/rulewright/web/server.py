"""Listening on a port, until it is asked to stop."""

import asyncio
import gc
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import uvicorn

from rulewright.campaign.access import sign_ins
from rulewright.errors import Refused
from rulewright.web.app import make_app
from rulewright.web.lan import LAST_PORT, LOOPBACK, Door, Lan, listen
from rulewright.web.public_url import PublicUrl
from rulewright.web.signals import stopping_by
from rulewright.web.site import Site

DEFAULT_PORT = 8620
# A simulation's address holds its stat blocks, and a network delivers a long one in pieces.
LONGEST_HEAD = 128 * 1024
# A tap must never wait long for a collection, so small ones are frequent and full ones rare.
COLLECTION_THRESHOLDS = (2_000, 10, 100)


def serve(
    campaign: Path | None,
    *,
    lan: bool,
    allow_hosts: Sequence[str],
    port: int | None,
    on_ready: Callable[[str, int], None],
    on_reopened: Callable[[str], None] = lambda address: None,
    public: PublicUrl | None = None,
) -> None:
    """A campaign that does not exist yet means a first run.

    `on_ready` is given the GM's link and the port, and then `on_reopened` the address of any
    network that was left open to players, and so is open again.
    """
    if public and lan:
        raise Refused(
            "--lan cannot go with --public-url: it would open a way in that is not encrypted.",
            "Players in the room can use the public address too.",
        )
    if public and port is None:
        # The proxy knows one port, so the next free one will not do.
        port = DEFAULT_PORT
    with (
        # It ends last, so that a second signal cannot cut the closing backup short.
        ExitStack() as signals,
        closing(Site(campaign, lan, allow_hosts, public)) as site,
        _listen("0.0.0.0" if lan else LOOPBACK, port) as listener,
        suppress(KeyboardInterrupt),
    ):
        site.port = listener.getsockname()[1]
        if not public:
            site.lan.resume()
        config = uvicorn.Config(
            make_app(site),
            # Links hold tokens, so no address is ever logged.
            access_log=False,
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            # A proxy must be the one to hang up, or it may send a write as we do. Caddy waits 120.
            timeout_keep_alive=150 if public else 60,
            h11_max_incomplete_event_size=LONGEST_HEAD,
            timeout_graceful_shutdown=2,
        )
        # Otherwise each full collection walks every imported module, and holds up a tap.
        gc.freeze()
        gc.set_threshold(*COLLECTION_THRESHOLDS)

        def announce() -> None:
            sign_ins.note_address(site.address)
            on_ready(f"{site.address}/enter/{site.gm_keys.link}", site.port)
            if door := site.lan.door:
                on_reopened(f"{door.ip}:{door.port}")

        server = _MainServer(config, site.lan, announce)
        signals.enter_context(stopping_by(server.handle_exit))
        # Windows' default loop closes a listener for good when one phone drops off as it connects.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(server.serve([listener]))


def _listen(ip: str, port: int | None) -> socket.socket:
    if port is not None and not 0 <= port <= LAST_PORT:
        raise Refused(f"A port is from 0 to {LAST_PORT}, not {port}.")
    return listen(ip, DEFAULT_PORT) if port is None else listen(ip, port, tries=1)


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """uvicorn would raise each signal again once it has stopped, before the closing backup."""
        yield


class _MainServer(_Server):
    """Runs the players' door on its own event loop, so that a write wakes every stream."""

    def __init__(self, config: uvicorn.Config, lan: Lan, announce: Callable[[], None]) -> None:
        super().__init__(config)
        self._announce = announce
        self._lan = lan
        self._door: Door | None = None
        self._door_server: _Server | None = None
        self._door_tasks: list[asyncio.Task[None]] = []

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._announce()

    async def on_tick(self, counter: int) -> bool:
        self._answer(self._lan.door)
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._answer(None)
        await asyncio.gather(super().shutdown(sockets), *self._door_tasks)

    def _answer(self, door: Door | None) -> None:
        if door is self._door:
            return
        if self._door_server:
            self._door_server.should_exit = True
        self._door = door
        if door:
            self._door_server = _Server(self.config)
            self._door_tasks.append(asyncio.create_task(self._door_server.serve([door.listener])))
