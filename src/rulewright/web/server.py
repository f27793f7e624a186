"""Listening on a port, until Ctrl-C."""

import errno
import socket
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path

import uvicorn

from rulewright.errors import Refused
from rulewright.web.app import make_app
from rulewright.web.site import Site

DEFAULT_PORT = 8620
PORTS_TRIED = 50
LOOPBACK = "127.0.0.1"


def serve(
    campaign: Path | None,
    *,
    lan: bool,
    allow_hosts: Sequence[str],
    port: int | None,
    on_ready: Callable[[str], None],
) -> None:
    """`on_ready` is given the GM's link. A campaign that does not exist yet means a first run."""
    with (
        closing(Site(campaign, lan, allow_hosts)) as site,
        _listen("0.0.0.0" if lan else LOOPBACK, port) as listener,
        suppress(KeyboardInterrupt),
    ):
        site.port = listener.getsockname()[1]
        config = uvicorn.Config(
            make_app(site),
            # Links hold tokens, so no address is ever logged.
            access_log=False,
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=60,
            timeout_graceful_shutdown=2,
        )
        on_ready(f"http://{LOOPBACK}:{site.port}/enter/{site.gm_keys.link}")
        uvicorn.Server(config).run([listener])


def _listen(address: str, port: int | None) -> socket.socket:
    if port is not None and not 0 <= port <= 65_535:
        raise Refused(f"A port is from 0 to 65535, not {port}.")
    for number in range(DEFAULT_PORT, DEFAULT_PORT + PORTS_TRIED) if port is None else [port]:
        try:
            listener = socket.create_server((address, number))
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                continue
            raise Refused(f"Port {number} cannot be used: {error.strerror}.") from None
        # Connections inherit this. Without it a small reply can wait 40 ms for its turn.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener
    raise Refused(f"Port {port or DEFAULT_PORT} is already in use. Choose another with --port.")
