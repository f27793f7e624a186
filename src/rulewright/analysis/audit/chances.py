"""Where a check stops being a gamble, and where a higher step rolls worse."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise

from rulewright import dice
from rulewright.analysis.audit.findings import Bench, Finding, against
from rulewright.analysis.sample_characters import attempt_on, with_step
from rulewright.data_tables import Cell, DataTable
from rulewright.progress import Watch
from rulewright.rules import Step
from rulewright.sheet.checks.attempts import Attempt
from rulewright.sheet.wording import signed

MOST_HELP = 30
MOST_LISTED = 6
TARGETS_EITHER_SIDE = 10


def impossible_outcomes(bench: Bench, watch: Watch) -> Iterator[Finding]:
    """The bad outcomes that are worse than plain failure."""
    check = bench.rules.check_of(bench.track)
    outcomes = list(check.outcomes.values()) if check else []
    for outcome in [each for each in outcomes if not each.success][:-1]:

        def is_gone(attempt: Attempt, key: str = outcome.id) -> bool:
            return not attempt.odds.outcomes[key]

        tried = ((step, _least_help(bench, step, is_gone)) for step, _ in watch.each(_steps(bench)))
        found = [(step, attempt) for step, attempt in tried if attempt]
        if not found:
            text = (
                f"The outcome “{outcome.name}” is always possible: no step rules it out, "
                f"even with a bonus of {MOST_HELP}."
            )
            yield Finding("outcome_always_possible", outcome.name, text, {})
            continue
        figures: dict[str, Cell] = {bench.name_of(step): each.modifier for step, each in found}
        text = _ruling_out(bench, outcome.name, found)
        title = f"The modifier that rules out “{outcome.name}”"
        table = DataTable(title, ("Step", "Modifier"), tuple(figures.items()), "bars", "modifier")
        yield Finding("outcome_impossible", outcome.name, text, figures, table=table)


def certain_success(bench: Bench, watch: Watch) -> Iterator[Finding]:
    def is_sure(attempt: Attempt) -> bool:
        return attempt.odds.success == 1

    tried = ((step, bench.attempt(step)) for step in _steps(bench))
    top = bench.steps[-1]
    sure = [step for step, attempt in tried if attempt and is_sure(attempt)]
    step = next(iter(sure), top)
    found = _least_help(bench, step, is_sure)
    if found is None:
        return
    name, whose = bench.name_of(step), _whose(bench, step)
    text = (
        f"Even at {name}, {whose} can fail{against(found)}. "
        f"It takes a further {signed(found.mod)} to be certain."
    )
    if sure:
        where = bench.spans(sure)
        text = f"{where[0].upper()}{where[1:]}, {whose} cannot fail{against(found)}, even unaided."
    figures: dict[str, Cell] = {"step": name, "modifier": found.modifier, "target": found.target}
    yield Finding("cannot_fail", bench.ladder.name, text, figures, is_flaw=not found.mod)


def worse_steps(bench: Bench, watch: Watch) -> Iterator[Finding]:
    usual = bench.attempt(bench.steps[-1])
    if usual is None:
        return
    targets: list[int | None] = [None]
    if usual.target is not None:
        least = max(1, usual.target - TARGETS_EITHER_SIDE)
        targets = [*range(least, usual.target + TARGETS_EITHER_SIDE + 1)]
    cases, figures = [], dict[str, Cell]()
    for (lower, higher), _ in watch.each(list(pairwise(_steps(bench)))):
        for target in targets:
            before, after = (bench.attempt(step, target=target) for step in (lower, higher))
            if before and after and after.odds.success < before.odds.success:
                figures[bench.name_of(higher)] = target
                cases.append(
                    ("" if target is None else f"against {target}, ")
                    + f"{bench.name_of(higher)} succeeds {dice.percent(after.odds.success)} of the "
                    f"time and {bench.name_of(lower)} {dice.percent(before.odds.success)}"
                )
                break
    if cases:
        text = (
            f"A higher step of {bench.track.name} can roll worse: {'; '.join(cases[:MOST_LISTED])}."
        )
        yield Finding("worse_step", bench.ladder.name, text, figures, is_flaw=True)


def _steps(bench: Bench) -> list[Step]:
    """Those that a holder can have: none below the one that they start at."""
    return [bench.held, *bench.ahead] if bench.held else bench.ahead


def _whose(bench: Bench, step: Step) -> str:
    """Names the holder only where they do not all roll alike."""
    track = bench.track
    attempts = (attempt_on(with_step(each.sheet, track, step), track) for each in bench.models)
    if len({attempt and (attempt.modifier, attempt.dice) for attempt in attempts}) == 1:
        return f"a roll of {track.name}"
    return f"a plain {bench.models[0].name}'s roll of {track.name}"


def _ruling_out(bench: Bench, outcome: str, found: list[tuple[Step, Attempt]]) -> str:
    unaided = [step for step, attempt in found if not attempt.mod]
    helped = [(step, attempt) for step, attempt in found if attempt.mod]
    subject = f"In {bench.track.name}, the outcome “{outcome}”"
    sentences = [f"{subject} cannot happen {bench.spans(unaided)}."] if unaided else []
    lead = "At other steps it" if unaided else subject
    if len({attempt.modifier for _, attempt in helped}) == 1 and len(helped) > 1:
        whole = signed(helped[0][1].modifier)
        sentences.append(f"{lead} is ruled out once all the modifiers add up to {whole}.")
    elif helped:
        runs = groupby(helped, lambda pair: pair[1].mod)
        needs = [f"{signed(mod)} {bench.spans([step for step, _ in run])}" for mod, run in runs]
        if len(needs) > MOST_LISTED:
            needs = [needs[0], needs[len(needs) // 2], needs[-1]]
        sentences.append(f"{lead} is ruled out by a further {'; '.join(needs)}.")
    return " ".join(sentences)


def _least_help(bench: Bench, step: Step, test: Callable[[Attempt], bool]) -> Attempt | None:
    """The attempt with the smallest favourable modifier that passes the test."""
    sign = bench.sign(bench.track)

    def passes(help_: int) -> bool:
        attempt = bench.attempt(step, sign * help_)
        return attempt is not None and test(attempt)

    # More dice can make an outcome possible that too few cannot reach.
    if passes(0):
        return bench.attempt(step)
    if not passes(MOST_HELP):
        return None
    return bench.attempt(step, sign * bisect_left(range(MOST_HELP), True, key=passes))
