"""Starting a campaign, and finding the ones there are."""

from typing import TYPE_CHECKING

import click

from rulewright.campaign import Campaign, Visit, characters, library
from rulewright.cli.verb import Desk, Reply, verb
from rulewright.rules import load

if TYPE_CHECKING:
    from rulewright.cli.screen import Screen


@verb
@click.option("--rules", required=True, metavar="RULES", help="A bundled game, or a TOML file.")
@click.option("--sample", is_flag=True, help="Add the game's sample party.")
def new(desk: Desk, rules: str, sample: bool) -> Reply:
    """Start a campaign. It never overwrites one."""
    ruleset = load(rules)
    path = library.named(desk.option) or library.free_path(ruleset.name)
    with Campaign.new(path, ruleset) as campaign:
        if sample:
            characters.add_sample_party(Visit(campaign))
        entry = campaign.ledger.position()
    library.remember(path)

    def show(screen: "Screen") -> None:
        screen.heading(f"A new {ruleset.name} campaign is in {path}")
        screen.aside("Next: `rulewright create NAME`, or `rulewright` for the web app.")

    return Reply({"entry": entry, "campaign": str(path), "rules": ruleset.name}, show)


@verb
def campaigns(desk: Desk) -> Reply:
    """List your campaigns, the last used first."""
    paths = [str(path) for path in library.campaigns()]
    return Reply({"campaigns": paths}, lambda screen: screen.say("\n".join(paths) or "None yet."))
