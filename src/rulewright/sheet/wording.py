"""The table's words for amounts, steps and postings."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction

from rulewright.errors import Refused
from rulewright.formula import Thing, Value, show
from rulewright.rules import Currency, Ladder, Ruleset, Step, Track
from rulewright.rules.secrets import kept_from
from rulewright.sheet.gear import item_name
from rulewright.sheet.holdings import Account, Posting
from rulewright.sheet.requests import CHECK, PRICE, Adjustment, Buy, BuyPlan, Choice, Choose

GM = "gm"
CREATION = "creation"
PLAY = "play"

# Amounts by account, item and detail.
Sums = dict[tuple[Account, str, str], int]


def source_of(part: str, key: str, step: str = "") -> str:
    """Who gave something, in ids: "track", the track and its step, or "trait" and the trait."""
    return "\t".join((part, key, step)).rstrip("\t")


def source_parts(source: str) -> tuple[str, str, str]:
    """What `source_of` was given. A choice's id starts with its source, so it can be read too."""
    part, key, step, *_ = (*source.split("\t"), "", "")
    return part, key, step


def source_name(rules: Ruleset, source: str) -> str:
    part, key, step = source_parts(source)
    if part == "trait":
        return rules.traits.name_of(key)
    if part != "track":
        return {GM: "The GM", PLAY: "In play"}.get(part, "Creation")
    track = rules.tracks.get(key)
    if track and step in rules.steps_of(track):
        return track_at(rules, track, rules.steps_of(track)[step])
    return rules.tracks.name_of(key)


def signed(value: Value) -> str:
    """What is added is a number, even where a formula gave a score or a track."""
    if isinstance(value, Thing):
        with suppress(Refused):
            value = value.number()
    text = f"{value:,}" if type(value) is int else show(value)
    if text.startswith("-"):
        return "−" + text[1:]
    return f"+{text}" if value and isinstance(value, int | Fraction) else text


def money(amount: int, currency: Currency) -> str:
    if currency.coins:
        return f"{'−' if amount < 0 else ''}{_in_coins(abs(amount), currency)}"
    name = currency.singular if abs(amount) == 1 and currency.singular else currency.name
    return f"{'−' if amount < 0 else ''}{abs(amount):,} {name}"


def _in_coins(amount: int, currency: Currency) -> str:
    singulars, counts = currency.coin_singulars, []
    for name, singular in singulars.items():
        count, amount = divmod(amount, max(1, currency.coins[name]))
        counts += [f"{count:,} {singular if count == 1 else name}"] * bool(count)
    return ", ".join(counts) or f"0 {next(iter(singulars))}"


def condition_text(rules: Ruleset, key: str, level: int) -> str:
    has_levels = key in rules.conditions and rules.conditions[key].most > 1
    return rules.conditions.name_of(key) + (f" {level}" if level and has_levels else "")


def step_name(ladder: Ladder, step: Step | None) -> str:
    if step is None:
        return ladder.untrained.name
    return f"{ladder.step_name} {step.name}".strip()


def track_at(rules: Ruleset, track: Track, step: Step) -> str:
    ladder = rules.ladder_of(track)
    if len(ladder.steps) == 1:
        return track.name
    if track.name.casefold() == ladder.step_name.casefold():
        return f"{track.name} {step.name}"
    return f"{track.name}{'' if ladder.step_name else ' at'} {step_name(ladder, step)}"


def listed(names: Iterable[str], last: str = "and") -> str:
    *most, final = list(names) or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def goal_name(rules: Ruleset, key: str, goal: str | None) -> str:
    track = rules.tracks.get(key)
    step = rules.steps_of(track).get(goal or "") if track else None
    return track_at(rules, track, step) if track and step else f"{key} at {goal}"


def option_name(rules: Ruleset, key: str) -> str:
    catalogs = (each for each in (rules.scores, rules.traits) if key in each)
    return next(catalogs, rules.tracks).name_of(key)


