"""Nothing that a reader is given reaches the writer."""

from contextlib import suppress
from random import Random

import pytest
from msgspec import Struct, structs

from afflict import Campaign, Refused
from afflict.audit.verify import verify
from soak.commands import RULESETS, Commands


def wreck(value):
    """Empty every list and table that can be reached from a value."""
    if isinstance(value, Struct):
        wreck(structs.astuple(value))
    elif isinstance(value, dict | list | tuple):
        for part in list(value.values() if isinstance(value, dict) else value):
            wreck(part)
        if not isinstance(value, tuple):
            value.clear()


@pytest.mark.parametrize("ruleset", RULESETS)
def test_changing_what_was_read_changes_nothing_in_play(ruleset):
    commands = Commands(ruleset, Random(1))
    first, seed = commands.opening()
    wrecked, twin = Campaign.create(first), Campaign.create(first)
    for step in range(150):
        line = commands.line(twin.view().state()) if step else seed
        with suppress(Refused):
            twin.submit(line)
        with suppress(Refused):
            wreck(wrecked.rehearse(line))
            wreck(wrecked.submit(line))
        for view in (wrecked.view(), wrecked.view(player=True)):
            recent = max(view.head - 2, 1)
            wreck([view.state(), view.state(recent), view.sheets(), list(view.entries(recent))])
        assert wrecked.view().state() == twin.view().state(), line
    assert wrecked.head > 50 and verify(wrecked).sound
