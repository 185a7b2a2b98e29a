"""Two games that differ only in what is concealed give the players the same output."""

import re
from contextlib import closing

import pytest
from msgspec.structs import replace
from twins import Twins
from web.serving import Server

from afflict import Campaign, Refused
from afflict.amend import amend
from afflict.branching import branch

READINGS = [
    *("show F", "show F --json", "show F John", "show F Ogre", "show F --at 1s --json"),
    *("show F --at 40 --json", "show F --at 70", "show F --at round:1"),
    *("log F", "log F --json", "log F --character John", "log F --json --branch branch-2"),
    *("replay F", "replay F --full", "replay F --from 1s --to 7s"),
    *("why F John {key} --all", "why F Mira {key} --all --json", "why F Tor {key}"),
    *("why F Ogre {key}", "why F Cloak {key}", "why F Assassin {key}", "why F Wolf {key}"),
    *("forecast F", "forecast F --json", "forecast F John", "forecast F Ogre"),
    *("branches F", "branches F --json", "rules F", "verify F", "show F --branch nowhere"),
    *("diff F main branch-2", "diff F main branch-2 --json", "diff F main branch-3 --json"),
    *(f"export F --format {each}" for each in ("jsonl", "script", "csv", "html", "roster")),
    *(
        "odds {odds} --log F",
        "simulate F --runs 3 --workers 1 --json --then end --then wait_30s",
        "do F next",
    ),
    *("do F heal_Cloak_x", "do F remove_Asassin", "do F expect_Cloak_hidden=yes"),
]
ROUTES = [
    *("sheets", "sheets?at=60", "table", "table?at=60", "entries?events=true", "events?entry=40"),
    *("why?name=John&key=hp", "why?name=Cloak&key=hp", "forecast", "chart?name=John"),
    *("chart?name=Ogre", "odds?question=poison 3 vs Ogre", "odds?question=poison 3 vs Cloak"),
    *("completions?line=why ", "completions?line=hit ", "export?format=csv", "branches"),
]
ODDS = {"dice-pool": "poison 3 vs John", "lur-asko": "C30 vs John", "d20": "malice vs John"}
KEYS = {"dice-pool": "hp", "lur-asko": "points.C", "d20": "hp"}

_RECEIPTS_AND_TIMES = re.compile(
    r"\b[0-9a-f]{12,64}\b|\d{4}-\d\d-\d\d[T ][\d:.+]+|\b\d{13}\b|(?<=\"nonce\":\")[^\"]*"
)


def play_twins(ruleset, seed, folder):
    twins = Twins(ruleset, seed)
    lines = twins.beginning()
    games = [Campaign.create(line, folder / f"{n}.afflict") for n, line in enumerate(next(lines))]
    with games[0].batch(), games[1].batch():
        for pair in lines:
            for game, line in zip(games, pair, strict=True):
                game.submit(line)
        for _ in range(60):
            for pair in twins.move():
                played = list(map(is_played, games, pair))
                assert played[0] == played[1], pair
                if not played[0]:
                    break
    for number, game in enumerate(games):
        branch(game, f"spy-lives-{number}", game.head - 9, reason=f"the spy {number} ran")
        amend(game, game.head, "say too late", insert=True, name=f"x{number}", reason=f"{number}")
        game.close()


def is_played(game, line):
    try:
        game.submit(line)
    except Refused:
        return False
    return True


def read(run, reading, file, *options):
    words = [file if word == "F" else word.replace("_", " ") for word in reading.split()]
    result = run(*words, *options, status=None)
    return result.exit_code, _RECEIPTS_AND_TIMES.sub("", result.output.replace(file, "F"))


@pytest.mark.parametrize("ruleset", KEYS)
@pytest.mark.parametrize(("seed", "options"), [(1, ["--player"]), (2, ["--seat", "Ann"])])
def test_twins_look_the_same(run, tmp_path, ruleset, seed, options):
    play_twins(ruleset, seed, tmp_path)
    answered = 0
    for reading in (each.format(key=KEYS[ruleset], odds=ODDS[ruleset]) for each in READINGS):
        first, second = (read(run, reading, f"{n}.afflict", *options) for n in range(2))
        assert first == second, reading
        answered += first[0] == 0
    assert answered > 25
    assert read(run, "log F", "0.afflict") != read(run, "log F", "1.afflict")


@pytest.mark.parametrize("ruleset", KEYS)
def test_a_heading_is_its_entry_without_the_events(tmp_path, ruleset):
    play_twins(ruleset, 4, tmp_path)
    with Campaign.open(tmp_path / "0.afflict") as game:
        shown = game.view(seat="Ann").projection
        for entry in game.entries():
            assert shown.heading(entry) == replace(shown.entry(entry), events=())


def test_twins_look_the_same_over_http(tmp_path):
    play_twins("dice-pool", 3, tmp_path)
    answers = []
    for number in range(2):
        with closing(Server(tmp_path / f"{number}.afflict")) as server:
            clients = server.player, server.client(server.seat_token("Ann"))
            replies = [client.get(f"/api/{route}") for client in clients for route in ROUTES]
            answers.append(
                [(each.status_code, _RECEIPTS_AND_TIMES.sub("", each.text)) for each in replies]
            )
    for route, first, second in zip(ROUTES * 2, *answers, strict=True):
        assert first == second, route
    assert sum(status == 200 for status, _ in answers[0]) > len(ROUTES)
