"""Two versions of the rules: what was changed, and then what comes of it."""

from collections.abc import Sequence

from rulewright.analysis.compare import compare_rules
from rulewright.analysis.tables import Table
from rulewright.analysis.watch import Watch
from rulewright.campaign.house_rules.differences import differences
from rulewright.rules import Ruleset
from rulewright.sheet import Sheet


def rules_compared(
    old: Ruleset,
    new: Ruleset,
    party: Sequence[Sheet] = (),
    watch: Watch | None = None,
    names: tuple[str, str] | None = None,
) -> list[Table]:
    """The first table has the differences in plain words. The same rules give no tables."""
    rows = tuple((str(each),) for each in differences(old, new))
    figures = compare_rules(old, new, party, watch, names)
    return [Table("Differences", ("In the rules",), rows), *figures] if rows or figures else []
