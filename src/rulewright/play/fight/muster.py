"""From sheets and stat blocks to flat records. No formula is evaluated after this."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from rulewright import dice
from rulewright.errors import Refused
from rulewright.formula import Fact, parse, parse_roll, show
from rulewright.play.checks import Attempt
from rulewright.play.fight.arithmetic import NO_ROLL
from rulewright.play.fight.records import Arm, Combatant, FightRules, Knack, Stun, effect_key
from rulewright.rules import Catalog, Ruleset, Track, fold
from rulewright.rules.combat import Hands, Meaning, Property, Tactic, Weapon
from rulewright.rules.combat_blocks import (
    ARMS,
    MOST_COMBATANTS,
    UNTRAINED,
    Block,
    BlockReader,
    combat_of,
    moves_of,
    tactics_of,
)
from rulewright.sheet import Account, Holdings, Particular, Posting, Sheet
from rulewright.sheet.requests import Adjustment

PARTY = "Party"
FOES = "Foes"
OWN_WEAPON = "Natural weapon"
Local = Mapping[str, Fact]


@lru_cache(maxsize=16)
def fight_rules(rules: Ruleset) -> FightRules:
    combat, nobody = combat_of(rules), Sheet(rules, Holdings())
    tactics = {"": Tactic()}
    for key, tactic in tactics_of(rules).items():
        moves = tuple(moves_of(rules).need(name).id for name in tactic.moves)
        tactics[key] = tactic.model_copy(update={"moves": moves})
    baseline = rules.values.get(combat.baseline)
    return FightRules(
        combat=combat,
        always_hits=NO_ROLL if combat.always_hits is None else combat.always_hits,
        always_misses=NO_ROLL if combat.always_misses is None else combat.always_misses,
        faster_wins_ties=nobody.holds(combat.faster_wins_ties),
        best_roll_parries=bool(combat.parry and nobody.holds(combat.parry.best_roll_parries)),
        tactics=tactics,
        baseline_name=baseline.name if baseline else "",
    )


def from_block(rules: Ruleset, block: Block) -> list[Combatant]:
    """As many as the block counts. `enlisted` tells them apart."""
    reader = BlockReader(rules)
    stats = reader.combat.stats.values()
    usual = {stat.id: reader.stat(stat, stat.default) for stat in stats if stat.default is not None}
    block = replace(block, stats=usual | dict(block.stats))
    sheet = Sheet(rules, Holdings(_postings(reader, block)))
    return [_Muster(sheet, block, npc=True, holder="").fighter()] * block.count


def from_sheet(
    sheet: Sheet, holder: str, block: Block | None = None, npc: bool = False
) -> Combatant:
    """The block may give a name, a side, a tactic and weapons. The rest comes from the sheet."""
    block, rules = block or Block(), sheet.rules
    if sheet.kind != rules.default_kind.id:
        raise Refused(
            f"{sheet.name} is a {rules.kinds.name_of(sheet.kind).lower()}, and cannot fight."
        )
    combat = combat_of(rules)
    if (sheet.whole(combat.hit_points) or 0) < 1:
        raise Refused(f"{sheet.name} has no hit points under {rules.name}, so cannot fight.")
    if sheet.whole(combat.baseline) is None:
        raise Refused(f"{sheet.name} has no attack figure under {rules.name}, so cannot fight.")
    stats = combat.stats
    free = ("weapon", "offhand", "spare", "morale", "attacks")
    fixed = [key for key in block.stats if key not in stats or stats[key].means not in free]
    fixed += ["a weapon's step"] if block.grades else []
    if fixed or block.count > 1:
        keys = " or ".join(fixed or ["count"])
        raise Refused(f"{sheet.name} has a sheet, so cannot be given {keys} here.")
    return _Muster(sheet, block, npc, holder).fighter()


def refreshed(fighter: Combatant, sheet: Sheet) -> Combatant:
    """After its sheet has changed in mid-fight. Its arms keep their places."""
    muster = _Muster(sheet, Block(), fighter.npc, fighter.holder)
    weapons, had = muster.reader.weapons, [arm.id for arm in fighter.arms]
    arms = [replace(muster.arm(weapons[arm.id]), natural=arm.natural) for arm in fighter.arms]
    arms += [muster.arm(weapons[key]) for key in muster.known() if key not in had]
    kept = ("name", "side", "hands", "bare", "wounds", "tactic", "attacks", "morale")
    return replace(muster.fighter(), arms=tuple(arms), **{k: getattr(fighter, k) for k in kept})


def enlisted(newcomers: Sequence[Combatant], present: Sequence[Combatant] = ()) -> list[Combatant]:
    """Numbers those who share a name, and spells each side one way."""
    if len(newcomers) + len(present) > MOST_COMBATANTS:
        raise Refused(f"A fight has a limit of {MOST_COMBATANTS} combatants.")
    taken = {fold(each.name) for each in present}
    names = [fold(each.name) for each in newcomers]
    holders = [each.holder for each in present]
    sides = {fold(each.side): each.side for each in reversed([*present, *newcomers])}
    named = []
    for fighter in newcomers:
        if fighter.holder and fighter.holder in holders:
            raise Refused(f"{fighter.name} is in the fight already.")
        holders.append(fighter.holder)
        name, number = fighter.name, 0
        is_shared = names.count(fold(name)) > 1 or fold(f"{name} 1") in taken
        while fold(name) in taken or (number == 0 and is_shared):
            number += 1
            name = f"{fighter.name} {number}"
        taken.add(fold(name))
        named.append(replace(fighter, name=name, side=sides[fold(fighter.side)]))
    return named


def _postings(reader: BlockReader, block: Block) -> Iterable[Posting]:
    rules = reader.rules
    yield Posting(Account.PARTICULAR, Particular.NAME, detail=block.name)
    yield Posting(Account.PARTICULAR, Particular.KIND, detail=rules.default_kind.id)
    for key, (text, *_) in block.stats.items():
        stat = reader.combat.stats.get(key)
        if stat is None:
            yield Posting(Account.SCORE, key, detail=text)
        elif stat.sets:
            to = rules.values.id_of(stat.sets)
            override = Adjustment(id=key, label=stat.name, to=to, amount=int(text), fixed=True)
            yield Posting(Account.ADJUSTMENT, key, detail=override.model_dump_json())
    for key in reader.given(block, "tracks"):
        yield Posting(Account.STEP, key, detail=next(iter(rules.steps_of(rules.tracks[key]))))
    usual = next(iter(reader.given(block, "step")), UNTRAINED)
    for key in (key for place in ARMS for key in reader.given(block, place)):
        track, step = rules.tracks.match(reader.weapons[key].track), block.grades.get(key, usual)
        if track and step != UNTRAINED:
            yield Posting(Account.STEP, track.id, detail=rules.steps_of(track).need(step).id)


def _mean(arm: Arm) -> float:
    return float(dice.odds(parse_roll(arm.damage)).mean)


class _Muster:
    def __init__(self, sheet: Sheet, block: Block, npc: bool, holder: str) -> None:
        self.sheet = sheet
        self.block = block
        self.npc = npc
        self.holder = holder
        self.reader = BlockReader(sheet.rules)
        self.combat = self.reader.combat
        self.properties = Catalog("property", self.combat.properties.values())

    def number(self, formula: str | None, local: Local | None = None) -> int:
        return (self.sheet.whole(formula, local or {}) or 0) if formula else 0

    def stated(self, meaning: Meaning) -> int | None:
        return next(map(int, self.reader.given(self.block, meaning)), None)

    def fighter(self) -> Combatant:
        combat, number = self.combat, self.number
        hands = combat.hands or Hands()
        primary, level = number(hands.primary), self.stated("level")
        about = {"level": Fact(number(combat.level) if level is None else level)}
        about["npc"] = Fact(self.npc)
        arms, in_hand, bare = self.kit(pairs_well=bool(combat.hands) and primary >= 0)
        knacks = {
            key: Knack(
                number(move.to_hit), number(move.initiative), self.sheet.holds(move.automatic)
            )
            for key, move in combat.moves.items()
        }
        return Combatant(
            name=self.block.name or self.sheet.name,
            side=self.block.side or (FOES if self.npc else PARTY),
            hit_points=max(1, number(combat.hit_points)),
            guard=number(combat.defence) * (-1 if combat.better == "low" else 1),
            arms=tuple(arms),
            bare=bare,
            hands=in_hand,
            knacks=knacks,
            wounds=self.sheet.damage_taken,
            holder=self.holder,
            npc=self.npc,
            tactic=self.block.tactic,
            baseline=number(combat.baseline),
            to_hit=number(combat.to_hit),
            initiative=number(combat.initiative),
            attacks=self.stated("attacks") or 1,
            primary=primary,
            off=number(hands.off, {"primary": Fact(primary)}),
            draw=number(hands.draw),
            single=number(hands.single),
            strength=number(combat.grapple.bonus) if combat.grapple else 0,
            morale=self.stated("morale"),
            worth=number(combat.award.amount, about) if combat.award else 0,
            exposed=tuple(self.exposed(about)),
            aptitude=self.aptitude(),
        )

    def aptitude(self) -> tuple[str, int]:
        """It is named after the score that it comes from, if there is just one."""
        rules = self.sheet.rules
        value = rules.values.get(self.combat.to_hit)
        formula = value.formula if value else self.combat.to_hit
        scores = rules.scores.in_order({use.path[0] for use in parse(formula).uses()})
        return scores[0].name if len(scores) == 1 else "to hit", self.number(formula)

    def exposed(self, about: Local) -> Iterable[str]:
        for each in self.properties.values():
            if self.sheet.holds(each.against, about):
                yield each.id
        for move in self.combat.moves.values():
            for place, effect in enumerate(move.effects):
                if effect.against and self.sheet.holds(effect.against, about):
                    yield effect_key(move.id, place)

    def kit(self, pairs_well: bool) -> tuple[list[Arm], tuple[int, ...], int]:
        """The arms, those in hand, and the one for empty hands. A sheet brings all it knows."""
        given, weapons = self.reader.given, self.reader.weapons
        main, off, spare = (given(self.block, each) for each in ARMS)
        if off and not self.combat.hands:
            raise Refused(f"{self.sheet.rules.name} has no fighting with two weapons.")
        named = [*main, *off, *spare]
        unarmed = weapons.need(self.combat.unarmed).id
        known = [key for key in self.known() if key not in named] if self.holder else []
        if damage := given(self.block, "damage"):
            arms = [self.own_weapon(damage[0]), *(self.arm(weapons[key]) for key in named)]
            return arms, (), 0
        keys = [*named, *known] or (self.makeshift(unarmed) if self.holder else [])
        keys += [] if unarmed in keys else [unarmed]
        arms = [self.arm(weapons[key]) for key in keys]
        arms[keys.index(unarmed)] = replace(arms[keys.index(unarmed)], natural=True)
        chosen = list(range(len(main) + len(off))) or [len(named)]
        if pairs_well and self.holder and not (main or off or arms[chosen[0]].missile):
            fit = (i for i, arm in enumerate(arms) if not (arm.missile or arm.natural))
            chosen += [index for index in fit if index not in chosen][:1]
        chosen = [index for index in chosen if index < len(arms)]
        bare = next((index for index in chosen if arms[index].natural), keys.index(unarmed))
        return arms, tuple(index for index in chosen if not arms[index].natural), bare

    def known(self) -> list[str]:
        """The weapons that the sheet has any training for, the best first."""
        sheet, merits = self.sheet, {}
        for weapon in self.reader.weapons.values():
            track = sheet.rules.tracks.match(weapon.track)
            if track and self.is_trained(track):
                arm = self.arm(weapon)
                merits[weapon.id] = (arm.to_hit, sheet.rank(track), not arm.natural, _mean(arm))
        return sorted(merits, key=merits.__getitem__, reverse=True)

    def is_trained(self, track: Track) -> bool:
        return any(map(self.sheet.step, (*self.sheet.rules.parents_of(track), track)))

    def makeshift(self, unarmed: str) -> list[str]:
        """For someone with no training: the lightest weapon that hits as well as empty hands."""
        arms = {key: self.arm(weapon) for key, weapon in self.reader.weapons.items()}
        bare = arms.pop(unarmed)
        in_hand = (arm for arm in arms.values() if not (arm.missile or arm.natural))
        fit = [arm for arm in in_hand if arm.to_hit >= bare.to_hit and _mean(arm) > _mean(bare)]
        return [min(fit, key=_mean).id] if fit else []

    def own_weapon(self, damage: str) -> Arm:
        return Arm(
            id="",
            name=OWN_WEAPON,
            damage=damage,
            damage_bonus=self.number(self.combat.melee_bonus),
            to_hit=self.stated("to_hit") or 0,
            speed=self.stated("speed") or 0,
            natural=True,
        )

    def arm(self, weapon: Weapon) -> Arm:
        sheet = self.sheet
        track = sheet.rules.tracks.match(weapon.track)
        local = self.about(track) if track else {}

        def formula(key: str) -> str | None:
            own: str | None = getattr(weapon, key)
            return own or (getattr(self.combat.handling, key) if track else None)

        tagged = filter(None, map(self.properties.match, weapon.tags))
        has = [each for each in tagged if sheet.holds(each.when, local)]
        missile, to_hit = any(each.missile for each in has), self.stated("to_hit")
        damage = sheet.evaluate(formula("damage") or "0", local)
        if not isinstance(damage, int | dice.Dice):
            raise Refused(f"The damage of {weapon.name} is {show(damage)}, which cannot be rolled.")
        edges = {each.id: self.number(each.to_hit, local) for each in has}
        speed = self.stated("speed")
        return Arm(
            id=weapon.id,
            name=weapon.name,
            damage=str(damage),
            damage_bonus=0 if missile else self.number(self.combat.melee_bonus),
            to_hit=self.number(formula("to_hit"), local) if to_hit is None else to_hit,
            speed=self.number(formula("speed"), local) if speed is None else speed,
            parry=self.number(formula("parry"), local),
            free_parries=self.number(formula("free_parries"), local),
            missile=missile,
            reloads=any(each.reloads for each in has),
            natural=any(each.natural for each in has),
            edges={key: edge for key, edge in edges.items() if edge},
            stun=next(filter(None, (self.stun(each, local) for each in has)), None),
            untrained=to_hit is None and track is not None and not self.is_trained(track),
        )

    def about(self, track: Track) -> Local:
        is_rolled = self.sheet.rules.check_of(track) is not None
        modifier = Attempt(self.sheet, track).modifier if is_rolled else 0
        return self.sheet.about(track) | {"modifier": Fact(modifier)}

    def stun(self, held: Property, local: Local) -> Stun | None:
        save = self.sheet.whole(held.knockout.save, local) if held.knockout else None
        if held.knockout is None or save is None:
            return None
        return Stun(save, held.knockout.condition, held.knockout.rounds, held.knockout.versus)
