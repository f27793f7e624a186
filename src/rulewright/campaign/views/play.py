"""What is touched all evening, as one viewer sees it: pools, conditions, gear and actions."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from rulewright.campaign.views.recall import recalled
from rulewright.errors import Refused
from rulewright.formula import Fact, Working, parse, show, tidied
from rulewright.rulebook.rule_text import RuleText
from rulewright.rules import Action, ActionList, Condition, Item, Part, PoolRule, Rollable, Ruleset
from rulewright.rules.effects import Conditional, Modifier
from rulewright.rules.parts import HolderPart
from rulewright.rules.secrets import kept_from
from rulewright.sheet import Account, Sheet
from rulewright.sheet.actions.repertoire import KnownAction, is_hostile, repertoire
from rulewright.sheet.actions.trades import proceeds
from rulewright.sheet.conditions import conditions_of, given_level, rounds_left, why_stopped
from rulewright.sheet.flags import fault_flag
from rulewright.sheet.gear import HeldItem, carried, gear_of, item_name
from rulewright.sheet.pools import PoolLevel, level_of, most_of, pools_of
from rulewright.sheet.requests import Applied
from rulewright.sheet.wording import condition_text, listed, money

T = TypeVar("T")


@dataclass(frozen=True)
class PoolView:
    pool: PoolRule
    now: int
    most: int | None
    working: Working | None
    """Of the most."""
    value: str = ""
    """The id of the value that is its most, if that is all that its formula says."""

    @property
    def text(self) -> str:
        return f"{self.now:,}" if self.most is None else f"{self.now:,}/{self.most:,}"


@dataclass(frozen=True)
class SheetCondition:
    key: str
    condition: Condition | None
    """None if the rules have dropped it."""
    level: int
    text: str
    """Its name, with any level."""
    ends: str
    does: tuple[str, ...] = ()
    rounds: int | None = None
    can_change: bool = False


@dataclass(frozen=True)
class ItemView:
    held: HeldItem
    sells_for: str
    """For one. Nothing if this viewer cannot sell it."""
    actions: tuple[str, ...]
    """The ids of the actions that use it."""
    text: str


@dataclass(frozen=True)
class ActionView:
    action: Action
    listing: ActionList | None
    verb: str
    cost: str
    uses: PoolLevel | None
    reasons: tuple[str, ...]
    """Why it cannot be used just now."""
    is_hostile: bool
    check: Rollable | None

    @property
    def command(self) -> str:
        """The log's verb as a button says it: "casts" is "Cast"."""
        verb, _, rest = self.verb.partition(" ")
        if verb.endswith("ies") and len(verb) > len("ties"):
            verb = verb.removesuffix("ies") + "y"
        elif verb.endswith(("sses", "shes", "ches", "xes", "oes")):
            verb = verb.removesuffix("es")
        else:
            verb = verb.removesuffix("s")
        return f"{verb[:1].upper()}{verb[1:]} {rest}".strip()


@dataclass(frozen=True)
class PlayStatus:
    pools: tuple[PoolView, ...] = ()
    conditions: tuple[SheetCondition, ...] = ()
    carried: str = "0"
    faults: tuple[str, ...] = ()


@dataclass(frozen=True)
class PlayView(PlayStatus):
    items: tuple[ItemView, ...] = ()
    actions: tuple[ActionView, ...] = ()
    marked: frozenset[str] = frozenset()
    """The tracks that use has marked."""
    is_used: bool = False
    """The rules have pools, items, conditions, actions or rests of their own."""
    has_gear: bool = False
    has_market: bool = False
    can_rest: bool = False
    can_give: tuple[Condition, ...] = ()
    """The conditions that this viewer could add."""
    stopped: tuple[str, ...] = ()
    """Why this viewer cannot trade or handle its gear."""
    is_beyond_help: bool = False

    @property
    def abilities(self) -> list[ActionView]:
        """The actions that are not the use of an item."""
        return [each for each in self.actions if not each.action.item]


def _guarded(views: Callable[[], Iterable[T]], faults: list[str]) -> tuple[T, ...]:
    """A fault in the rules empties one part, and leaves the rest of the sheet readable."""
    try:
        return tuple(views())
    except Refused as fault:
        faults.append(fault_flag(fault.reasons[0]))
        return ()


def play_status(sheet: Sheet, secrets: bool) -> PlayStatus:
    faults: list[str] = []
    pools = _guarded(partial(_pools, sheet), faults)
    conditions = _guarded(partial(_conditions, sheet, secrets), faults)
    return PlayStatus(pools, conditions, show(carried(sheet)), tuple(faults))


def play_view(sheet: Sheet, secrets: bool, status: PlayStatus) -> PlayView:
    faults = list(status.faults)
    actions = _guarded(partial(recalled, action_views, sheet, secrets), faults)
    items = _guarded(partial(recalled, item_views, sheet, secrets), faults)
    marked = frozenset(sheet.holdings.items(Account.TICK))
    rules, book = sheet.rules, sheet.rules.book
    states = [each.condition for each in status.conditions if each.condition]
    own = [each for each in rules.conditions.values() if each.kind == sheet.kind]
    is_beyond_help = any(each.beyond_help for each in states)
    is_stopped = not secrets and any(not each.acts for each in states)
    has_parts = any((book.pools, book.items, book.conditions, book.actions, book.rests))
    takes_part = is_played(rules, sheet.kind)
    has_gear = bool(items or (rules.items and takes_part))
    has_prices = any(each.price for each in rules.items.values())
    return PlayView(
        pools=status.pools,
        conditions=status.conditions,
        carried=status.carried,
        items=items,
        actions=actions,
        marked=marked,
        faults=tuple(faults),
        is_used=bool(items) or (has_parts and takes_part),
        has_gear=has_gear,
        has_market=has_gear and (bool(rules.items) if secrets else has_prices),
        can_rest=bool(rules.rests) and takes_part and not is_beyond_help,
        can_give=tuple(each for each in own if _can_change(each, secrets) and each not in states),
        stopped=tuple(why_stopped(sheet)) if is_stopped else (),
        is_beyond_help=is_beyond_help,
    )


