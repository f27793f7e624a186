"""Fight files, and the exact chance of each manoeuvre."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulewright.cli.verb import Desk, Reply, verb
from rulewright.dice import percent
from rulewright.errors import Refused, suggestion
from rulewright.play.fight import Combatant, Fight, fight_rules
from rulewright.play.fight.files import FightFile
from rulewright.play.fight.odds import move_chances
from rulewright.rules import fold
from rulewright.rules.combat_blocks import Block

if TYPE_CHECKING:
    from rulewright.cli.screen import Screen


def fight_in(desk: Desk, path: Path) -> Fight:
    """The campaign is only opened for a character, or if the file names no rules."""
    file = FightFile.read(path)
    own = file.own_rules()
    rules = own or desk.visit.rules

    def recruit(block: Block) -> Combatant:
        from rulewright.campaign.fights.setup import recruited

        return recruited(desk.visit, rules, desk.visit.find(block.character), block, masked=False)

    saved = {}
    if own is None:
        from rulewright.campaign.fights.foes import saved_lines

        saved = saved_lines(desk.visit)
    return Fight(fight_rules(rules), file.fighters(rules, recruit, saved))


def _combatant(fight: Fight, name: str) -> int:
    """Of several alike, the first."""
    names = [fold(fighter.name) for fighter in fight.fighters]
    for wanted in (fold(name), fold(f"{name} 1")):
        if wanted in names:
            return names.index(wanted)
    hint = suggestion(name, (fighter.name for fighter in fight.fighters))
    raise Refused(f"Nobody in the fight is called {name[:100]}.{hint}")


@verb
@click.argument("fight", type=click.Path(path_type=Path, readable=False))
@click.argument("attacker")
@click.argument("defender")
def moves(desk: Desk, fight: Path, attacker: str, defender: str) -> Reply:
    """Give the exact chance of each manoeuvre in a fight file."""
    scene = fight_in(desk, fight)
    who, target = _combatant(scene, attacker), _combatant(scene, defender)
    if who == target:
        raise Refused("Name two different combatants.")
    if fallen := [scene.name(each) for each in (who, target) if not scene.is_standing(each)]:
        raise Refused(*(f"{name} is down." for name in fallen))
    chances = move_chances(scene, who, target)

    def show(screen: "Screen") -> None:
        screen.heading(f"{scene.name(who)} against {scene.name(target)}")
        rows = [(scene.move(key).name, percent(each), str(each)) for key, each in chances.items()]
        screen.table(("Move", ">Chance", ">Exactly"), rows)

    return Reply({"moves": {key: str(each) for key, each in chances.items()}}, show)
