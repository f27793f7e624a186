"""Rewrites constraints.txt with the newest versions that pyproject.toml allows.

Run it with the oldest supported Python: python3.11 scripts/pin.py
"""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

dry_run = [
    "install",
    "--quiet",
    "--dry-run",
    "--ignore-installed",
    "--report",
    "-",
    ".[bench,dev,fast]",
]
report = subprocess.check_output([sys.executable, "-m", "pip", *dry_run], cwd=ROOT)
packages = [each["metadata"] for each in json.loads(report)["install"]]
pins = sorted(f"{each['name'].lower()}=={each['version']}" for each in packages)
lines = [pin for pin in pins if not pin.startswith("rulewright==")]
(ROOT / "constraints.txt").write_text("\n".join(["# From scripts/pin.py.", *lines, ""]), "utf-8")
