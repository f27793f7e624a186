"""Blocking work takes turns in the thread pool.

After a tap every device asks at once. Threads that all read one file spend much of their time
handing the interpreter back and forth, so in single file even the last is answered sooner.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")
LONGEST_TURN_SECONDS = 0.05
MOST_THREADS = 40


class ReadQueue:
    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._threads = ThreadPoolExecutor(MOST_THREADS)

    async def run(self, work: Callable[..., Result], *arguments: object) -> Result:
        """Slow work gives up its turn, and carries on beside the rest."""
        async with self._lock:
            running = asyncio.get_running_loop().run_in_executor(self._threads, work, *arguments)
            await asyncio.wait([running], timeout=LONGEST_TURN_SECONDS)
        return await running
