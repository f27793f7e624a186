"""A reply that the browser saves as a file."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from starlette.responses import Response, StreamingResponse


def download(filename: str, media_type: str, pieces: Iterable[str]) -> Response:
    return StreamingResponse(_batched(pieces), media_type=media_type, headers=saved_as(filename))


def saved_as(filename: str) -> dict[str, str]:
    plain = re.sub(r"[^A-Za-z0-9 ()._-]", "_", filename)
    names = f"filename=\"{plain}\"; filename*=UTF-8''{quote(filename, safe='', errors='replace')}"
    return {"Content-Disposition": f"attachment; {names}"}


def _batched(pieces: Iterable[str], size: int = 65_536) -> Iterable[bytes]:
    """Each piece of a stream costs a trip to the thread pool, and a ledger has many."""
    batch = bytearray()
    for piece in pieces:
        batch += piece.encode(errors="replace")
        if len(batch) >= size:
            yield bytes(batch)
            batch.clear()
    yield bytes(batch)
