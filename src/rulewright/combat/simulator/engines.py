"""Whether the kernel can run compiled, and where the machine code is kept."""

import inspect
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

from rulewright.combat import arithmetic, lots
from rulewright.combat.loop import records, sequence, targeting
from rulewright.combat.simulator import kernel_loop, kernel_records, kernel_tasks

SOURCES = (arithmetic, lots, sequence, targeting, kernel_tasks, kernel_loop)


def can_compile() -> bool:
    return find_spec("numba") is not None


def is_compiled() -> bool:
    """Whether an earlier run has left machine code for these very sources."""
    return can_compile() and any(cache_folder().glob("*/*.nbc"))


def cache_folder() -> Path:
    """numba only notices changes to the file that it is called on, so the name covers them all."""
    return user_cache_path("rulewright", appauthor=False) / "simulator" / _fingerprint()


@cache
def _fingerprint() -> str:
    files = [Path(inspect.getfile(module)) for module in (*SOURCES, records, kernel_records)]
    texts = [each.read_bytes() for each in (*files, Path(__file__).with_name("jit.py"))]
    return sha256(b"\0".join([*texts, version("numba").encode()])).hexdigest()[:16]
