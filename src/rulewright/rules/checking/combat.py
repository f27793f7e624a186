"""The [combat] section: its formulas, its dice, what it refers to, and its foes."""

from rulewright.formula import PLAIN, parse_roll
from rulewright.rules.catalog import Catalog
from rulewright.rules.checking.formulas import FormulaChecker, Local
from rulewright.rules.checking.references import check_declared
from rulewright.rules.checking.short_form import check_short_form
from rulewright.rules.combat import schema as section
from rulewright.rules.combat.block_keys import BlockKeys
from rulewright.rules.combat.block_values import MOST_HIT_DICE
from rulewright.rules.combat.catalogs import figure_of, setting_of
from rulewright.rules.combat.schema import Combat
from rulewright.rules.combat.stat_blocks import OWN_KEYS, StatBlockReader, moves_of, weapons_of
from rulewright.rules.key_index import formula_keys
from rulewright.rules.parts import P, Record
from rulewright.rules.problems import KeyPath

SECTION_NEEDED = {"contest": "grapple", "hold": "grapple", "morale": "morale"}
ON_COMBATANT: Local = dict.fromkeys(section.ON_COMBATANT, PLAIN)


def check_combat(checker: FormulaChecker) -> None:
    if combat := checker.rules.book.combat:
        inspector = _Inspector(checker, combat)
        inspector.general()
        inspector.weapons()
        inspector.moves()
        inspector.tactics()
        check_short_form(combat, checker.findings)
        inspector.blocks()
        inspector.hit_dice()


