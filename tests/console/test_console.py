"""The console as a person drives it, through prompt_toolkit's pipe input."""

import threading

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from afflict import Campaign, LogError, play_script
from afflict.actions import Asker
from afflict.reading.audience import Audience
from afflict.terminal.console import play
from afflict.terminal.console.prompting import Prompting
from afflict.terminal.console.sitting import Sitting

UP, BACKSPACE, CTRL_C, CTRL_D = "\x1b[A", "\x7f", "\x03", "\x04"
TABLE = """ruleset dice-pool
seed 1
dice manual
add John hp=30 defense=3
add "Old Tom" hp=30 defense=2
add D'Arcy hp=30 defense=2
"""
POISONED = TABLE + "hit John poison 5 rolls 5,3,6,1,1 vs 6,6,2\nwait 6s rolls 6,4,2 vs 5,5,1\n"


class Watched(Prompting):
    """Notes each question, and lets a test act just before it is answered."""

    def __init__(self, meanwhile):
        super().__init__()
        self.questions = []
        self._meanwhile = meanwhile

    def ask(self, question, **options):
        self.questions.append(question)
        self._meanwhile(question)
        return super().ask(question, **options)


class Evening:
    def __init__(self, path, capsys):
        self.path = path
        self._capsys = capsys

    def __call__(self, script, *lines, meanwhile=lambda question: None, branch=None, **who):
        if script:
            play_script(script, self.path).close()
        with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
            keys.send_text(
                "".join(line if line in (CTRL_C, CTRL_D) else f"{line}\r" for line in lines)
            )
            keys.send_text("quit\r")
            keyboard = Watched(meanwhile)
            play(self.path, Asker.gm_showing(Audience.of(**who)), keyboard, branch=branch)
        self.questions = keyboard.questions
        self.out, self.err = self._capsys.readouterr()

    def commands(self, branch=None):
        with Campaign.open(self.path, branch=branch) as campaign:
            return [entry.command for entry in campaign.entries()]

    def write(self, line):
        with Campaign.open(self.path, author="bot") as other:
            other.submit(line)


@pytest.fixture
def sit(tmp_path, capsys):
    return Evening(tmp_path / "c.afflict", capsys)


def test_a_new_file_starts_by_asking_for_the_ruleset(sit):
    sit(None, "chess", "dice-pool ties=attacker", "add John hp=3")
    assert sit.commands() == ["ruleset dice-pool ties=attacker", "add John hp=3"]
    assert "chess" in sit.err


def test_without_a_ruleset_no_file_is_made(sit):
    with pytest.raises(LogError, match="not made"):
        sit(None, CTRL_D)
    assert not sit.path.exists()


def test_reopening_shows_who_suffers_what_and_what_falls_due(sit):
    sit(POISONED)
    (john,) = (line for line in sit.out.splitlines() if "John:" in line)
    assert all(part in john for part in ("hp 25/30", "poison 2", "in 6s"))


def test_each_roll_is_asked_for_in_turn(sit):
    sit(TABLE, "hit John,D'Arcy blunt 2", "6,5 vs 1,1,1", "4 4", "3,3")
    assert sit.questions == [
        "blunt on John: 2 dice vs 3?",
        "blunt on D'Arcy: 2 dice vs 2?",
        "blunt on D'Arcy: D'Arcy's 2 dice?",
    ]
    assert sit.commands()[-1].endswith("rolls 6,5 vs 1,1,1; 4,4 vs 3,3")


@pytest.mark.parametrize(
    ("answers", "clause"),
    [
        (["6,5 vs auto", "auto"], "6,5 vs auto; auto"),
        (["auto vs 1,1,1", "auto rest"], "auto vs 1,1,1; auto rest"),
        (["6,5", "auto rest"], "6,5 vs auto; auto rest"),
        (["auto rest"], "auto rest"),
        (["6,5 vs 1,1,1; 2,2 vs 1,1"], "6,5 vs 1,1,1; 2,2 vs 1,1"),
        (["7,1 vs auto", "six", "", "6", "auto; 1 vs 1", "auto", "auto"], "auto; auto"),
    ],
)
def test_auto_serves_for_a_side_a_roll_or_the_rest(sit, answers, clause):
    sit(TABLE, "hit John,D'Arcy blunt 2", *answers)
    assert sit.commands()[-1] == f"hit John,D'Arcy blunt 2 rolls {clause}"


@pytest.mark.parametrize("way_out", ["cancel", CTRL_C, CTRL_D, "heal"])
def test_a_command_left_unfinished_writes_nothing(sit, way_out):
    sit(TABLE, "hit John,D'Arcy blunt 2", "auto", way_out, "note after")
    assert sit.commands()[6:] == ["note after"]


def test_a_roll_can_be_taken_back_and_things_looked_up_meanwhile(sit):
    sit(TABLE, "h jo,d bl 2", "65 111", "sh ol", "back", "=1", "=2", "last")
    assert sit.commands()[-1] == "hit John,D'Arcy blunt 2 rolls =1; =2"
    assert "Taken back: 6,5 vs 1,1,1" in sit.out and "Old Tom, at" in sit.out


