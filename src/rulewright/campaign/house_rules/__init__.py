"""The GM changes the rules: draft, preview, adopt, and go back."""

from rulewright.campaign.house_rules.adopting import Preview, adopt, preview
from rulewright.campaign.house_rules.candidates import (
    Candidate,
    from_import,
    from_overlay,
    from_source,
    from_upload,
    from_version,
    keeping_additions,
    newer_base,
)
from rulewright.campaign.house_rules.editing import Overlay, overlay
from rulewright.campaign.house_rules.rebuilding import preview_rebuild, rebuild
from rulewright.campaign.house_rules.removing import remove_everywhere, what_refers_to
from rulewright.campaign.house_rules.versions import Version, summaries, version_layers, versions

__all__ = [
    "Candidate",
    "Overlay",
    "Preview",
    "Version",
    "adopt",
    "from_import",
    "from_overlay",
    "from_source",
    "from_upload",
    "from_version",
    "keeping_additions",
    "newer_base",
    "overlay",
    "preview",
    "preview_rebuild",
    "rebuild",
    "remove_everywhere",
    "summaries",
    "version_layers",
    "versions",
    "what_refers_to",
]
