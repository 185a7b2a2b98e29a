"""A preset in a rule file may name an affliction that was defined before it."""

import pytest

from afflict.engine.language.refusals import Refused
from afflict.house_rules import with_rule_file, with_rule_files
from afflict.script import play_script

NETTLE = "rule affliction.nettle=\"{dc=10, damage='1d4 poison'}\""
BEGINNING = ["ruleset d20", "add Ann hp=40"]
STING = "expose Ann big rolls 17; 2"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "presets.toml").write_text('[preset.expose]\nbig = "nettle dc=18"\n')
    return tmp_path


def test_in_a_script(folder):
    lines = with_rule_files([*BEGINNING, NETTLE, "rule file=presets.toml", STING], folder)
    with play_script(lines) as campaign:
        campaign.check("expect Ann hp=38")


def test_in_a_campaign(folder):
    with play_script([*BEGINNING, NETTLE]) as campaign:
        campaign.submit(
            with_rule_file("rule file=presets.toml", campaign.ruleset, folder, campaign)
        )
        campaign.submit(STING)
        campaign.check("expect Ann hp=38")


def test_one_that_nothing_defines_is_refused_with_its_file(folder):
    with pytest.raises(Refused, match=r'presets.toml: preset.expose.big: no affliction "nettle"'):
        list(with_rule_files([*BEGINNING, "rule file=presets.toml"], folder))
