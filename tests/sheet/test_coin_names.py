"""A coin may have another name when there is just one."""

import pytest

from rulewright.errors import Refused
from rulewright.rulebook.play_text import coins_text
from rulewright.rules import Layer, build
from rulewright.rules.layers import stack
from rulewright.sheet.wording import money


def with_marks(singular):
    text = f"""extends = "skilless-basic"
[currencies.scrip]
coins = {{ pence = 1, marks = 160, groats = 4 }}
singular = "{singular}"
"""
    return build(stack(Layer("marks.toml", text)))


@pytest.mark.parametrize(
    ("amount", "text"),
    [(165, "1 mark, 1 groat, 1 penny"), (330, "2 marks, 2 groats, 2 pence"), (4, "1 groat")],
)
def test_a_sum_is_written_and_read_with_them(amount, text):
    rules = with_marks("mark, groat, penny")
    scrip = rules.currencies["scrip"]
    assert money(amount, scrip) == text
    assert rules.read_money(text) == (scrip, amount)
    assert coins_text(scrip) == "Coins: 1 mark is 160 pence, 1 groat is 4 pence."


def test_each_coin_needs_one_if_any_has():
    with pytest.raises(Refused, match=r"marks\.toml:4: .* with commas: marks, groats, pence"):
        with_marks("mark")
