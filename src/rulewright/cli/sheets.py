"""Showing sheets."""

from collections.abc import Iterable

import click

from rulewright.campaign.views import sheets
from rulewright.campaign.views.layout import Grid, GridRow, Layout, Pair, condition_levels, lay_out
from rulewright.campaign.views.play import ItemView
from rulewright.campaign.views.records import Balance, CheckView, Figure, SheetView
from rulewright.cli.replies import value_data
from rulewright.cli.screen import Screen
from rulewright.cli.verb import Desk, Reply, verb
from rulewright.dice import percent
from rulewright.sheet.wording import signed


@verb
@click.option("--working", is_flag=True, help="Show how each number comes about.")
def sheet(desk: Desk, name: str, working: bool) -> Reply:
    """Show a character's sheet."""
    view = sheets.sheet_view(desk.visit, desk.holder(name), workings=working)

    def show(screen: Screen) -> None:
        show_sheet(screen, lay_out(view))
        if working:
            _show_working(screen, view)

    return Reply(_sheet_data(view), show)


@verb
def party(desk: Desk) -> Reply:
    """List the party and the NPCs, and say what day it is in the game."""
    # Here, so that `sheet` starts sooner.
    from rulewright.campaign.history import calendar

    views, day = sheets.party(desk.visit), calendar.today(desk.visit)

    def show(screen: Screen) -> None:
        if not views:
            screen.say("Nobody yet. Start with `rulewright create NAME`.")
            return
        screen.heading(f"Day {day:,}")
        for heading, are_npcs in (("Name", False), ("NPC", True)):
            if rows := [_party_row(view) for view in views if view.holder.npc == are_npcs]:
                screen.table((heading, "Who", "Pools", "Conditions", "Purse"), rows)

    return Reply({"characters": [_sheet_data(view) for view in views], "day": day}, show)


def _party_row(view: SheetView) -> tuple[str, ...]:
    pools = [(each.pool.name, each.text) for each in view.play.pools if not each.pool.of_action]
    conditions = ", ".join(each.text for each in view.play.conditions)
    return (view.holder.name, view.subtitle, _in_a_line(pools), conditions, purse(view.balances))


def purse(balances: Iterable[Balance]) -> str:
    texts = [
        f"{each.text} left, becomes {each.becomes}" if each.becomes else each.text
        for each in balances
        if each.in_use
    ]
    return " · ".join(texts) if any(", " in text for text in texts) else ", ".join(texts)


def chance(check: CheckView | None) -> str:
    return percent(check.chance) if check and not check.reasons else ""


def _figures_data(figures: Iterable[Figure]) -> dict[str, object]:
    return {figure.part.id: value_data(figure.value) for figure in figures}


def items_data(items: Iterable[ItemView]) -> dict[str, object]:
    return {
        held.name: {
            "count": held.count,
            "worn": held.equipped,
            "weight": float(held.weight),
            "text": held.text,
        }
        for held in (each.held for each in items)
    }


def _sheet_data(view: SheetView) -> dict[str, object]:
    return {
        "name": view.holder.name,
        "kind": view.holder.kind,
        "finished": view.holder.finished,
        "retired": view.holder.retired,
        "npc": view.holder.npc,
        "balances": {balance.id: balance.amount for balance in view.balances},
        "earned": {balance.id: balance.earned for balance in view.balances},
        "scores": _figures_data(view.scores),
        "values": _figures_data(view.values),
        "damage_taken": view.damage_taken,
        "pools": {each.pool.id: {"now": each.now, "most": each.most} for each in view.play.pools},
        "items": items_data(view.play.items),
        "conditions": condition_levels(view),
        "tracks": {
            each.track.name: {
                "step": each.step,
                "banked": each.banked,
                "values": _figures_data(each.values),
            }
            for each in view.tracks
        },
        "traits": [trait.name for group in view.groups for trait in group.held],
        "choices": [
            {"text": choice.label, "options": [option.name for option in choice.options]}
            for choice in view.choices
        ],
        "adjustments": [
            {"text": each.text, "why": each.adjustment.label} for each in view.adjustments
        ],
        "flags": view.flags,
        "notes": view.notes,
    }


def _in_a_line(pairs: Iterable[Pair]) -> str:
    return ", ".join(f"{name} {text}" for name, text in pairs)


def show_sheet(screen: Screen, sheet: Layout) -> None:
    screen.heading(sheet.name)
    screen.aside(sheet.subtitle)
    figures = map(_in_a_line, (sheet.scores, sheet.values, sheet.pools))
    for line in filter(None, (purse(sheet.purse), *figures)):
        screen.say(line)
    for grid in sheet.grids:
        screen.say()
        show_grid(screen, grid)
    screen.say()
    for each in sheet.lists:
        names = ", ".join(name for name, _ in each.items)
        for line in each.sentences or [f"{each.title}: {names}"]:
            screen.say(line, "yellow" if each.is_warning else "")
    for title, notes in (("Notes", sheet.notes), ("GM's notes", sheet.gm_notes)):
        if notes:
            screen.say(f"{title}: {notes}")


def show_grid(screen: Screen, grid: Grid) -> None:
    if grid.of_tracks:
        headings = (grid.title, "", ">Banked", ">Modifier", "Check", ">Chance", "", "")
        screen.table(headings, map(_cells, grid.rows))
        return
    columns = grid.columns()
    names = (row.name for row in grid.rows)
    screen.table((grid.title, *columns), zip(names, *columns.values(), strict=True))
    if grid.note:
        screen.say(grid.note)


def _cells(row: GridRow) -> tuple[str, ...]:
    check, name = row.check, "  " * row.depth + row.name
    odds = (signed(check.modifier), check.aim, chance(check)) if check else ("", "", "")
    return (name, row.step, row.banked, *odds, _in_a_line(row.values), row.about)


def _show_working(screen: Screen, view: SheetView) -> None:
    screen.say()
    for figure in (*view.scores, *view.values):
        if figure.working.parts:
            screen.working(figure.working)
    for each in view.tracks:
        workings = [figure.working for figure in each.values]
        workings += [each.check.working] if each.check and each.check.working else []
        if workings:
            screen.heading(each.track.name)
        for working in workings:
            screen.working(working, 1)