class _Inspector:
    def __init__(self, checker: FormulaChecker, combat: Combat) -> None:
        self.checker = checker
        self.combat = combat
        self.rules = checker.rules
        self.findings = checker.findings
        self.conditions = Catalog("condition", combat.conditions.values())

    def formulas(self, path: KeyPath, part: Record | None, local: Local, **own: Local) -> None:
        """And the names that its keys refer to."""
        if part is None:
            return
        check_declared(self.checker.context, ("combat", *path), part)
        self.checker.check_part(("combat", *path), part, local, **own)
        keys = (key for key in formula_keys(type(part)) if key != "damage")
        self.checker.without_dice(("combat", *path), part, *keys)

    def dice(self, path: KeyPath, text: str) -> None:
        with self.findings.reporting(("combat", *path), f"In {path[-1]}: "):
            parse_roll(text)

    def refers(self, path: KeyPath, name: str, catalog: Catalog[P]) -> None:
        self.findings.find(catalog, name, ("combat", *path))

    def condition(self, path: KeyPath, name: str) -> None:
        if self.rules.conditions.match(name) and not self.conditions.match(name):
            message = f"{name} is a condition of sheets. This takes one of [combat.conditions]."
            self.findings.add(("combat", *path), message)
        else:
            self.refers(path, name, self.conditions)

    def general(self) -> None:
        combat = self.combat
        self.formulas((), combat, {}, rest=dict.fromkeys(section.IN_REST, PLAIN))
        self.formulas(("hands",), combat.hands, {}, off=dict.fromkeys(section.IN_OFF_HAND, PLAIN))
        self.formulas(("parry",), combat.parry, {})
        self.formulas(("grapple",), combat.grapple, {})
        self.formulas(("award",), combat.award, ON_COMBATANT)
        for key in ("roll", "initiative_roll"):
            if text := getattr(combat, key):
                self.dice((key,), text)
        self.completeness()
        if combat.save:
            with self.findings.reporting(("combat", "save"), ""):
                if not self.rules.check_of(self.rules.rollable(combat.save)):
                    self.findings.add(("combat", "save"), f"{combat.save} has no check to roll.")
        for key, part in (("grapple", combat.grapple), ("morale", combat.morale)):
            if part:
                self.dice((key, "roll"), part.roll)
        if combat.surprise:
            self.condition(("surprise",), combat.surprise)

    def completeness(self) -> None:
        combat, needs = self.combat, dict[str, str]()
        if any(not move.action for move in combat.moves.values()):
            reason = "A move that is no action needs {} in [combat]."
            needs = {key: reason.format(key) for key in ("roll", "defence", "unarmed")}
        if combat.order != "round":
            needs["initiative_roll"] = f'order = "{combat.order}" needs an initiative_roll.'
        if not any(pool.life for pool in self.rules.book.pools.values()):
            needs["hit_points"] = "A fight needs hit_points, or a pool with life = true."
        for key, message in needs.items():
            if not getattr(combat, key):
                self.findings.lacks(("combat", key), message)

    def weapons(self) -> None:
        combat, rules = self.combat, self.rules
        if combat.ladder:
            self.refers(("ladder",), combat.ladder, rules.ladders)
        weapons = weapons_of(rules)
        if combat.unarmed:
            self.refers(("unarmed",), combat.unarmed, weapons)
        tracks = filter(None, (rules.tracks.match(weapon.track) for weapon in weapons.values()))
        ladders = rules.ladders.in_order({track.ladder for track in tracks})
        local = self.checker.on_track(ladders) | dict.fromkeys(section.ON_WEAPON, PLAIN)
        self.formulas(("handling",), combat.handling, local)
        properties = Catalog("property", combat.properties.values())
        for weapon in combat.weapons.values():
            path: KeyPath = ("weapons", weapon.id)
            self.formulas(path, weapon, local if weapon.track else {})
            for tag in weapon.tags:
                self.refers((*path, "tags"), tag, properties)
            if combat.roll and not figure_of(rules, weapon, "damage"):
                self.findings.lacks(("combat", *path, "damage"), f"{weapon.name} needs damage.")
        if combat.roll and combat.ladder and not combat.handling.damage:
            message = "The weapons of a ladder need a damage formula in [combat.handling]."
            self.findings.lacks(("combat", "handling", "damage"), message)
        for each in properties.values():
            path = ("properties", each.id)
            self.formulas(path, each, local, against=ON_COMBATANT)
            # For the editor, while a first knockout is being typed.
            self.checker.scopes["combat", *path] = local
            if knockout := each.knockout:
                self.formulas((*path, "knockout"), knockout, local)
                self.dice((*path, "knockout", "rounds"), knockout.rounds)
                self.condition((*path, "knockout", "condition"), knockout.condition)

    def moves(self) -> None:
        combat, moves = self.combat, moves_of(self.rules)
        first = next(iter(moves.values()), None)
        if first is None or (first.needs, first.uses) != ("nothing", "any"):
            message = "The first of [combat.moves] must be an attack that needs nothing."
            self.findings.lacks(("combat", "moves"), message)
        for move in moves.values():
            self.formulas(("moves", move.id), move, {})
            action = self.rules.actions.match(move.action) if move.action else None
            if action and not action.targets:
                message = f"{action.name} is a move, so it needs targets = 1."
                self.findings.add(("combat", "moves", move.id, "action"), message)
            self.checker.scopes["combat", "moves", move.id, "effects"] = ON_COMBATANT
            for place, effect in enumerate(move.effects):
                path = ("moves", move.id, "effects", place)
                self.formulas(path, effect, ON_COMBATANT)
                if effect.do == "condition":
                    self.condition((*path, "condition"), effect.condition)
                if effect.do == "echo":
                    self.refers((*path, "move"), effect.move, moves)
                needed = SECTION_NEEDED.get(effect.do)
                if needed and getattr(combat, needed) is None:
                    message = f"{effect.do} needs a [combat.{needed}] section."
                    self.findings.unknown(("combat", *path), needed, message)

    def tactics(self) -> None:
        for tactic in self.combat.tactics.values():
            for name in tactic.moves:
                if not self.rules.actions.match(name):
                    self.refers(("tactics", tactic.id, "moves"), name, moves_of(self.rules))

    def blocks(self) -> None:
        reader = StatBlockReader(self.rules)
        for stat in self.combat.stats.values():
            score = self.rules.scores.get(stat.id)
            if stat.id in OWN_KEYS or (score and not score.track):
                message = f"Every stat block has a key called {stat.id} already."
                self.findings.add(("combat", "stats", stat.id), message)
            if stat.sets:
                path = ("combat", "stats", stat.id, "sets")
                with self.findings.reporting(path, "", *self.findings.removals(stat.sets)):
                    setting_of(self.rules, stat)
            if stat.default is not None and not self.findings.problems:
                with self.findings.reporting(("combat", "stats", stat.id, "default")):
                    reader.stat(stat, stat.default)
        # A foe is read through the rest of the rules, so their faults would come up again here.
        for foe in () if self.findings.problems else self.combat.foes.values():
            with self.findings.reporting(("combat", "foes", foe.id), f"In {foe.name}: "):
                reader.completed(reader.block([("name", foe.name), *reader.pairs(foe.line)]))

    def hit_dice(self) -> None:
        """Tried on the fewest and the most, once nothing else is wrong, as the foes are."""
        for stat in () if self.findings.problems else self.combat.stats.values():
            path = ("combat", "stats", stat.id, "hit_dice")
            with self.findings.reporting(path, f"In {stat.name}: "):
                for sample in ("½", 1, MOST_HIT_DICE) if stat.hit_dice else ():
                    BlockKeys(self.rules).from_hit_dice(stat, sample)
