import json
import random
import re
from base64 import b64encode
from contextlib import suppress
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

import pytest
from forgery import COMMAND, EVENTS, forge, key, overwrite, rehash, sql, stored
from player_exports import first, forged_by_hand, lines_of, saved

from afflict import Campaign, Refused, play_script
from afflict.amend import amend
from afflict.audit.export import export
from afflict.audit.export.players import checksum
from afflict.audit.players_check import check_view
from afflict.audit.restore import import_log
from afflict.audit.verify import verify
from afflict.branching import switch
from afflict.engine.history.writer import BranchWriter

REPLAYS = files("afflict.replays")
GAME = """\
ruleset dice-pool
add John hp=90 defense=3
add Mira hp=90 defense=2
add Assassin hp=12 defense=2 hidden=yes
seal
stir pumpkin
hit John pierce 9
hit John poison 9 by=Assassin
hit Mira blunt 3 rolls 6,5,2 vs 1,1
wait 6s
damage Mira 4
say The door opens.
seal
"""
FOLLOWS = 13


@pytest.fixture
def game(tmp_path):
    play_script(GAME, tmp_path / "game.afflict").close()
    return tmp_path / "game.afflict"


@pytest.fixture(scope="module")
def independent_check():
    """The program in the docs, which shares no code with afflict."""
    page = (Path(__file__).parents[2] / "docs" / "players-check.md").read_text(encoding="utf-8")
    namespace = {}
    exec(re.search(r'title="check.py"\n(.*?)```', page, re.DOTALL)[1], namespace)
    return namespace["check"]


def exported(log, name="players.jsonl"):
    return saved(log.with_name(name), lines_of(log))


def play(log, *commands):
    with Campaign.open(log) as campaign:
        return [campaign.submit(command) for command in commands][-1]


def cheat(log, number, change):
    """Rewrite an entry, and then every hash and every public link after it."""
    forge(log, number, change)
    for later in range(number + 1, sql(log, "SELECT number FROM heads WHERE line = 1")[0][0] + 1):
        with Campaign.open(log, read_only=True) as campaign:
            link = bytes.fromhex(campaign.history.entry(later - 1).public_hash)[:16]
        record = stored(log, later)
        record[FOLLOWS] = b64encode(link).decode()
        overwrite(log, later, record)
        rehash(log)


def fault_in(path, **options):
    verdict = verify(path, **options)
    assert not verdict.sound
    return verdict.faults[0]


def trusted(verdict):
    return {each.matter.split(" ")[0]: each.entries for each in verdict.on_the_gms_word}


def test_an_honest_game_is_sound_and_what_is_trusted_is_listed(game, independent_check, call):
    receipt = play(game, "hit Mira slash 2", "undo").receipt
    path = exported(game)
    verdict = verify(path, head=receipt)
    assert (verdict.sound, verdict.complete, verdict.receipt.entry) == (True, True, 15)
    listed = trusted(verdict)
    assert [listed[each] for each in ("typed", "overrides", "undos")] == [(9,), (11,), (15,)]
    assert [listed[each] for each in ("commands", "hidden", "seals")] == [(4, 8), (8,), (13, 14)]
    dice = independent_check(path, receipt)
    assert dice > 9 + 3 + 3
    assert f"Opened seals account for {dice} seeded dice" in call("verify", path).stdout
    assert verify(game, head=receipt).sound


@pytest.mark.parametrize(
    ("number", "old", "new"),
    [
        (4, "hp=12", "hp=99"),
        (7, "pierce 9", "pierce 8"),
        (12, "opens", "shuts"),
        (6, "pump", "bump"),
    ],
)
def test_a_game_that_is_played_again_differently_loses_its_receipt(
    game, independent_check, number, old, new
):
    kept, receipt = exported(game, "kept.jsonl"), lines_of(game)[number]["receipt"]
    game.unlink()
    play_script(GAME.replace(old, new), game).close()
    path = exported(game)
    assert verify(path).sound
    assert "no entry has the receipt" in fault_in(path, head=receipt).problem
    assert "kept export" in fault_in(path, kept=kept).problem
    with pytest.raises(AssertionError, match="no entry has the receipt"):
        independent_check(path, receipt)


def test_a_hidden_entry_that_is_rewritten_with_every_hash_is_exposed(game):
    kept, lines = exported(game, "kept.jsonl"), lines_of(game)

    def stronger(record):
        record[COMMAND] = record[COMMAND].replace("hp=12", "hp=99")
        record[EVENTS][0][2] |= {"hp": 99, "max_hp": 99}

    cheat(game, 4, stronger)
    path = exported(game)
    assert verify(game).sound and verify(path, head=lines[3]["receipt"]).sound
    assert not verify(path, head=lines[13]["receipt"]).sound
    assert fault_in(path, kept=kept).entry == 4


