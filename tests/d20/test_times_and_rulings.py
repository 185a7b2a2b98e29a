from afflict.events.daytime import next_time
from afflict.events.wording import HOUR_MS
from afflict.rulesets import find_ruleset
from afflict.script import play_script


def test_noon_and_midnight_are_moments_for_a_timer():
    state = find_ruleset("d20").new_state()
    assert next_time(state, "noon", HOUR_MS) == 12 * HOUR_MS
    assert next_time(state, "midnight", HOUR_MS) == 24 * HOUR_MS


def rules_cited(*lines):
    with play_script(["ruleset d20", "add Ann hp=40", *lines]) as campaign:
        return {event.rule for entry in campaign.entries() for event in entry.events}


def test_the_ruling_on_turns_is_cited_only_for_what_goes_by_turns():
    assert "timing" in rules_cited("expose Ann burning", "wait 6s")
    assert "timing" not in rules_cited("expose Ann pale-tincture save=no", "wait 1d")


def test_a_duration_runs_out_before_a_toll_of_the_same_instant():
    lines = ["ruleset d20", "add Ann hp=40", "ongoing Ann 5 acid for=3 rounds", "wait 1m"]
    with play_script(lines) as campaign:
        campaign.check("expect Ann hp=30 afflictions=none")
