"""Working with rules files."""

from typing import TYPE_CHECKING

import click

from rulewright.analysis.examples import failures
from rulewright.cli.verb import Desk, Reply, verb
from rulewright.rules import BadRules, load
from rulewright.rules.locate import locate

if TYPE_CHECKING:
    from rulewright.cli.screen import Screen


@verb
@click.argument("source", metavar="RULES")
def check(desk: Desk, source: str) -> Reply:
    """Find every problem in a ruleset, and play its worked examples."""
    ruleset = load(source)
    if problems := failures(ruleset):
        raise BadRules(locate(ruleset.layers, problems))
    counts = {
        "tracks": len(ruleset.tracks),
        "traits": len(ruleset.traits),
        "examples": len(ruleset.book.examples),
    }

    def show(screen: "Screen") -> None:
        screen.heading(f"{ruleset.name} has no problems.")
        screen.say(
            "{tracks} tracks, {traits} traits. Worked examples played: {examples}.".format(**counts)
        )

    return Reply({"name": ruleset.name, "problems": [], **counts}, show)


rules = click.Group("rules", [check], help="Check a rules file.")