def test_a_cut_is_exposed(game):
    kept, receipt = exported(game, "kept.jsonl"), lines_of(game)[13]["receipt"]
    sql(game, "DELETE FROM records WHERE id > ?", key(11))
    sql(game, "UPDATE heads SET number = 11 WHERE line = 1")
    path = exported(game)
    assert not verify(path, head=receipt).sound
    assert fault_in(path, kept=kept).entry == 12


def test_a_loaded_die_is_exposed_with_no_receipt(game, independent_check):
    def reverse_the_attack(record):
        attack = first(record[EVENTS], "contest")[2][2][0]
        attack[:] = sorted(attack, reverse=attack == sorted(attack))

    cheat(game, 7, reverse_the_attack)
    path = exported(game)
    fault = fault_in(path)
    assert (fault.entry, fault.problem) == (7, "holds dice that its seal does not give")
    with pytest.raises(AssertionError, match="entry 7 has a loaded die"):
        independent_check(path, "")


def test_a_secret_that_was_not_committed_to_is_exposed(game, independent_check):
    cheat(game, 13, lambda record: record[EVENTS][0].__setitem__(4, "ab" * 32))
    assert "did not commit" in fault_in(exported(game)).problem
    with pytest.raises(AssertionError, match="another secret"):
        independent_check(exported(game), "")


@pytest.mark.parametrize(
    ("number", "change"),
    [
        (9, lambda record: first(record[EVENTS], "contest").__setitem__(6, 1)),
        (9, lambda record: first(record[EVENTS], "damaged").__setitem__(4, 80)),
        (9, lambda record: record[EVENTS].pop()),
        (10, lambda record: first(record[EVENTS], "contest").__setitem__(6, 77)),
        (11, lambda record: first(record[EVENTS], "damaged").__setitem__(2, 9)),
        (8, lambda record: first(record[EVENTS], "damaged").__setitem__(3, 3)),
    ],
)
def test_a_result_that_does_not_follow_is_exposed_with_no_receipt(game, number, change):
    cheat(game, number, change)
    assert fault_in(exported(game)).entry == number


def test_a_sheet_that_does_not_follow_is_exposed(game):
    lines = lines_of(game)
    lines[-1]["sheets"]["Mira"]["hp"] -= 1
    assert "sheet of Mira" in fault_in(saved(game.with_name("x.jsonl"), lines)).problem


def test_any_line_that_is_dropped_moved_or_edited_is_exposed(game):
    lines, path = lines_of(game), game.with_name("x.jsonl")
    for at in range(1, len(lines) - 1):
        before, line, after = lines[:at], lines[at], lines[at + 1 :]
        for changed in (
            before,
            before + after,
            [*before, after[0], line, *after[1:]],
            [*before, line | {"written": "now"}, *after],
            [*before, line | {"events": 5}, *after],
        ):
            assert not verify(saved(path, changed)).sound


@pytest.mark.parametrize(
    ("number", "change"),
    [
        (12, lambda line: line.update(command="say The door shuts.")),
        (11, lambda line: line.update(author="Ann")),
        (5, lambda line: line["events"][0].update(mix="00")),
        (12, lambda line: line.pop("nonce")),
    ],
)
def test_an_export_that_is_forged_by_hand_cannot_keep_its_receipts(
    game, independent_check, number, change
):
    path = saved(game.with_name("x.jsonl"), forged_by_hand(lines_of(game), number, change))
    assert (fault_in(path).entry, fault_in(path).problem) == (number, "does not match its receipt")
    with pytest.raises((AssertionError, KeyError)):
        independent_check(path, "")


def test_a_kept_export_pins_even_a_hidden_attackers_result(game):
    kept = exported(game, "kept.jsonl")
    lines = forged_by_hand(
        lines_of(game), 8, lambda line: first(line["events"], "contest").update(successes=77)
    )
    assert fault_in(saved(game.with_name("x.jsonl"), lines), kept=kept).entry == 8


@pytest.mark.parametrize(
    "command", ["set Assassin hidden=no", "set Mira hidden=yes", "set John secret=yes"]
)
def test_hiding_and_revealing_keep_receipts_and_kept_exports_good(game, command):
    kept, receipt = exported(game, "kept.jsonl"), lines_of(game)[13]["receipt"]
    play(game, command)
    verdict = verify(exported(game), head=receipt, kept=kept)
    assert (verdict.faults, verdict.complete) == ((), True)


