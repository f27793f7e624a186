"""The Jinja environment, and the filters that every template has."""

import re
from collections.abc import Callable, Hashable, Mapping, MutableMapping
from contextvars import ContextVar
from functools import lru_cache, partial
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup, escape

from rulewright.campaign.actions.drafts import dice_in_words
from rulewright.dice import percent
from rulewright.formula import show
from rulewright.rules import ORIGIN_NAMES
from rulewright.sheet.gear import STASH
from rulewright.sheet.wording import listed, money, signed

_here: ContextVar[object] = ContextVar("here")


def number(amount: int) -> str:
    return f"{amount:,}".replace("-", "−")


def minus(text: str) -> str:
    """A negative number takes a real minus sign. A hyphen within a word or a range stays."""
    return re.sub(r"(?<!\w)-(?=\d)", "−", text)


def by_coin(text: str) -> Markup:
    """A sum of money breaks between its coins, and never after a number."""
    coins = re.split(r"(?<=,) ", text)
    return Markup(" ").join(Markup('<span class="unbroken">{}</span>').format(e) for e in coins)


def sentence(text: str) -> str:
    """Unlike `capitalize`, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def unbroken(text: str, figure: str) -> str:
    """The figure of this name stays on one line with its number."""
    return text.replace(f"{figure} ", f"{figure}\u00a0") if figure else text


def post_attributes(address: str, **values: object) -> Markup:
    """A page has dozens of these, and a macro is several times slower."""
    sent = htmlsafe_json_dumps(values, sort_keys=True)
    return Markup(f"""type="button" hx-post="{escape(address)}" hx-vals='{sent}'""")


@lru_cache(maxsize=1_024)
def drawn_once(macro: Callable[..., Markup], *facts: Hashable) -> Markup:
    """For a macro that reads only its arguments, so that all devices can share what it draws.

    After a tap each is sent a log again, and all but a line or two are as they were.
    """
    return macro(*facts)


def render(template: str, here: object, values: Mapping[str, object]) -> str:
    token = _here.set(here)
    try:
        return templates.get_template(template).render(values)
    finally:
        _here.reset(token)


class _Here:
    """The request that is being answered. As a global, it lets macros be imported just once."""

    def __getattr__(self, name: str) -> Any:
        return getattr(_here.get(), name)


def _from_here(method: str) -> Callable[..., str]:
    return lambda *path, **query: getattr(_here.get(), method)(*path, **query)


class _Environment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's chain of two is slow to copy, which it is for every import and include."""
        return super().make_globals(d) if d else self.globals


templates = _Environment(
    loader=PackageLoader("rulewright.web"),
    autoescape=True,
    extensions=["jinja2.ext.do"],
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters.update(
    percent=partial(percent, places=0),
    listed=listed,
    number=number,
    minus=minus,
    unbroken=unbroken,
    money=money,
    by_coin=by_coin,
    show=show,
    sentence=sentence,
    signed=signed,
    in_words=dice_in_words,
)
templates.globals.update(
    ORIGIN_NAMES=ORIGIN_NAMES,
    STASH=STASH,
    drawn_once=drawn_once,
    post_attributes=post_attributes,
    here=_Here(),
)
templates.globals.update({name: _from_here(name) for name in ("at", "site_at", "static")})
