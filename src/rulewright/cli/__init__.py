"""The command line. It acts as the GM."""

import atexit
import gc
import io
import os
import sys

# Python's own figure is in the hundreds, and start-up makes little that is garbage.
OBJECTS_BETWEEN_COLLECTIONS = 200_000


def main() -> None:
    _leave_ascii()
    _start_quickly()

    from rulewright.cli.app import rulewright
    from rulewright.cli.verb import showing

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A terminal that cannot show a name must not cost us the rest of the reply.
            stream.reconfigure(errors="replace")
    with showing("The reply"):
        rulewright(prog_name="rulewright")


def _leave_ascii() -> None:
    """In the C locale, Python could neither read "Zoë" as an argument nor name a file after her."""
    if sys.getfilesystemencoding() == "ascii" and "utf8" not in sys._xoptions:
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def _start_quickly() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # The last collection would only walk what the system is about to take back.
    atexit.register(gc.freeze)
    # Or pydantic reads every installed package's metadata in search of some.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
