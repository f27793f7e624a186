"""The command line. It acts as the GM."""

import io
import sys


def main() -> None:
    from rulewright.cli.app import rulewright
    from rulewright.cli.verb import showing

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A terminal that cannot show a name must not cost us the rest of the reply.
            stream.reconfigure(errors="replace")
    with showing("The reply"):
        rulewright(prog_name="rulewright")
