"""The reference page is the one that the code prints."""

import re
from pathlib import Path

import pytest

from afflict.rulesets import find_ruleset
from afflict.terminal.cli import afflict
from afflict.terminal.cli.reference import reference

PAGE = (Path(__file__).parents[1] / "docs" / "reference.md").read_text(encoding="utf-8")
BUILT_IN = ["dice-pool", "lur-asko", "d20"]


def test_the_page_is_up_to_date():
    printed = reference(map(find_ruleset, BUILT_IN), afflict)
    assert printed == PAGE, "run: afflict help --reference > docs/reference.md"


def test_a_user_can_print_it(run):
    assert "- Dice in a pool: 1,000\n" in run("help", "--reference").stdout
    assert "name none" in run("help", "d20", "--reference", status=2).stderr


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_command_trait_and_setting_is_explained(name):
    ruleset = find_ruleset(name)
    sections = dict(part.split("\n", 1) for part in PAGE.split("\n## "))
    text = sections["Every ruleset"] + sections[name]
    explained = set(re.findall(r"^- `(\w+).*`: \S", text, re.MULTILINE))
    keys = [field for each in (ruleset.traits, ruleset.settings) for field, _ in each.usages()]
    assert explained == {*ruleset.language.commands, *keys}
