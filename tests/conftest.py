import subprocess
import sys

import pytest
from hypothesis import settings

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
