"""A chance as people read it."""

from fractions import Fraction


def percent(chance: Fraction | float, places: int = 1) -> str:
    """Only the impossible is 0%, and only the certain is 100%."""
    scale = 10**places
    rounded = int(chance * 100 * scale + Fraction(1, 2))
    if rounded == 0 and chance > 0:
        return f"<{1 / scale:g}%"
    if rounded == 100 * scale and chance < 1:
        return f">{100 - 1 / scale:g}%"
    return f"{rounded / scale:g}%"
