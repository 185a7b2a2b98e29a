"""The package as a user installs it, away from the checkout."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FROZEN_LOGS = ROOT / "replays" / "frozen"
SETUPTOOLS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]

needs_an_index = pytest.mark.skipif(
    os.environ.get("CI") != "true", reason="installs from a package index; set CI=true"
)

INSTALLED = """
from importlib.metadata import files
print(*(file for file in files("afflict") if ".dist-info" not in str(file)), sep="\\n")
"""


def sources(pattern):
    """Each matching file of the package, by the path that it should be installed at."""
    return {
        Path(*package.split("."), file.relative_to(ROOT / folder))
        for package, folder in SETUPTOOLS["package-dir"].items()
        for file in (ROOT / folder).rglob(pattern)
        if not file.is_relative_to(FROZEN_LOGS)
    }


def call(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_every_subpackage_is_listed():
    assert {".".join(file.parent.parts) for file in sources("*.py")} <= set(SETUPTOOLS["packages"])


@pytest.fixture
def checkout(tmp_path):
    """A copy, so that a build leaves nothing in the real one."""
    copy = tmp_path / "checkout"
    for folder in SETUPTOOLS["package-dir"].values():
        unwanted = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / folder, copy / folder, symlinks=True, ignore=unwanted)
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, copy)
    return copy


def as_wheel(checkout):
    call(sys.executable, "-m", "build", cwd=checkout)
    return next((checkout / "dist").glob("*.whl"))


def as_git_url(checkout):
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.org")
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Test"]):
        call(*git, *arguments, cwd=checkout)
    return f"git+{checkout.as_uri()}"


@needs_an_index
@pytest.mark.parametrize("packaged", [as_wheel, as_git_url])
def test_it_installs_whole_under_one_name_and_runs_the_demo(packaged, checkout, tmp_path):
    call(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    programs = tmp_path / "venv" / "bin"
    call(programs / "pip", "install", "--no-compile", packaged(checkout), cwd=tmp_path)
    shutil.rmtree(checkout)
    assert "John takes 3 damage" in call(programs / "afflict", "demo", cwd=tmp_path)
    listing = call(programs / "python", "-c", INSTALLED, cwd=tmp_path)
    installed = {Path(line) for line in listing.splitlines() if not line.startswith("..")}
    assert {file.parts[0] for file in installed} == {"afflict"}
    kinds = ("*.py", "*.encounter", "*.html", "*.css", "*.js", "py.typed")
    assert {file for kind in kinds for file in sources(kind)} <= installed
