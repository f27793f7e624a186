"""Lists of tracks from spreadsheets, pasted cells and indented text."""

from rulewright.rules.importing.layout import Corrections, Layout, Target
from rulewright.rules.importing.pages import MOST_BYTES, read_file
from rulewright.rules.importing.plan import ImportPlan, PlannedRow, plan_import

__all__ = [
    "MOST_BYTES",
    "Corrections",
    "ImportPlan",
    "Layout",
    "PlannedRow",
    "Target",
    "plan_import",
    "read_file",
]