def test_nothing_that_the_players_get_confirms_a_guess(game, call):
    """Even a guess at every byte but the salt gives hashes that appear nowhere."""
    outputs = [
        call("export", game, "--player", "--format", each).stdout
        for each in ("jsonl", "csv", "html")
    ]
    outputs += [call(each, game, "--player", "--json").stdout for each in ("log", "verify")]
    text, lines = "".join(outputs), lines_of(game)
    rows = sql(game, "SELECT body, hash FROM records WHERE id > ? ORDER BY id", key(0))
    assert stored(game, 1)[FOLLOWS + 1] not in text
    assert not [digest for _, digest in rows if digest.hex()[32:44] in text]
    assert rows[3][1].hex()[:12] not in text
    for known in (lines[3]["hash"], lines[3]["nonce"], lines[3]["nonce"] + "00" * 16):
        assert sha256(bytes.fromhex(known) + rows[3][0]).hexdigest()[:12] not in text


def test_a_log_of_format_1_gains_the_check_and_keeps_its_receipts(tmp_path, independent_check):
    old = (Path(__file__).parent / "format-1.jsonl").read_text(encoding="utf-8").splitlines()
    log = tmp_path / "old.afflict"
    import_log(old, log)
    with Campaign.open(log) as campaign:
        receipts = [entry.receipt for entry in campaign.entries()]
    assert receipts[0] == json.loads(next(line for line in old if '"entry":1,' in line))["receipt"]
    new = play(log, "seal", "hit Zoë slash 4", "seal").receipt
    path = exported(log)
    assert verify(log, head=receipts[-1]).complete and verify(log, head=receipts[-1]).sound
    assert verify(path, head=new).complete and verify(path, head=new).sound
    assert independent_check(path, new) == 4 + 2
    partly = verify(path, head=receipts[-1])
    assert (partly.sound, partly.complete) == (True, False)


def test_amends_and_switches_are_listed(game):
    with Campaign.open(game) as campaign:
        amend(campaign, 11, "damage Mira 5", name="harder")
        switch(campaign, "harder")
        verdict = check_view(campaign.view(player=True))
    listed = {each.matter: each for each in verdict.on_the_gms_word}
    assert verdict.sound
    assert listed["commands that an amend played again"].entries == (11, 12, 13)
    assert listed["switches of branch"].count >= 1


def test_what_is_not_a_players_export_is_named(game, call, tmp_path):
    call("export", game, "-o", "gm.jsonl")
    assert "afflict import" in call("verify", "gm.jsonl", status=2).stderr
    (tmp_path / "wide.jsonl").write_text(exported(game).read_text(), encoding="utf-16")
    assert "UTF-16" in call("verify", "wide.jsonl", status=2).stderr
    lines = lines_of(game)
    lines[0]["version"] = 99
    assert "not installed" in call("verify", saved(tmp_path / "x.jsonl", lines), status=3).stdout


@pytest.mark.parametrize(
    "script", sorted(REPLAYS.glob("*.encounter"), key=str), ids=lambda path: path.stem
)
def test_no_example_is_accused(script):
    verdict = check_view(play_script(script.read_text(encoding="utf-8")).view(player=True))
    assert (verdict.faults, verdict.caveats) == ((), ())


@pytest.mark.parametrize(
    "log", sorted(REPLAYS.glob("frozen/*.afflict"), key=str), ids=lambda path: path.stem
)
def test_no_frozen_log_is_accused(log, tmp_path):
    (tmp_path / log.name).write_bytes(log.read_bytes())
    verdict = verify(exported(tmp_path / log.name))
    assert (verdict.faults, verdict.caveats) == ((), ())


TRAITS = {
    "dice-pool": "hp=40 defense=2 at={place},0",
    "lur-asko": "injury_factor=10",
    "d20": "hp=40 save.con=1",
}
SHARED = [
    *("wait 7s", "wait 2d", "wait 1d4 hours stop=yes", "next", "next 3", "next up", "end"),
    *("combat {a} {b} {c}", "join {a}", "leave {a}", "delay {a} after={b}", "undo", "redo"),
    *("seal", "stir fig", "note hm", "say hi", "whisper Ann psst", "seat Ann {a}", "reveal {a}"),
    *("set {a} hidden=yes", "set {a} hidden=no", "set {a} secret=yes", "set {a} secret=no"),
    *("remove {a}", "rename {a} {b}", "mark {a} prone for=2 rounds", "clock 08:00"),
]
ATTACKS = {
    "dice-pool": [
        *(f"hit {{a}} {kind} 4 by={{b}}" for kind in ("poison", "acid", "burning", "electricity")),
        *("hit {a} freezing 4 skill=2", "hit {a},{b} disease 4", "hit {a} poison 4 rolls =2"),
        *("hit {a} disease 5 secret=yes", "hit {a} poison 5 secret=yes", "heal {a} 2d6"),
        "cure {a} poison",
    ],
    "lur-asko": [
        *("hit {a} A20 by={b}", "dose {a},{b} B15", "dose {a} C30", "dose {a} C9 secret=yes"),
        *("dose {a} A25 secret=yes", "treat {a} A5", "resist {a} 50% for=1h", "revive {a}"),
    ],
    "d20": [
        *("expose {a} wyvern-poison by={b}", "expose {a},{b} sewer-plague", "damage {a} 2d4"),
        *("expose {a} sewer-plague secret=yes", "expose {a} serpent-venom rolls =12", "heal {a} 5"),
        *("expose {a} pale-tincture", "expose {a} burnt-othur-fumes secret=yes", "rest {a}"),
        *("ongoing {a} 1d6 fire save=dex dc=14", "expose {a} crawler-mucus"),
    ],
}


