"""Time exact odds beside icepool, dyce and dicetables: `python bench/odds.py`.

The peers must be installed. Every run has a new process, so no library's cache helps it, and
imports are not timed. A figure is the least processor time of three runs, in milliseconds.
"""

import importlib
import multiprocessing
import time
from fractions import Fraction

CASES = {"100d6": (100, 6, None), "1000d6": (1000, 6, None), "100d20kh10": (100, 20, 10)}
RUNS = 3
PATIENCE_SECONDS = 10
TARGET = 5


def with_rulewright(dice, count, sides, keep):
    return dice.odds(dice.Pool(count, sides, keep=keep and dice.Keep("highest", keep))).weights


def with_icepool(icepool, count, sides, keep):
    return icepool.d(sides).highest(count, keep) if keep else count @ icepool.d(sides)


def with_dyce(dyce, count, sides, keep):
    return (count @ dyce.P(sides)).at(slice(-keep, None)) if keep else count @ dyce.H(sides)


def with_dicetables(tables, count, sides, keep):
    if keep:
        return tables.BestOfDicePool(tables.DicePool(tables.Die(sides), count), keep).get_dict()
    return tables.DiceTable.new().add_die(tables.Die(sides), count).get_dict()


LIBRARIES = {
    "rulewright.dice": with_rulewright,
    "icepool": with_icepool,
    "dyce": with_dyce,
    "dicetables": with_dicetables,
}


def run(name, case):
    library = importlib.import_module(name)
    start = time.process_time()
    weights = LIBRARIES[name](library, *case)
    took = time.process_time() - start
    weights = dict(weights.items())
    return 1000 * took, Fraction(sum(n * w for n, w in weights.items()), sum(weights.values()))


def measure(name, case):
    """The best time and the mean that was found, or None if the library gave no answer."""
    runs = []
    for _ in range(RUNS):
        with multiprocessing.get_context("spawn").Pool(1) as worker:
            try:
                runs.append(worker.apply_async(run, (name, case)).get(PATIENCE_SECONDS))
            except (multiprocessing.TimeoutError, RecursionError):
                break
    return min(runs, default=None)


def main():
    print(f"{'':12}" + "".join(f"{name:>17}" for name in LIBRARIES) + f"{'lead':>9}")
    met = True
    for label, case in CASES.items():
        ours, *peers = results = [measure(name, case) for name in LIBRARIES]
        if len({mean for _, mean in filter(None, results)}) != 1:
            raise SystemExit(f"The libraries disagree on {label}.")
        fastest = min((took for took, _ in filter(None, peers)), default=1000 * PATIENCE_SECONDS)
        lead = fastest / ours[0]
        met = met and lead >= TARGET
        cells = [f"{result[0]:.2f}" if result else "-" for result in results]
        print(f"{label:12}" + "".join(f"{cell:>17}" for cell in cells) + f"{lead:>8.1f}x")
    print(f"Milliseconds. A dash is no answer in {PATIENCE_SECONDS} s, or a stack overflow.")
    print(f"Target, {TARGET} times the fastest peer: {'met' if met else 'MISSED'}.")
    raise SystemExit(not met)


if __name__ == "__main__":
    main()