def test_one_of_a_batch_is_named_by_a_letter_and_its_number(sit):
    sit(TABLE + "add Skeleton hp=9 defense=1 count=3", "h s3 bl 2", "=1")
    assert sit.commands()[-1] == "hit Skeleton3 blunt 2 rolls =1"


def test_a_command_in_place_of_dice_names_the_dice_that_it_drops(sit):
    sit(TABLE, "hit John,D'Arcy blunt 2", "65 111", "heal John 1")
    assert "6,5 vs 1,1,1" in sit.err
    assert sit.commands()[6:] == ["heal John 1"]


def test_a_seat_at_the_console_gives_only_its_own_dice(sit):
    script = TABLE + 'set John attack.fist="blunt 2"\nseat Ann John\ncombat John D\'Arcy'
    sit(script, "h d", "65 11", "65", "11", "auto", "heal John 1", seat="Ann")
    assert sit.commands()[9:] == ["hit D'Arcy fist rolls 6,5 vs auto"]
    assert sit.err.count("only its own") == 2 and "only the GM" in sit.err


def test_typed_dice_outlast_a_file_that_is_away_for_a_moment(sit):
    away, moves = sit.path.with_name("away"), []

    def meanwhile(question):
        if "D'Arcy" in question:
            moves.append(away.rename(sit.path) if moves else sit.path.rename(away))

    sit(TABLE, "hit John,D'Arcy blunt 1", "=1", "=0", "=0", meanwhile=meanwhile)
    assert "moved or deleted" in sit.err
    assert sit.commands()[6:] == ["hit John,D'Arcy blunt 1 rolls =1; =0"]


def test_a_replaced_file_is_announced_and_takes_no_dice_of_the_old_one(sit):
    def meanwhile(question):
        other = sit.path.with_name("other")
        play_script(TABLE.replace("seed 1", "seed 2"), other).close()
        other.replace(sit.path)

    sit(TABLE, "hit John blunt 1", "=1", "note here", meanwhile=meanwhile)
    assert "was replaced" in sit.out and "=1" in sit.err
    assert sit.commands()[6:] == ["note here"]


def test_dice_already_typed_outlast_another_writer(sit):
    def meanwhile(question):
        if "D'Arcy" in question:
            sit.write("note from afar")

    sit(TABLE, "hit John,D'Arcy blunt 1", "6 vs 1,1,1", "5 vs 1,1", meanwhile=meanwhile)
    assert sit.commands()[6:] == [
        "note from afar",
        "hit John,D'Arcy blunt 1 rolls 6 vs 1,1,1; 5 vs 1,1",
    ]
    assert sit.out.index("From bot") < sit.out.index("8. hit")


def test_dice_are_not_given_to_a_roll_that_another_writer_changed(sit):
    def meanwhile(question):
        if "vs 3" in question:
            sit.write("set John defense=1")

    sit(TABLE, "hit John blunt 1", "6 vs auto", "2 vs 1", meanwhile=meanwhile)
    assert sit.commands()[-1] == "hit John blunt 1 rolls 2 vs 1"


def test_another_writer_shows_up_while_the_console_waits(sit):
    play_script(TABLE, sit.path).close()
    shown = threading.Event()

    class Noticing(Sitting):
        def catch_up(self):
            super().catch_up()
            shown.set()

    sitting = Noticing(sit.path, None, Asker())
    with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
        keyboard = Prompting()
        keyboard.attach(sitting)
        sit.write("combat John D'Arcy")
        typist = threading.Thread(target=lambda: (shown.wait(30), keys.send_text("next\r")))
        typist.start()
        assert keyboard.command() == "next"
        typist.join()
    assert shown.is_set()
    assert sitting.status() == [
        "▸John D'Arcy",
        "day 1 00:00, round 1, John's turn │ main, entry 7 │ manual dice",
    ]
    sitting.close()


def test_a_dispute_is_settled_without_leaving(sit):
    sit(
        POISONED,
        "why John hp",
        "amend 7",
        f"{BACKSPACE}4",
        "6,1 vs 5,5,1",
        "diff amend-7",
        "switch amend-7",
        "heal John 1",
        "branches",
    )
    assert sit.err == ""
    assert sit.commands("amend-7")[6:] == [
        "hit John poison 5 rolls 5,3,6,1,1 vs 6,6,4",
        "wait 6s rolls 6,1 vs 5,5,1",
        "heal John 1",
    ]
    assert "To go on from amend-7: switch amend-7" in sit.out


@pytest.mark.parametrize(
    "line",
    [
        'amend 7 --insert damage "Old Tom" 2 --as b --reason "D\'Arcy saw it"',
        "amend 7 'damage \"Old Tom\" 2' --as b --insert",
        "amend 7 --as b damage “Old Tom” 2 --insert",
    ],
)
def test_an_amended_command_needs_no_quotes(sit, line):
    sit(POISONED, line)
    assert sit.commands("b")[6] == 'damage "Old Tom" 2'


