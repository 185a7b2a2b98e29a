"""The guide's ruleset works, and its reference is true to the code."""

import inspect
import re
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from afflict import play_script, plugin
from afflict.odds import odds
from afflict.testing import RulesetChecks

GUIDE = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text(encoding="utf-8")
REFERENCE = GUIDE.partition("## Reference")[2]
NOT_HOOKS = {"brief", "definitions", "subclasses", "new_state", "pack_state", "unpack_state"}


@pytest.fixture
def curses_installed(tmp_path, use_site):
    source = re.search(r'title="afflict_curse.py"\n(.*?)```', GUIDE, re.DOTALL)[1]
    (tmp_path / "afflict_curse.py").write_text(source, encoding="utf-8")
    info = tmp_path / "afflict_curse-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: afflict-curse\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[afflict.rulesets]\ncurses = afflict_curse:Curses\n")
    use_site(tmp_path)
    yield
    sys.modules.pop("afflict_curse", None)


@pytest.mark.usefixtures("curses_installed")
class TestCurses(RulesetChecks):
    ruleset, scripts = "curses", 3

    def test_it_bites_at_dusk_in_secret_and_takes_called_totals(self):
        script = """ruleset curses
            add Ann hp=20 will=2
            curse Ann secret=yes
            wait 18h rolls 9; =7
            expect Ann hp=13
            wait 9d rolls =12
            expect Ann hp=13"""
        with play_script(script) as campaign:
            told = " ".join(line.text for line in campaign.view(player=True).story(full=True))
        assert "takes 7 damage" in told
        assert "throws" not in told and "curse Ann" not in told

    def test_its_odds_are_asked(self):
        assert odds("curse will=2").figures["breaks"].fraction == Fraction(11, 20)


def written(name, function):
    """A signature as the guide writes it, with no types but that of the result."""
    signature = inspect.signature(function)
    parameters = [
        each.replace(annotation=each.empty)
        for each in signature.parameters.values()
        if each.name != "self"
    ]
    text = re.sub(r"Rule\(.*?settings=\(\)\)", "…", str(inspect.Signature(parameters)))
    if inspect.isclass(function):
        return name + text
    result = re.search(r"\) -> (.*):\n", inspect.getsource(function))[1]
    return name + text + ("" if result == "None" else f" -> {result}")


def listed_under(title):
    block = re.search(rf"^{title}\b.*\n((?:  .*\n)+)", REFERENCE, re.MULTILINE)[1]
    lines = (line.partition("#")[0].strip() for line in block.splitlines())
    return {line.partition("(")[0]: line for line in lines}


@pytest.mark.parametrize(
    "class_", [plugin.Table, plugin.hit_points.HitPoints, plugin.Ruleset, plugin.Secrecy]
)
def test_each_signature_is_the_codes(class_):
    for name, line in listed_under(class_.__name__).items():
        assert line == written(name, getattr(class_, name))


@pytest.mark.parametrize("class_", [plugin.Ruleset, plugin.Secrecy])
def test_every_hook_is_listed(class_):
    methods = {name for name, each in vars(class_).items() if inspect.isfunction(each)}
    hooks = {name for name in methods - NOT_HOOKS if not name.startswith("_")}
    assert hooks == listed_under(class_.__name__).keys()


@pytest.mark.parametrize("class_", [plugin.Condition, plugin.Gauge, plugin.Reckoning])
def test_each_value_is_as_listed(class_):
    assert written(class_.__name__, class_) in REFERENCE.splitlines()
