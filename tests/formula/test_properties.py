from contextlib import suppress
from random import Random

from rulewright.dice import Arithmetic, Constant, Extreme, Faces, Keep, Pool, Reroll, odds
from rulewright.errors import Refused
from rulewright.formula import UNKNOWN, FormulaError, parse, parse_roll


def some_pool(rng):
    fate = rng.random() < 0.3
    sides = 3 if fate else rng.randint(2, 6)

    def face():
        return rng.randint(-1, 1) if fate else rng.randint(1, sides)

    def faces():
        return Faces(rng.choice(["=", "<=", ">="]), face())

    modifiers = {
        "keep": Keep(rng.choice(["highest", "lowest"]), rng.randint(0, 3), rng.random() < 0.5),
        "explode": faces(),
        "reroll": Reroll(faces(), rng.random() < 0.5),
        "floor": face(),
        "cap": face(),
        "successes": faces(),
        "label": "fire",
    }
    chosen = {name: value for name, value in modifiers.items() if rng.random() < 0.3}
    try:
        return Pool(rng.randint(0, 3), sides, fate, **chosen)
    except Refused:
        return some_pool(rng)


def some_dice(rng, depth):
    if depth == 0:
        return rng.choice([Pool(1, rng.randint(2, 4)), Constant(rng.choice([-3, -1, 0, 1, 2]))])
    left, right = (some_dice(rng, rng.randrange(depth)) for _ in range(2))
    op = rng.choice(["+", "-", "*", "/", "min", "max"])
    return Extreme(op, (left, right)) if op.isalpha() else Arithmetic(op, left, right)


def test_a_pool_reads_back_as_itself():
    rng = Random(1)
    for _ in range(500):
        pool = some_pool(rng)
        assert parse_roll(str(pool)) == pool
        assert parse(str(pool)).evaluate(None) == pool


def test_an_expression_reads_back_with_the_same_odds():
    rng = Random(2)
    compared = 0
    for _ in range(400):
        try:
            dice = some_dice(rng, 3)
            expected = odds(dice)
        except Refused:
            continue
        actual = odds(parse_roll(str(dice)))
        assert all(actual[total] == expected[total] for total in range(-40, 41)), str(dice)
        compared += 1
    assert compared > 300


PIECES = [
    *[
        "d",
        "d",
        "d6",
        "2d6",
        "dF",
        "d%",
        "0",
        "1",
        "2",
        "10",
        "1.5",
        "(",
        ")",
        "(",
        ")",
        "[",
        "]",
        ",",
        ".",
        "+",
        "-",
        "*",
        "/",
        "%",
        "×",
        "−",
        "!",
        "x",
        "e",
        "r",
        "ro",
        "kh",
        "dl",
        "min",
        "max",
    ],
    *[
        "cs",
        ">=",
        "<",
        "=",
        "!=",
        "#",
        "'",
        '"',
        "if",
        "then",
        "else",
        "and",
        "not",
        "in",
        "none",
        "never",
        "rank",
        "classes",
        "price",
        "/r",
        "é",
        "²",
    ],
    *[" ", " ", "\n", "\0", "\u212a", "\u017f", "\u0130", "\ud800"],
]


def test_any_text_gives_a_result_or_a_refusal(scope):
    rng = Random(3)
    understood = 0
    for _ in range(3000):
        text = "".join(rng.choices(PIECES, k=rng.randint(1, 6)))
        with suppress(FormulaError):
            parse_roll(text)
            understood += 1
        with suppress(Refused):
            parse(text).check(lambda name: UNKNOWN)
            parse(text).explain(scope, "Result")
    assert understood > 30


ATOMS = [
    "0",
    "2",
    "half",
    "none",
    "never",
    "true",
    "'a'",
    "[]",
    "d6",
    "blade",
    "might",
    "luck",
    "classes",
    "price",
    "track",
    "bonus",
]
FORMS = [
    *(f"({{}}) {op} ({{}})" for op in [*"+-*/%<=", "!=", "in", "and", "or"]),
    *(
        f"{name}({{}}, {{}})"
        for name in ["min", "max", "sum", "count", "first", "last", "any", "otherwise"]
    ),
    *(f"{name}({{}})" for name in ["floor", "round", "abs", "-", "not "]),
    *["({}).rank", "({})[{}]", "[{}, {}]", "({})d({})", "2d6kh({})", "if {} then {} else {}"],
]


def some_formula(rng, depth):
    if depth == 0:
        return rng.choice(ATOMS)
    return rng.choice(FORMS).format(*(some_formula(rng, rng.randrange(depth)) for _ in range(3)))


def outcome(work):
    try:
        return work()
    except FormulaError as error:
        return error.problem


def test_explaining_agrees_with_evaluating(scope):
    def agrees(formula):
        explained = outcome(lambda: formula.explain(scope, "Result").value)
        return explained == outcome(lambda: formula.evaluate(scope))

    rng = Random(4)
    for _ in range(2000):
        formula = parse(some_formula(rng, 3))
        assert agrees(formula), formula.text
