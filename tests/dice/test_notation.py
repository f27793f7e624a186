import pytest

from rulewright.dice import Arithmetic, Constant, Extreme, Faces, Keep, Pool, Reroll

D4, D6, TWO = Pool(1, 4), Pool(1, 6), Constant(2)


def minus(dice):
    return Arithmetic("-", Constant(0), dice)


NOTATION = {
    "4dF": Pool(4, 3, fate=True),
    "1d8[fire]": Pool(1, 8, label="fire"),
    "4d6dl1": Pool(4, 6, keep=Keep("lowest", 1, drop=True)),
    "2d6e5": Pool(2, 6, explode=Faces("=", 5)),
    "2d6rr<=2!>=5": Pool(2, 6, explode=Faces(">=", 5), reroll=Reroll(Faces("<=", 2), False)),
    "5d10cs=8": Pool(5, 10, successes=Faces("=", 8)),
    "max(1d4, 1d6)": Extreme("max", (D4, D6)),
    "1d6-1": Arithmetic("+", D6, Constant(-1)),
    "1d6+1": Arithmetic("-", D6, Constant(-1)),
    "1d6+1d4+2": Arithmetic("+", D6, Arithmetic("+", D4, TWO)),
    "1d6-1d4+2": Arithmetic("+", D6, Arithmetic("+", minus(D4), TWO)),
    "1d6-(1d4+2)": Arithmetic("-", D6, Arithmetic("+", D4, TWO)),
    "1d6-(-1d4)": Arithmetic("-", D6, minus(D4)),
    "1d6+1d4*2": Arithmetic("+", D6, Arithmetic("*", D4, TWO)),
    "(1d6+1d4)*2": Arithmetic("*", Arithmetic("+", D6, D4), TWO),
    "2*(1d6/2)": Arithmetic("*", TWO, Arithmetic("/", D6, TWO)),
    "-1d6": minus(D6),
    "-(1d6/2)": minus(Arithmetic("/", D6, TWO)),
    "(-1d6)/2": Arithmetic("/", minus(D6), TWO),
}


@pytest.mark.parametrize("text", NOTATION)
def test_notation(text):
    assert str(NOTATION[text]) == text
