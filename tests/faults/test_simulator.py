from collections import Counter

import pytest

from afflict.rulesets import find_ruleset
from afflict.rulesets.dice_pool.stacks import StackKept
from soak.commands import RULESETS
from soak.fuzz import fuzz
from soak.simulator import simulate


@pytest.mark.parametrize("ruleset", RULESETS)
def test_random_games_keep_every_invariant_and_use_every_command(ruleset):
    verbs = set(find_ruleset(ruleset).language.commands) - {"ruleset"}
    wanted = {f"verb {verb}" for verb in verbs}
    wanted |= {"refused", "reopen", "branch", "switch", "amends made", "export_and_import"}
    tally = Counter()
    for game in range(25):
        simulate(RULESETS.index(ruleset) + game * len(RULESETS), tally)
        if game >= 4 and wanted <= set(tally):
            break
    assert wanted - set(tally) == set()


def test_a_stack_rolled_twice_is_caught_and_its_seed_is_printed(monkeypatch):
    reduce = StackKept.reduce

    def forgets_the_round(event, state):
        reduce(event, state)
        state.characters[event.who].stacks[event.stack].round = 0

    monkeypatch.setattr(StackKept, "reduce", forgets_the_round)
    with pytest.raises(AssertionError, match="rolled twice") as failure:
        for seed in range(0, 150, len(RULESETS)):
            simulate(seed, Counter())
    assert f"--seed {seed} --games 1" in failure.value.__notes__[-1]
    with pytest.raises(AssertionError, match="rolled twice"):
        simulate(seed, Counter())


@pytest.mark.parametrize("seed", range(4))
def test_the_parser_survives_mangled_lines(seed):
    tally = Counter()
    fuzz(seed, tally)
    assert tally["accepted"] > 10 and tally["refused"] > 100