def purchase_text(rules: Ruleset, request: Buy | BuyPlan | Choose, verb: str = "") -> str:
    """`verb` goes before steps that are bought outright."""
    if isinstance(request, Choose):
        return f"chooses {option_name(rules, request.option)}"
    if isinstance(request, Buy) and request.pay is not None:
        return f"invests in {rules.tracks.name_of(request.track)}"
    moves = request.moves if isinstance(request, BuyPlan) else (request,)
    reached = {move.track: move.goal for move in moves if isinstance(move, Buy)}
    goals = listed(goal_name(rules, track, goal) for track, goal in reached.items())
    return verb + goals if goals else "makes the choices of a plan"


def target_name(rules: Ruleset, to: str, track_id: str = "") -> str:
    """What a modifier or an override applies to."""
    track_name = rules.tracks.name_of(track_id)
    if to in (CHECK, PRICE):
        return f"{track_name or 'all'} {to}s"
    if track_id in rules.tracks:
        value = rules.ladder_of(rules.tracks[track_id]).values.get(to)
        return f"{value.name if value else to} ({track_name})"
    return rules.scores.name_of(to) if to in rules.scores else rules.values.name_of(to)


def adjustment_text(rules: Ruleset, adjustment: Adjustment) -> str:
    target = target_name(rules, adjustment.to, adjustment.track)
    if adjustment.fixed:
        return f"{target} set to {adjustment.amount:,}"
    return f"{signed(adjustment.amount)} to {target}"


def is_secret_adjustment(rules: Ruleset, adjustment: Adjustment) -> bool:
    if adjustment.to != PRICE:
        return _is_secret_value(rules, adjustment.to, adjustment.track)
    track, ladders = rules.tracks.get(adjustment.track), kept_from(rules, False).ladders
    return track.ladder in ladders if track else bool(ladders)


def _is_secret_value(rules: Ruleset, value: str, track: str) -> bool:
    kept = kept_from(rules, False)
    return kept.hides_field(value) if track else kept.hides_value(value)


def alike(choices: Iterable[Choice]) -> list[list[Choice]]:
    """Together, those that differ only in the step that brought them."""
    groups: dict[Choice, list[Choice]] = {}
    for choice in choices:
        groups.setdefault(choice.model_copy(update={"id": "", "label": ""}), []).append(choice)
    return list(groups.values())


def choices_label(rules: Ruleset, choices: Sequence[Choice]) -> str:
    """One label for choices that are alike."""
    first = choices[0]
    if len(choices) == 1:
        return first.text
    what = f"gains of {signed(first.amount)} to place" if first.gives == "score" else "to choose"
    return f"{len(choices) * first.picks} {what}, from {source_name(rules, first.source)}"


def effects(rules: Ruleset, postings: Iterable[Posting], secrets: bool = True) -> list[str]:
    """What some postings do to one sheet. Without `secrets`, secret currencies are left out."""
    steps: dict[tuple[str, str], int] = {}
    sums: Sums = {}
    for posting in postings:
        if posting.account is Account.STEP:
            place = (posting.item, posting.detail)
            steps[place] = steps.get(place, 0) + posting.amount
        else:
            detail = "" if posting.account is Account.GAIN else posting.detail
            key = (posting.account, posting.item, detail)
            sums[key] = sums.get(key, 0) + posting.amount
    lines = [*_score_effects(rules, sums), *_step_effects(rules, steps)]
    for (account, item, detail), amount in sums.items():
        posting = Posting(account, item, amount, detail)
        if amount and (secrets or not is_secret(rules, posting)):
            lines.append(_effect(rules, posting))
    return [line for line in (*lines, *_choice_effects(rules, sums)) if line]


def _score_effects(rules: Ruleset, sums: Sums) -> list[str]:
    """A score that is typed afresh. Its first number, or its last, is no change."""
    scores = [(key[1], key[2], amount) for key, amount in sums.items() if key[0] is Account.SCORE]
    old = {score: number for score, number, amount in scores if amount < 0}
    new = {score: number for score, number, amount in scores if amount > 0 and score in old}
    return [f"{rules.scores.name_of(key)} {old[key]} becomes {new[key]}" for key in new]


