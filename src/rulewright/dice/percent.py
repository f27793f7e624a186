"""A chance as people read it."""

from fractions import Fraction


def percent(chance: Fraction | float) -> str:
    """To one decimal place. Only the impossible is 0%, and only the certain is 100%."""
    text = f"{float(chance * 100):.1f}".removesuffix(".0")
    if text == "0" and chance > 0:
        return "<0.1%"
    return ">99.9%" if text == "100" and chance < 1 else f"{text}%"