def random_game(ruleset, seed):
    """Gives the campaign after each stretch of play."""
    chance, names = random.Random(seed), ["Ada", "Bo", "Cy", "Di", "Ed"]
    campaign = play_script(f"ruleset {ruleset}\nseed {seed}")
    campaign.submit(f"add Mule {TRAITS[ruleset].format(place=9)}")
    campaign.submit("seat Ann Mule")
    campaign.submit("seal" if seed % 3 else "dice auto")
    for step in range(1, 81):
        a, b, c = chance.sample(names, 3)
        traits = TRAITS[ruleset].format(place=chance.randrange(3))
        adding = f"add {a} {traits} {chance.choice(['', '', 'hidden=yes', 'secret=yes'])}"
        line = chance.choice(
            [adding] if step < 7 else chance.choice([[adding, *SHARED], ATTACKS[ruleset]])
        )
        with suppress(Refused):
            campaign.submit(line.format(a=a, b=b, c=c))
        if step % 40 == 0:
            yield campaign


@pytest.mark.parametrize("ruleset", ATTACKS)
@pytest.mark.parametrize("seed", range(15))
def test_honest_play_with_secrets_is_never_accused(ruleset, seed, tmp_path):
    kept, seat = None, "Ann" if seed % 2 else None
    for stretch, campaign in enumerate(random_game(ruleset, seed)):
        path = tmp_path / f"{stretch}.jsonl"
        with path.open("w", encoding="ascii") as out:
            export(campaign.view(player=True, seat=seat), "jsonl", out)
        verdict = verify(path, kept=kept)
        assert (verdict.faults, verdict.caveats) == ((), ())
        kept = path
    assert sum(len(entry.events) for entry in campaign.entries()) > 70


def test_nonsense_with_a_good_checksum_gets_a_verdict_and_no_traceback(game):
    play(game, "combat John Mira", "next", "undo")
    honest, chance, unsound = json.dumps(lines_of(game)), random.Random(4), 0
    for _ in range(250):
        lines = json.loads(honest)
        line = chance.choice(lines[1:-1])
        part = line["events"] if line["events"] and chance.random() < 0.8 else line
        while True:
            place = chance.choice(list(part) if isinstance(part, dict) else range(len(part)))
            if not (part[place] and isinstance(part[place], dict | list)) or chance.random() < 0.1:
                break
            part = part[place]
        part[place] = chance.choice([None, -1, 0, 3, 2**70, "", "x", "John", [], [[7]], {}])
        if isinstance(line["events"], list):
            line["checksum"] = checksum(line, line["events"])
        unsound += not verify(saved(game.with_name("x.jsonl"), lines)).sound
    assert unsound > 125


def test_a_roll_at_a_turn_is_checked_though_a_hidden_fighter_is_in_the_order(game):
    turn = play(game, "hit Mira poison 9", "combat John Assassin Mira", "next 5")
    assert verify(exported(game)).complete

    def more_successes(record):
        next(each for each in record[EVENTS] if each[:2] == ["contest", "Mira"])[6] += 1

    cheat(game, turn.number, more_successes)
    assert fault_in(exported(game)).entry == turn.number


def test_ticks_that_are_left_out_of_a_wait_do_not_pass_as_sound(game):
    wait = play(game, "hit Mira poison 9", "wait 7s")
    cheat(game, wait.number, lambda record: record.__setitem__(EVENTS, record[EVENTS][-1:]))
    assert f"at entry {wait.number};" in verify(exported(game)).caveats[0]


@pytest.mark.parametrize("secrets", ["", "note The GM's own.\n"])
def test_fishing_for_sealed_dice_is_exposed_or_listed(tmp_path, secrets):
    log, script = (
        tmp_path / "c.afflict",
        f"ruleset dice-pool\nadd Jo hp=90 defense=1\n{secrets}seal",
    )
    with play_script(script, log) as campaign, campaign.batch():
        writer = BranchWriter(campaign.history)
        hit = writer.append(writer.parse("hit Jo slash 4"), "GM", kept=[("hit jo slash", 77)])
    verdict = verify(exported(log))
    if secrets:
        assert trusted(verdict)["dice"] == (hit.number,)
    else:
        assert (verdict.faults[0].entry, "identity" in verdict.faults[0].problem) == (
            hit.number,
            True,
        )
