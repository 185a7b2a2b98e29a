"""Plug-ins for tests, installed in scratch folders that only the asking test can see."""

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from afflict.rulesets import find_ruleset

FEVER = Path(__file__).parent.parent / "examples" / "fever"


@cache
def _install_fever(folder):
    source = shutil.copytree(FEVER, folder / "source")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", *offline]
    subprocess.run([*pip, "--target", folder / "site", source], check=True, timeout=300)
    return folder / "site"


@pytest.fixture
def use_site(monkeypatch):
    """Gives a way to put a folder of packages in sight, here and in child processes."""

    def use(site):
        monkeypatch.syspath_prepend(site)
        monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)

    yield use
    find_ruleset.cache_clear()


@pytest.fixture
def fever_installed(tmp_path_factory, use_site):
    """The example plug-in, as pip installs it."""
    site = _install_fever(tmp_path_factory.getbasetemp() / "fever")
    use_site(site)
    return site


@pytest.fixture
def install_changed_fever(tmp_path, use_site):
    """Gives a way to register the example's source, with edits, as the ruleset `fever`."""

    def install(*edits, package="changed-fever", target="changed_fever:Fever", name="fever"):
        source = (FEVER / "afflict_fever.py").read_text()
        for old, new in edits:
            assert old in source
            source = source.replace(old, new, 1)
        info = tmp_path / "site" / f"{package.replace('-', '_')}-1.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[afflict.rulesets]\n{name} = {target}\n")
        (info.parent / "changed_fever.py").write_text(source)
        use_site(info.parent)

    yield install
    sys.modules.pop("changed_fever", None)
