"""The GM's own rules: edit, import, preview, adopt, hand out and take away."""

from rulewright.web.pages.rules import adopting, book, exports, files, importing, parts
from rulewright.web.routing import Routes

FEATURES: list[Routes] = [
    book.routes,
    parts.routes,
    files.routes,
    importing.routes,
    adopting.routes,
    exports.routes,
]
