import subprocess
import sys

import pytest
from click.testing import CliRunner
from hypothesis import settings

from afflict.terminal.cli import afflict

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("quick")


@pytest.fixture
def cli(tmp_path):
    """Run `afflict` as its own process, in a scratch folder."""

    def run(*arguments, stdin=None, status=0):
        done = subprocess.run(
            [sys.executable, "-m", "afflict", *map(str, arguments)],
            input=stdin,
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert status is None or done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def run(tmp_path, monkeypatch):
    """The command line, in this process."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, status=0, stdin=None):
        result = CliRunner().invoke(
            afflict, list(map(str, arguments)), stdin, catch_exceptions=False
        )
        assert status is None or result.exit_code == status, result.output
        return result

    return invoke
