import json
import shlex

import pytest
from click.testing import CliRunner

from rulewright.cli.app import rulewright


class Shell:
    def run(self, line, code=0):
        result = CliRunner().invoke(rulewright, shlex.split(line), catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    def text(self, line, code=0):
        return " ".join(self.run(line, code).output.split())

    def data(self, line, code=0):
        return json.loads(self.run(f"{line} --json", code).stdout)


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")
    return Shell()