def _choice_effects(rules: Ruleset, sums: Sums) -> list[str]:
    opened = [key[2] for key, amount in sums.items() if key[0] is Account.CHOICE and amount > 0]
    groups = alike(map(Choice.model_validate_json, opened))
    return [f"{'a choice: ' if len(g) == 1 else ''}{choices_label(rules, g)}" for g in groups]


def _step_effects(rules: Ruleset, steps: dict[tuple[str, str], int]) -> list[str]:
    lines = []
    for key in dict.fromkeys(track for track, _ in steps):
        track = rules.tracks.get(key)
        ladder = list(rules.steps_of(track).values()) if track else []
        gained = [step for step in ladder if steps.get((key, step.id), 0) > 0]
        lost = [step for step in ladder if steps.get((key, step.id), 0) < 0]
        if track and gained:
            lines.append(track_at(rules, track, gained[-1]))
        elif track and lost:
            lines.append(f"loses {track_at(rules, track, lost[-1])}")
    return lines


def _currency_of(rules: Ruleset, posting: Posting) -> Currency | None:
    if posting.account is Account.BANKED and posting.item in rules.tracks:
        return rules.currencies.get(rules.ladder_of(rules.tracks[posting.item]).currency)
    return rules.currencies.get(posting.item) if posting.account is Account.BALANCE else None


def is_secret(rules: Ruleset, posting: Posting) -> bool:
    if posting.account is Account.ADJUSTMENT:
        return is_secret_adjustment(rules, Adjustment.model_validate_json(posting.detail))
    if posting.account is Account.BONUS:
        return _is_secret_value(rules, posting.item, posting.detail)
    if posting.account not in (Account.BALANCE, Account.BANKED):
        return False
    currency = _currency_of(rules, posting)
    return currency is None or currency.secret


def _effect(rules: Ruleset, posting: Posting) -> str:
    account, item, amount, detail, _ = posting
    match account:
        case Account.BANKED if amount < 0 and (currency := _currency_of(rules, posting)):
            place = rules.tracks.name_of(item)
            return f"draws {money(-amount, currency)} from what is banked in {place}"
        case Account.BALANCE | Account.BANKED:
            currency = _currency_of(rules, posting)
            text = money(amount, currency) if currency else f"{amount:,} {item}"
            place = f" banked in {rules.tracks.name_of(item)}" if account is Account.BANKED else ""
            return f"{'+' if amount > 0 else ''}{text}{place}"
        case Account.GAIN:
            return f"{rules.scores.name_of(item)} {signed(amount)}"
        case Account.BONUS:
            return f"{target_name(rules, item, detail)} {signed(amount)}"
        case Account.TRAIT:
            return f"{'' if amount > 0 else 'loses '}{rules.traits.name_of(item)}"
        case Account.WOUNDS:
            return f"takes {amount:,} damage" if amount > 0 else f"heals {-amount:,}"
        case Account.MARK:
            return item if amount > 0 else f"no longer noted: {item}"
        case Account.ADJUSTMENT:
            text = adjustment_text(rules, Adjustment.model_validate_json(detail))
            return text if amount > 0 else f"no longer {text}"
    return _effect_in_play(rules, posting)


def _effect_in_play(rules: Ruleset, posting: Posting) -> str:
    account, key, amount, detail, _ = posting
    match account:
        case Account.POOL if key in rules.pools and rules.pools[key].of_action:
            return f"{signed(-amount)} use{'s' * (abs(amount) != 1)} of {rules.pools[key].name}"
        case Account.POOL:
            return f"{signed(-amount)} {rules.pools.name_of(key)}"
        case Account.ITEM:
            return f"{signed(amount)} {item_name(rules, key)}"
        case Account.CONDITION:
            return f"{'' if amount > 0 else 'no longer '}{condition_text(rules, key, int(detail))}"
        case Account.TICK:
            return f"{rules.tracks.name_of(key)} is marked" if amount > 0 else ""
    return ""