def test_an_entry_comes_back_for_editing_also_when_the_branch_is_named(sit):
    sit(TABLE, "amend 4 --as b", f"{BACKSPACE}4")
    assert sit.commands("b")[3] == "add John hp=30 defense=4"


def test_a_path_may_start_from_home(sit, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    sit(TABLE, "export --format script -o ~/table.encounter")
    assert "add John" in (tmp_path / "table.encounter").read_text()


def test_a_console_opened_on_a_branch_stays_there_until_it_switches(sit):
    sit(TABLE, "branch side")
    sit(None, "note one", "log", "switch main", "note two", branch="side")
    assert (sit.commands("side")[6:], sit.commands("main")[6:]) == (["note one"], ["note two"])
    assert sit.out.count("note one") == 2


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("show --at 7", "hp 27/30"),
        ("why D'Arcy hp", "D'Arcy"),
        ("forecast John", "John"),
        ("odds poison 5 vs John", "poison"),
        ("rules", "ties"),
        ("verify", "8 entries"),
        ("undo", "Entry 8 is taken back"),
        ("expect John hp=25", "That holds"),
        ("help", "amend"),
        ("help hit", "hit John poison 5"),
        ("help diff", "  diff main fair"),
    ],
)
def test_everything_works_from_the_prompt(sit, line, told):
    sit(POISONED, line)
    assert sit.err == ""
    assert told in sit.out.partition("`quit` leaves")[2]


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("hti John", "did you mean hit"),
        ("amned 3", "did you mean amend"),
        ("heal Jhon 1", "did you mean John"),
        ("why John", "help why"),
        ("show --nope", "--nope"),
        ("amend 99", "no entry 99"),
        ("switch nowhere", "no branch"),
        ("verify --head abcdefabcdef", "no entry has the receipt"),
        ("rule file=missing.toml", "missing.toml"),
        ("expect John hp=1", "25"),
    ],
)
def test_a_mistake_is_named_and_the_console_goes_on(sit, line, told):
    sit(POISONED, line, "note still here")
    assert told in sit.err
    assert sit.commands()[8:] == ["note still here"]


def test_history_is_the_log_without_its_dice(sit):
    sit(POISONED, UP, "1,1 vs 6,6,6")
    assert sit.commands()[-1] == "wait 6s rolls 1,1 vs 6,6,6"


def test_pasted_lines_are_played_one_by_one(sit):
    sit(TABLE, "\x1b[200~hit John blunt 1\n6 vs 1,1,1\nnote done\n\x1b[201~")
    assert sit.commands()[6:] == ["hit John blunt 1 rolls 6 vs 1,1,1", "note done"]


def test_a_players_console_keeps_the_secrets(sit):
    script = TABLE + "add Shade hp=9 defense=1 hidden=yes\nhit Shade poison 2 rolls 6,6 vs 1\n"
    sit(script, "wait 6s", "log", "show", player=True)
    assert "Shade" not in sit.out + sit.err + "".join(sit.questions)


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("hi", "hit"),
        ("h Ol", 'h "Old Tom"'),
        ("hit John by=D'Arcy cl", "hit John by=D'Arcy claw"),
        ("heal par", "heal party"),
        ("whisper A", "whisper Ann"),
        ("wait until daw", "wait until dawn"),
        ("unmark John pr", "unmark John prone"),
        ("set John att", "set John attack."),
        ("show Jo", "show John"),
        ("ame", "amend"),
        ("hit Ol", 'hit "Old Tom"'),
        ("why Jo", "why John"),
        ("why John max", "why John max_hp"),
        ("forecast D", "forecast D'Arcy"),
        ("amend 7 hit John poi", "amend 7 hit John poison"),
        ("amend 7 --dry", "amend 7 --dry-run"),
        ("switch ma", "switch main"),
        ("log --who J", "log --who John"),
        ("help forec", "help forecast"),
    ],
)
def test_completion(sit, typed, completed):
    more = 'set D\'Arcy attack.claw="slash 2" group=party\nseat Ann John\nmark John prone'
    play_script(POISONED + more, sit.path).close()
    sitting = Sitting(sit.path, None, Asker())
    assert [typed[:start] + text for text, start, _ in sitting.offers(typed)] == [completed]
    sitting.close()


def test_piped_input_plays_and_answers(cli):
    lines = f"# a comment\n{TABLE}hit John blunt 1\n6 vs 1,1,1\nhit John blunt 1\nnote no dice\n"
    done = cli("play", "c.afflict", stdin=f"\ufeff{lines}expect John hp=29".replace("\n", "\r\n"))
    assert "blunt on John: 1 die vs 3?" in done.stdout
    assert "8. note no dice" in done.stdout
    assert "nothing was written" in done.stderr
    cli("play", "c.afflict", stdin="expect John hp=1\n", status=1)


def test_backup_copies_the_log_and_overwrites_nothing(sit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sit(TABLE, "backup copy.afflict", "note later", "backup copy.afflict", "back")
    with Campaign.open(tmp_path / "copy.afflict") as copy:
        assert [entry.command for entry in copy.entries()] == sit.commands()[:-1]
    assert "already exists" in sit.err and "no roll is being asked for" in sit.err
