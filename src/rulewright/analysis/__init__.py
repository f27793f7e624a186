"""Questions about a ruleset. Nothing here changes a campaign."""
