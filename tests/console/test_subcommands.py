"""At the console, a look-up has every option that it has on the command line."""

import pytest

SCRIPT = """ruleset dice-pool
add John hp=9 defense=2
add Lurker hp=9 hidden=yes
"""


@pytest.fixture
def typed(run):
    run("run", "-", "--log", "c.afflict", stdin=SCRIPT)
    return lambda *lines, flags=(): run("play", "c.afflict", *flags, stdin="\n".join(lines))


@pytest.mark.parametrize("flags", [(), ("--player",)])
@pytest.mark.parametrize(
    "line", ["log --json", "replay --json", "rules --toml", "export --format script"]
)
def test_it_prints_what_the_subcommand_does(run, typed, line, flags):
    verb, *options = line.split()
    printed = typed(line, flags=flags).stdout

    assert printed.endswith(run(verb, "c.afflict", *options, *flags).stdout)
    assert not flags or "Lurker" not in printed


def test_odds_are_drawn_for_the_campaigns_own_characters(typed, tmp_path):
    assert typed("odds poison 5 vs John --chart john.svg").stderr == ""
    assert "<svg" in (tmp_path / "john.svg").read_text(encoding="utf-8")


def test_a_rule_file_is_loaded_and_a_wrong_option_does_not_end_the_sitting(typed, tmp_path):
    (tmp_path / "house.toml").write_text('ties = "attacker"')
    done = typed("rules --toml --tmol", "rules --load house.toml", "log")

    assert "--tmol" in done.stderr
    assert "rule ties=attacker" in done.stdout.splitlines()[-1]


def test_dice_that_nobody_asked_for_are_named_as_such(typed):
    assert "no roll is being asked for" in typed("=3").stderr
