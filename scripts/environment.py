"""Makes the checkout's own environment from pinned versions, for ./start and ./check.

It runs before anything is installed, so it uses the standard library only.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / ".venv"
PROGRAMS = FOLDER / ("Scripts" if os.name == "nt" else "bin")
OLDEST_PYTHON = (3, 11)


def prepare(extras: str = "") -> None:
    """Installs Rulewright with these extras, unless that is already done."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Rulewright needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    stamp, wanted = FOLDER / f"installed{extras and '-dev'}", _fingerprint()
    if stamp.exists() and stamp.read_text("ascii") == wanted:
        return
    print("Installing Rulewright into .venv. This happens once.", file=sys.stderr, flush=True)
    try:
        venv.create(FOLDER, with_pip=True, symlinks=os.name != "nt")
        install = ["install", "--quiet", "--constraint", "constraints.txt", "-e", f".{extras}"]
        # Standard output is kept for the app, whose --json reply must stand alone there.
        pip = [PROGRAMS / "python", "-m", "pip", "--disable-pip-version-check", *install]
        subprocess.run(pip, cwd=ROOT, check=True, stdout=sys.stderr)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The install failed. It needs the internet, this first time.\n{error}")
    stamp.write_text(wanted, "ascii")


def _fingerprint() -> str:
    """An environment holds its own path, so moving the folder calls for a new install too."""
    pins = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    return hashlib.sha256(b"\0".join([os.fsencode(ROOT), *pins])).hexdigest()
