import pytest

from afflict import play_script


@pytest.fixture
def log(tmp_path):
    """A closed log of three entries, in which John has 30 hit points."""
    path = tmp_path / "c.afflict"
    play_script("ruleset dice-pool\nseed 1\nadd John hp=30 defense=2", path).close()
    return path
