"""Whatever goes wrong around a command, it ends with the right status and no traceback."""

import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from afflict import Campaign, play_script
from afflict.terminal import cli
from soak.process import Process, afflict, preload

NOBODY = 65534
TALKATIVE = "ruleset dice-pool\nadd John hp=30\n" + f"note {'la' * 4000}\n" * 100


def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    os.dup2(writer, 1)


def full_output():
    os.dup2(os.open("/dev/full", os.O_WRONLY), 1)


@pytest.mark.parametrize(("wanted", "status"), [(30, 0), (29, 1)])
@pytest.mark.parametrize("keep", [[], ["--log", "c.afflict"]])
def test_a_closed_pipe_does_not_hide_how_a_script_ends(tmp_path, wanted, status, keep):
    (tmp_path / "s").write_text(f"{TALKATIVE}expect John hp={wanted}")
    outcome = afflict(tmp_path, "run", "s", *keep, prepare=closed_pipe)
    assert outcome.status == status
    assert ("line 103" in outcome.err) if status else outcome.err == ""
    assert (tmp_path / "c.afflict").exists() == (bool(keep) and not status)


@pytest.mark.parametrize(
    "words", ["log", "log --json", "replay", "show", "export --format csv", "verify", "do undo"]
)
def test_output_that_cannot_be_written(tmp_path, words):
    play_script(TALKATIVE, tmp_path / "c.afflict").close()
    verb, *rest = words.split()
    assert afflict(tmp_path, verb, "c.afflict", *rest, prepare=closed_pipe)[:3] == (0, "", "")
    outcome = afflict(tmp_path, verb, "c.afflict", *rest, prepare=full_output)
    assert outcome.status == 2 and "No space left" in outcome.err


def test_a_closed_pipe_does_not_hide_a_failed_verify(log):
    log.write_bytes(log.read_bytes().replace(b"hp=30", b"hp=90"))
    assert afflict(log.parent, "verify", log.name, prepare=closed_pipe).status == 1


@pytest.mark.parametrize(
    ("redirection", "status", "message"),
    [(">&-", 0, ""), (">/dev/full", 2, "afflict: No space left on device\n")],
)
def test_python_adds_no_complaint_of_its_own_at_exit(log, redirection, status, message):
    line = shlex.join([sys.executable, "-m", "afflict", "show", str(log)])
    done = subprocess.run(f"{line} {redirection}", shell=True, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (status, message)


def test_ctrl_c_during_the_imports():
    program = """
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
def press(event, arguments):
    if event == "import" and arguments[0] == "msgspec":
        signal.raise_signal(signal.SIGINT)
sys.addaudithook(press)
runpy.run_module("afflict", run_name="__main__")
"""
    done = subprocess.run([sys.executable, "-c", program, "demo"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "")


def test_ctrl_c_while_waiting_for_another_writer(log):
    ready, tell = os.pipe()

    def hold_the_log():
        with Campaign.open(log) as campaign, campaign.batch():
            os.write(tell, b"held")
            signal.pause()

    def press_soon():
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, 0.5)

    preload("do")
    holder = Process(log.parent, [], hold_the_log)
    os.read(ready, 4)
    outcome = afflict(log.parent, "do", log.name, "damage John 1", prepare=press_soon)
    holder.stop(0, signal.SIGKILL)
    assert outcome[:3] == (130, "", "afflict: interrupted\n")
    with Campaign.open(log) as campaign:
        assert campaign.head == 3


@pytest.fixture
def open_folder():
    """One that an ordinary user can reach, which pytest's own are not."""
    with TemporaryDirectory() as folder:
        yield Path(folder)


@pytest.mark.parametrize(("file_mode", "folder_mode"), [(0o444, 0o777), (0o666, 0o555)])
def test_a_read_only_log_can_be_read_and_not_written(open_folder, file_mode, folder_mode):
    def run(*arguments):
        def as_an_ordinary_user():
            # Python itself may be out of that user's reach, so all is imported by a first run.
            for verb in ("show", "verify"):
                cli.afflict.main([verb, "rehearsal"], standalone_mode=False)
            if not os.getuid():
                os.setuid(NOBODY)

        return afflict(open_folder, *arguments, prepare=as_an_ordinary_user)

    preload("do")
    log = open_folder / "c.afflict"
    for path in (log, open_folder / "rehearsal"):
        play_script("ruleset dice-pool\nadd John hp=30", path).close()
    before = log.read_bytes()
    log.chmod(file_mode)
    open_folder.chmod(folder_mode)
    assert run("show", log.name).status == run("verify", log.name).status == 0
    refused = run("do", log.name, "damage John 1")
    assert refused.status == 2 and "read-only" in refused.err
    assert log.read_bytes() == before
    assert list(open_folder.glob("c.afflict?*")) == []


def test_a_new_log_in_a_folder_that_is_not_there(tmp_path):
    outcome = afflict(tmp_path, "do", "no/c.afflict", "ruleset dice-pool")
    assert outcome.status == 2 and "folder no does not exist" in outcome.err


def test_a_mistyped_subcommand_gets_a_suggestion(tmp_path):
    outcome = afflict(tmp_path, "veriffy")
    assert outcome.status == 2 and "did you mean verify?" in outcome.err