def is_played(rules: Ruleset, kind: str) -> bool:
    """Whether things happen to sheets of this kind, as they do not to a town."""
    parts: list[HolderPart] = [
        *rules.pools.values(),
        *rules.conditions.values(),
        *rules.actions.values(),
    ]
    return kind == rules.default_kind.id or any(each.kind == kind for each in parts)


def rule_sentences(
    rules: Ruleset, secrets: bool, owner: Part, effects: Iterable[Conditional]
) -> tuple[str, ...]:
    writer = RuleText(kept_from(rules, secrets))
    return tuple(filter(None, (writer.effect(each, owner) for each in effects)))


def condition_does(
    rules: Ruleset, secrets: bool, condition: Condition, level: int = 1
) -> tuple[str, ...]:
    """Its own description, if it has one, says it better than its modifiers can."""
    if condition.text:
        return (condition.text,)
    modifiers = (_at_level(each, level) for each in condition.modifiers.values())
    said = rule_sentences(rules, secrets, condition, modifiers)
    return said if condition.acts else ("Cannot act.", *said)


def _at_level(modifier: Modifier, level: int) -> Modifier:
    """An amount that depends on nothing but the level is said as its number."""
    formula = parse(modifier.amount)
    if set(formula.names()) != {"level"}:
        return modifier
    return modifier.model_copy(update={"amount": show(formula.evaluate(lambda _: Fact(level)))})


def item_views(sheet: Sheet, secrets: bool) -> Iterator[ItemView]:
    for held in gear_of(sheet):
        price = sheet.rules.price_of(held.item) if held.item else None
        sells_for = ""
        if held.item and price and (secrets or not price[0].secret):
            sells_for = money(proceeds(sheet, held.item, 1)[1], price[0])
        actions = (each.id for each in sheet.rules.actions.values() if each.item == held.key)
        text = item_text(sheet.rules, secrets, held.item) if held.item else held.text
        yield ItemView(held, sells_for, tuple(actions), text)


def item_text(rules: Ruleset, secrets: bool, item: Item) -> str:
    """Armour's worth is written on the trait that it is worn as."""
    trait = rules.traits.get(item.trait)
    if trait is None:
        return item.text
    kept = kept_from(rules, secrets)
    figures = (
        f"{column.name} {show(value)}"
        for column in rules.groups[trait.group].fields.values()
        if column.shown and column.type == "number" and not kept.hides_field(column.id)
        if isinstance(value := trait.cells.get(column.id, column.default), int)
    )
    return " · ".join(filter(None, (*figures, item.text or trait.text)))


def cost_text(sheet: Sheet, costs: Iterable[Applied], secrets: bool) -> str:
    rules, words = sheet.rules, []
    for each in costs:
        if each.does == "spend" and not rules.pools[each.to].of_action:
            words.append(f"{each.amount:,} {rules.pools[each.to].name}")
        elif each.does == "item":
            words.append(f"{-each.amount:,} {item_name(rules, each.to)}")
        elif each.does == "pay" and (secrets or not rules.currencies[each.to].secret):
            words.append(money(-each.amount, rules.currencies[each.to]))
    return listed(words)


def _pools(sheet: Sheet) -> Iterator[PoolView]:
    for pool, (now, most) in pools_of(sheet):
        working = most_of(sheet, pool).working if pool.most else None
        value = sheet.rules.values.get((pool.most or "").strip())
        yield PoolView(
            pool, now, most, tidied(working) if working else None, value.id if value else ""
        )


def _conditions(sheet: Sheet, secrets: bool) -> Iterator[SheetCondition]:
    rules = sheet.rules
    for condition, level in conditions_of(sheet):
        text = condition_text(rules, condition.id, level)
        yield SheetCondition(
            key=condition.id,
            condition=condition,
            level=level,
            text=text,
            ends=_ends(sheet, condition),
            does=condition_does(rules, secrets, condition, level),
            rounds=rounds_left(sheet, condition.id),
            can_change=_can_change(condition, secrets),
        )
    for key in sheet.holdings.items(Account.CONDITION):
        if key not in rules.conditions:
            level = given_level(sheet, key)
            yield SheetCondition(key, None, level, key, "until lifted", can_change=True)


def _can_change(condition: Condition, is_gm: bool) -> bool:
    return not condition.when and (is_gm or not condition.gm_only)


def _ends(sheet: Sheet, condition: Condition) -> str:
    if condition.when:
        return ""
    if rounds := rounds_left(sheet, condition.id):
        return f"{rounds:,} round{'s' * (rounds != 1)} left"
    return sheet.rules.until_text(condition.until)


def action_views(sheet: Sheet, secrets: bool) -> list[ActionView]:
    return [action_view(known, secrets) for known in repertoire(sheet)]


def action_view(known: KnownAction, secrets: bool) -> ActionView:
    sheet, action, rules = known.sheet, known.action, known.sheet.rules
    return ActionView(
        action=action,
        listing=known.listing,
        verb=rules.verb_for(action.id),
        cost=cost_text(sheet, known.costs, secrets),
        uses=level_of(sheet, rules.pools[action.id]) if action.uses else None,
        reasons=tuple(known.why_not()),
        is_hostile=is_hostile(rules, action),
        check=known.check,
    )
