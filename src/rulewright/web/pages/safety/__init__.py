"""Backups: seeing them, making one, and going back to one."""

from rulewright.web.pages.safety import backups
from rulewright.web.routing import Routes

FEATURES: list[Routes] = [backups.routes, backups.rescue]
