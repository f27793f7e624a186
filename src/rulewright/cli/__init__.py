"""The command line. It acts as the GM."""

import io
import sys


def main() -> None:
    from rulewright.cli.app import rulewright

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A terminal that cannot show a name must not cost us the rest of the reply.
            stream.reconfigure(errors="replace")
    rulewright(prog_name="rulewright")
