"""The list of verbs. Each is imported only when it is used, so that every command starts fast."""

from pathlib import Path

import click

from rulewright.cli.verb import CAMPAIGN_OPTION, JSON_OPTION, load_verb, refusal_as_json
from rulewright.errors import Refused, shortened, suggestion

# Each verb's module in this package, in the order of the help page.
VERBS = {
    **dict.fromkeys(["serve", "signin", "signout"], "server"),
    **dict.fromkeys(["new", "campaigns"], "campaigns"),
    **dict.fromkeys(["create", "change", "finish", "rename", "retire", "copy"], "characters"),
    **dict.fromkeys(["party", "sheet"], "sheets"),
    **dict.fromkeys(["shop", "quote", "buy", "choose", "wear"], "spending"),
    **dict.fromkeys(["spend", "regain", "hurt", "heal", "condition", "rounds"], "pools"),
    **dict.fromkeys(["item", "give", "stash"], "gear"),
    **dict.fromkeys(["actions", "use", "push", "rest"], "uses"),
    **dict.fromkeys(["award", "grant", "trait", "score", "adjust", "lift", "specialise"], "gm"),
    **dict.fromkeys(["npc", "join", "level"], "party"),
    **dict.fromkeys(["evening", "recap", "days"], "evenings"),
    **dict.fromkeys(["log", "undo", "correct", "share"], "history"),
    **dict.fromkeys(["odds", "check", "contest"], "checks"),
    **dict.fromkeys(["roll"], "dice"),
    **dict.fromkeys(["moves"], "fights"),
    **dict.fromkeys(["foes"], "foes"),
    **dict.fromkeys(["simulate"], "simulator"),
    **dict.fromkeys(["plan"], "planner"),
    **dict.fromkeys(["audit", "compare"], "workshop"),
    **dict.fromkeys(["rules"], "rules"),
    **dict.fromkeys(["export"], "exports"),
    **dict.fromkeys(["backups", "restore"], "backups"),
}


class Verbs(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """With no verb it serves, so it takes that verb's options too."""
        try:
            return super().parse_args(ctx, list(args))
        except click.NoSuchOption as error:
            serve = load_verb(VERBS["serve"], "serve")
            if not any(error.option_name in each.opts for each in serve.params):
                raise
            return super().parse_args(ctx, ["serve", *args])

    def invoke(self, ctx: click.Context) -> object:
        wants_json = ctx.params["as_json"] or "--json" in ctx.args
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            # click marks it final, but offers no other way to reword its own messages.
            vars(error)["message"] = shortened(error.message)
            if wants_json:
                click.echo(refusal_as_json(Refused(error.format_message())))
            raise

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(VERBS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in VERBS:
            ctx.fail(f"There is no command called {cmd_name}.{suggestion(cmd_name, VERBS)}")
        return load_verb(VERBS[cmd_name], cmd_name)


@click.group(
    cls=Verbs,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="rulewright")
@CAMPAIGN_OPTION
@JSON_OPTION
@click.pass_context
def rulewright(context: click.Context, campaign: Path | None, as_json: bool) -> None:
    """Character sheets and exact odds for tabletop rules that you write yourself.

    With no command, it starts the web app.
    """
    if context.invoked_subcommand is None:
        from rulewright.cli.server import serve

        context.invoke(serve)
