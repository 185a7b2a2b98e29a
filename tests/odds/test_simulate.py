"""Many runs: against the exact odds, against real play, and on any number of workers."""

import csv
import json
import tracemalloc
from math import sqrt
from statistics import mean, median_low, stdev

import pytest
from click.testing import CliRunner

from afflict import Campaign, Refused, play_script
from afflict.amend import amend
from afflict.engine.language.refusals import CannotAct
from afflict.odds import odds
from afflict.simulate import script_of_run, simulate, sweep, workers
from afflict.simulate.endings import play
from afflict.simulate.repeats import Repeats
from afflict.simulate.statistics import wilson
from afflict.terminal.cli import afflict

CAST = "ruleset dice-pool\nadd Jo hp=12 defense=3 at=0,0\nadd Bo hp=3 defense=2 at=1,0\n"
STORM = CAST + "hit Bo electricity 3\nhit Jo poison 4 by=Bo\nwait 1m\n"


def sheets(script):
    return play_script(script).sheets()["characters"]


def seeded(script, seed):
    return script.replace("\n", f"\nseed {seed}\n", 1)


def run(*arguments, stdin=None, status=0):
    command = ["simulate", *map(str, arguments)]
    done = CliRunner().invoke(afflict, command, input=stdin, catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


@pytest.mark.parametrize("hit", ["poison 5", "pierce 2 acid 6"])
def test_it_agrees_with_the_exact_odds(hit):
    runs = 3000
    hp = simulate(f"{CAST}hit Jo {hit}\nwait 1h", runs, workers=1).characters["Jo"]["hp"]
    shares = {12 - each.value: each.share for each in hp.values}
    exact = odds(f"{hit} vs 3", hp=12)
    assert abs(12 - hp.mean - exact.mean_damage) < 4 * hp.sd / sqrt(runs)
    for each in exact.distributions["damage"].outcomes:
        error = sqrt(each.chance * (1 - each.chance) / runs)
        assert abs(shares.get(each.value, 0) - each.chance) < 4 * error


def test_each_run_is_real_play_with_that_seed_undo_and_redo_included():
    script = CAST + (
        "hit Jo poison 4\nundo\nhit Bo electricity 2\nhit Jo poison 5\nwait 6s\n"
        "undo\nundo\nredo\nwait 12s\n"
    )
    played = [sheets(seeded(script, seed))["Jo"] for seed in range(7, 47)]
    hps = [sheet["hp"] for sheet in played]
    jo = simulate(seeded(script, 7), 40).characters["Jo"]
    hp = jo["hp"]
    assert (hp.mean, hp.sd) == pytest.approx((mean(hps), stdev(hps)))
    assert (hp.min, hp.median, hp.max) == (min(hps), median_low(hps), max(hps))
    assert hp.ci95[1] - hp.mean == pytest.approx(1.96 * stdev(hps) / sqrt(40), rel=1e-3)
    assert all(hps.index(each.value) + 7 == each.seed for each in hp.values)
    assert jo["poison"].mean == pytest.approx(mean(sum(sheet["poison"]) for sheet in played))


def assert_runs_are_real_play(script, seeds):
    """Gives in how many of them a line was refused or passed over."""
    opening, *lines = script.splitlines()
    eventful = 0
    for seed in seeds:
        campaign, found = play_script(f"{opening}\nseed {seed}"), simulate(script, 1, seed=seed)
        eventful += bool(found.refused or found.passed_over)
        try:
            for line in lines:
                try:
                    campaign.submit(line)
                except CannotAct:
                    campaign.submit("note passed over")
        except Refused:
            assert (found.refused, found.characters) == (1, {}), seed
            continue
        real = campaign.sheets()
        assert (found.refused, found.time.mean) == (0, real["time"]), seed
        hps = {name: sheet["hp"].mean for name, sheet in found.characters.items()}
        assert hps == {name: sheet["hp"] for name, sheet in real["characters"].items()}, seed
    return eventful


@pytest.mark.parametrize(
    "lines",
    [
        "rule round_length=10s | hit Al pierce 1 by=Al | undo | wait 2 rounds",
        "add Wolf hp=5 defense=1 | hit Wolf pierce 1 by=Al | undo | damage Wolf 1",
        'rule preset.hit.nip="pierce 1" | hit Al nip by=Al | undo | redo | undo | hit Al nip',
        "add Wolf hp=5 | hit Al pierce 1 by=Al | undo | undo | add WOLF hp=7 | damage wolf 1",
    ],
)
def test_a_line_is_read_as_in_the_runs_that_reach_it(lines):
    script = f"ruleset dice-pool | add Al hp=2 defense=1 | hit Al pierce 2 | {lines}"
    assert 0 < assert_runs_are_real_play(script.replace(" | ", "\n"), range(12)) < 12


@pytest.mark.parametrize("rolls", ["", "rolls 1 vs 6"])
def test_even_where_the_dice_decide_whether_the_cast_changes(rolls):
    # Removing Imp1 starts Al's turn, which calls for a roll only where the poison took hold.
    script = f"""ruleset dice-pool
        add Al hp=9 defense=1
        add Imp1 hp=3
        hit Al poison 1
        combat Imp1 Al
        remove Imp1 {rolls}
        add IMP count=2 hp=5
        damage imp1 1
        damage imp2 2"""
    assert bool(assert_runs_are_real_play(script, range(12))) == bool(rolls)


@pytest.mark.parametrize("lines", ["undo", "add Al hp=1\nundo rolls 6"])
def test_an_undo_that_play_refuses_is_refused(lines):
    script = f"ruleset dice-pool\n{lines}"
    with pytest.raises(Refused):
        play_script(script)
    assert simulate(script, 3).refused == 3


@pytest.mark.parametrize(
    "script",
    [
        STORM,
        CAST + "combat Jo Bo\n" + "hit Bo poison 2 by=Jo\nnext\nhit Jo acid 4 by=Bo\nnext\n" * 4,
        CAST + "hit Bo poison 1\nexpect Bo hp=2\nwait 6s rolls 1 vs 6,6\nseal\nhit Jo acid 3",
        CAST + "hit Bo disease 2\nhit Jo pierce 1 rolls 5 vs auto\nwait 3d",
        CAST + "hit Bo disease 2\nundo\nhit Bo freezing 2 skill=2\nheal Bo 1d2\nwait 3d",
        CAST + 'hit Jo acid 1\nexpect refused "left over" wait 1h rolls auto; auto',
        "ruleset d20\nadd Jo hp=9\nexpose Jo assassins-blood",
    ],
)
def test_playing_like_runs_once_changes_no_figure(script, monkeypatch):
    found = simulate(script, 500, workers=1)
    monkeypatch.setattr(Repeats, "play", lambda repeats, plan, seed: play(plan, plan.begin(seed)))
    assert simulate(script, 500, workers=1) == found


def test_the_interval_for_a_share():
    assert wilson(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson(0, 100) == pytest.approx((0, 0.0370), abs=1e-4)


def test_the_action_of_the_fallen_is_passed_over_and_the_run_goes_on():
    found = simulate(STORM, 300)
    (passed,) = found.passed_over
    felled = sum(
        sheets(seeded(CAST + "hit Bo electricity 3", n))["Bo"]["down"] for n in range(1, 301)
    )
    assert (passed.line, passed.runs, found.refused) == (5, felled, 0)
    assert 0 < felled < found.time.runs == 300
    assert (
        found.time.min == play_script(script_of_run(STORM, passed.seed)).sheets()["time"] == 60_000
    )


def test_poison_works_on_after_the_viper_dies():
    script = """ruleset dice-pool
        add Mira hp=12 defense=3
        add Viper hp=1 defense=0
        hit Mira poison 6 by=Viper
        hit Viper slash 1 by=Mira
        hit Mira poison 6 by=Viper
        wait 1h"""
    exact = odds("poison 6 vs 3", hp=12).figures["down_chance"].value
    assert simulate(script, 2000).characters["Mira"]["down"].mean == pytest.approx(exact, abs=0.04)


def test_a_refused_run_is_left_out_and_the_report_opens_with_that():
    # The typed dice fit only where the poison took hold.
    script = CAST + "hit Bo poison 1\nexpect Bo hp=2\nwait 6s rolls 1 vs 6,6"
    found = simulate(script, 200)
    (refusal,), hp, (check,) = found.refusals, found.characters["Bo"]["hp"], found.expectations
    assert 0 < refusal.runs == found.refused == 200 - hp.runs < 200
    assert (hp.min, hp.max, check.held, check.reached) == (2, 2, hp.runs, hp.runs)
    assert next(found.lines()).text.startswith(f"Left out of the figures: {found.refused} of 200")
    with pytest.raises(Refused) as played:
        play_script(script_of_run(script, refusal.seed))
    assert str(played.value) == refusal.reason


def test_there_are_no_figures_if_every_run_is_refused():
    found = simulate(CAST + "hit Jo pierce 1 poison 2 rolls 6 vs 1,1,1; 6 vs 1,1,1", 5)
    assert (found.refused, found.characters) == (5, {})
    assert "no figures" in next(found.lines()).text


def test_a_run_under_a_seal_can_be_replayed():
    script = CAST + "seal\nstir pumpkin\nhit Jo pierce 5"
    hp = simulate(script, 30).characters["Jo"]["hp"]
    assert len(hp.values) > 1
    assert all(
        sheets(script_of_run(script, each.seed))["Jo"]["hp"] == each.value for each in hp.values
    )


def test_an_own_attack_is_that_of_whoever_has_the_turn_in_that_run():
    script = """ruleset dice-pool
        add Post hp=50 defense=0
        add Al hp=1 defense=1 attack.fist="blunt 1"
        add Bo hp=1 attack.axe="slash 5"
        hit Al pierce 1
        combat Post Al Bo
        next up
        hit Post"""
    assert [each.value for each in simulate(script, 30).characters["Post"]["hp"].values] == [45, 49]


def test_typed_dice_are_kept_and_manual_ones_come_from_the_seed():
    script = CAST + "dice manual\nhit Jo pierce 2 rolls 6,6 vs 1,1,1\nhit Bo pierce 1"
    found = simulate(script, 60)
    assert (found.refused, found.characters["Jo"]["hp"].mean) == (0, 10)
    worst = found.characters["Bo"]["hp"].values[0]
    assert sheets(script_of_run(script, worst.seed))["Bo"]["hp"] == worst.value == 2


def test_expectations_are_counted():
    script = (
        CAST + 'hit Bo pierce 4\nexpect Bo down=yes\nexpect refused "down" hit Jo slash 1 by=Bo'
    )
    found = simulate(script, 200)
    down = found.characters["Bo"]["down"].values[1].runs
    assert [(each.reached, each.held) for each in found.expectations] == [(200, down)] * 2
    assert not sheets(script_of_run(script, found.expectations[0].failing_seed))["Bo"]["down"]
    assert found.characters["Jo"]["hp"].min == 12


@pytest.mark.parametrize(
    "typo", ["hti Jo poison 3", "hit Joe poison 3", "expect Jo hpp=1", "next rolls six"]
)
def test_a_typo_is_an_error_at_once_even_past_a_refusal(typo):
    script = f"{CAST}hit Bo pierce 9\nhit Jo pierce 1 by=Bo\n{typo}"
    with pytest.raises(Refused) as error:
        simulate(script, 10**9)
    assert error.value.where == "script, line 6"


def test_words_are_counted_too():
    script = """
        ruleset lur-asko
        add Di injury_factor=5 int=8 coins=50
        give Di dagger kind=melee
        buy Di A
        coat Di dagger A"""
    di = simulate(script, 2000).characters["Di"]
    coated = next(word for word in di["coating"]["dagger"].words if word.value == "A10")
    assert coated.share == pytest.approx(8 / 20, abs=0.04)
    assert di["points"]["A"].mean == pytest.approx(10 * 3 / 20, abs=0.3)
    assert [word.value for word in di["statuses"].words] == ["stunned"]


def test_a_run_from_an_amended_log_can_be_replayed(tmp_path):
    log = tmp_path / "a.afflict"
    script = seeded(CAST, 5) + "hit Jo poison 3\nhit Bo slash 1\nundo\nhit Jo acid 4\ndice manual"
    with play_script(script, log) as campaign:
        amend(campaign, 5, "hit Jo poison 2", name="fixed", insert=True)
    with Campaign.open(log, branch="fixed") as campaign:
        view, then = campaign.view(), "hit Jo poison 2\nwait 12s"
        hp = simulate(then, 50, view=view).characters["Jo"]["hp"]
        assert len(hp.values) > 1
        for each in hp.values:
            assert sheets(script_of_run(then, each.seed, view=view))["Jo"]["hp"] == each.value
        assert simulate("wait 1h", 5, view=view, at=4).characters["Jo"]["hp"].min == 12
        assert campaign.head == view.head


def test_the_players_runs_leave_out_the_hidden_and_keep_stacks_apart():
    hit = "hit Jo poison 1 rolls 6 vs 1,1,1\n"
    campaign = play_script(f"{CAST}add Imp hp=5 defense=1 hidden=yes\n{hit * 2}")
    players, gm = (simulate("wait 6s", 80, view=campaign.view(player=p)) for p in (True, False))
    assert list(players.characters) == ["Jo", "Bo"]
    for found in (players, gm):
        # One stack alone does damage only if the two do not roll alike.
        assert 9 in [each.value for each in found.characters["Jo"]["hp"].values]
    with pytest.raises(Refused, match="not for the players"):
        list(script_of_run("wait 6s", 1, view=campaign.view(player=True)))


def test_a_sweep_is_one_simulation_for_each_value():
    script = CAST + "hit Jo pierce {dice}"
    swept = sweep(script, "dice=1-2,9", 50)
    assert list(swept.simulations) == ["1", "2", "9"]
    assert swept.simulations["9"] == simulate(script.format(dice=9), 50)
    ties = sweep(script.format(dice=3), "ties=defender,attacker", 50).simulations
    assert (
        ties["attacker"].characters["Jo"]["hp"].mean < ties["defender"].characters["Jo"]["hp"].mean
    )


def test_any_number_of_workers_and_any_batches_give_the_same(monkeypatch):
    alone = simulate(STORM, 400, workers=1)
    monkeypatch.setattr(workers, "_EFFORT_A_BATCH", 700)
    assert simulate(STORM, 400, workers=3) == alone
    assert list(simulate(STORM, 400, workers=2).lines()) == list(alone.lines())


def test_only_a_large_job_is_shared_out():
    assert workers.workers_for(1000) == 1
    assert workers.workers_for(10**12) == workers.cores()


def test_memory_does_not_grow_with_the_runs(monkeypatch):
    def peak(runs):
        tracemalloc.start()
        simulate(CAST + "hit Jo pierce 3", runs, workers=1)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    monkeypatch.setattr(workers, "_EFFORT_A_BATCH", 2000)
    peak(200)
    assert peak(3000) < peak(200) + 40_000


def test_json_nests_dotted_keys():
    jo = json.loads(run("-", "--runs", 30, "--json", stdin=STORM).stdout)["characters"]["Jo"]
    assert 0 < jo["hp"]["mean"] < 12
    assert (jo["max_hp"]["mean"], jo["actions"]["combat"]["mean"]) == (12, 1)


def test_csv_keeps_a_name_from_being_a_formula():
    script = 'ruleset dice-pool\nadd "=Jo" hp={n}'
    text = run("-", "--runs", 2, "--sweep", "n=4,5", "--csv", stdin=script).stdout
    rows = [row for row in csv.DictReader(text.splitlines()) if row["key"] == "hp"]
    assert [(row["n"], row["character"], row["mean"]) for row in rows] == [
        ("4", "'=Jo", "4.0"),
        ("5", "'=Jo", "5.0"),
    ]


@pytest.mark.parametrize("options", [(), ("--sweep", "ties=defender,attacker")])
def test_a_log_is_gone_on_from_and_charted(tmp_path, options):
    log, chart = tmp_path / "a.afflict", tmp_path / "a.svg"
    play_script(CAST, log).close()
    then = ("--then", "rule ties={ties}") * bool(options) + ("--then", "hit Jo acid 5")
    assert "Jo" in run(log, *then, *options, "--runs", 30, "--chart", chart).stdout
    assert "Jo: hp" in chart.read_text()


@pytest.mark.parametrize(
    ("options", "says"),
    [
        (["--runs", 0], "runs must be from 1"),
        (["--workers", 0], "workers must be from 1"),
        (["--seed", -1], "seed must be from 0"),
        (["--sweep", "dice"], "not a sweep"),
        (["--sweep", "dice=1-3"], 'no setting "dice"'),
        (["--sweep", "reach=1-3", "--replay", 1], "one value"),
        (["--chart", "a.gif"], ".png"),
        (["--scheduler", "foo://127.0.0.1:1"], "not an address"),
        (["--player"], "from a log"),
    ],
)
def test_bad_options(options, says):
    assert says in run("-", *options, stdin=STORM, status=2).stderr
