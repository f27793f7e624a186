"""Starting a campaign, and finding the ones there are."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulewright.campaign import Campaign, Visit, characters, library
from rulewright.cli.verb import FILE, Desk, Reply, verb
from rulewright.rules import load

if TYPE_CHECKING:
    from rulewright.cli.screen import Screen


@verb
@click.option("--rules", metavar="RULES", help="A bundled game, or a TOML file.")
@click.option(
    "--from",
    "source",
    type=FILE,
    metavar="EXPORT",
    help="A campaign that `export` wrote as JSON.",
)
@click.option("--sample", is_flag=True, help="Add the game's sample party.")
def new(desk: Desk, rules: str | None, source: Path | None, sample: bool) -> Reply:
    """Start a campaign, or load an exported one. It never overwrites one."""
    if rules and not source:
        ruleset = load(rules)
        path = library.named(desk.option) or library.free_path(ruleset.name)
        campaign = Campaign.new(path, ruleset)
    elif source and not (rules or sample):
        from rulewright.campaign.archive_loading import new_from_file

        path = library.named(desk.option) or library.free_path(source.stem)
        campaign = new_from_file(path, source)
    else:
        raise click.UsageError("Give --rules RULES, or else --from EXPORT by itself.")
    with campaign:
        if sample:
            characters.add_sample_party(Visit(campaign))
        entry, ruleset = campaign.ledger.position(), campaign.rules
    library.remember(path)

    def show(screen: "Screen") -> None:
        screen.heading(f"A new {ruleset.name} campaign is in {path}")
        if source:
            screen.aside(f"Entries loaded: {entry:,}. Players need new links, from the web app.")
        else:
            screen.aside("Next: `rulewright create NAME`, or `rulewright` for the web app.")

    return Reply({"entry": entry, "campaign": str(path), "rules": ruleset.name}, show)


@verb
def campaigns(desk: Desk) -> Reply:
    """List your campaigns, the last used first."""
    paths = [str(path) for path in library.campaigns()]
    return Reply({"campaigns": paths}, lambda screen: screen.say("\n".join(paths) or "None yet."))
