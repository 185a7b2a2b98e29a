"""The reference pages leave out no command, trait or setting."""

import re
from pathlib import Path

import pytest

from afflict.rulesets import find_ruleset

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("name", ["dice-pool", "lur-asko"])
def test_each_has_a_row_in_a_table(name):
    ruleset = find_ruleset(name)
    pages = "".join((DOCS / f"{page}.md").read_text("utf-8") for page in ("language", name))
    first_cells = " ".join(re.findall(r"^\| (`.*?) \|", pages, re.MULTILINE))
    fields = (*ruleset.settings_type.__struct_fields__, *ruleset.character_type.__struct_fields__)
    keys = {key for key in fields if key in ruleset.settings or key in ruleset.traits}
    described_elsewhere = {"preset"}
    listed = set(re.findall(r"`(\w+)", first_cells))
    assert {*ruleset.language.commands, *keys} - listed == described_elsewhere
