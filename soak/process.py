"""The command line in a forked process. It starts at once, so a signal lands inside the work."""

import os
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple, NoReturn

import click

from afflict.rulesets import find_ruleset
from afflict.terminal import cli
from soak.commands import RULESETS

CRASHED = 70


class Outcome(NamedTuple):
    status: int
    """Negative for a process that a signal ended."""
    out: str
    err: str
    cpu_s: float
    peak_mb: int


class Process:
    """Runs each command in turn, as `afflict` would, until one fails."""

    def __init__(
        self,
        folder: Path,
        commands: Iterable[Sequence[str]],
        prepare: Callable[[], object] | None = None,
    ) -> None:
        self._out, self._err = TemporaryFile(), TemporaryFile()  # noqa: SIM115 - `wait` closes them
        self.pid = os.fork()
        if not self.pid:
            self._serve(folder, commands, prepare)

    def _serve(
        self, folder: Path, commands: Iterable[Sequence[str]], prepare: Callable[[], object] | None
    ) -> NoReturn:
        status = 0
        try:
            os.chdir(folder)
            os.dup2(self._out.fileno(), 1)
            os.dup2(self._err.fileno(), 2)
            signal.signal(signal.SIGINT, signal.default_int_handler)
            if prepare:
                prepare()
            sys.stdout, sys.stderr = os.fdopen(1, "w"), os.fdopen(2, "w", buffering=1)
            for arguments in commands:
                if status := _run(arguments):
                    break
            sys.stdout.flush()
        except BaseException:
            status = CRASHED
            os.write(2, traceback.format_exc().encode())
        finally:
            os._exit(status)

    def stop(self, after_s: float, how: int) -> Outcome:
        time.sleep(after_s)
        os.kill(self.pid, how)
        return self.wait()

    def wait(self) -> Outcome:
        _, status, usage = os.wait4(self.pid, 0)
        with self._out as out, self._err as err:
            out.seek(0)
            err.seek(0)
            outcome = Outcome(
                os.waitstatus_to_exitcode(status),
                out.read().decode(errors="replace"),
                err.read().decode(errors="replace"),
                usage.ru_utime + usage.ru_stime,
                usage.ru_maxrss // 1024,
            )
        assert outcome.status != CRASHED, outcome.err
        return outcome


def _run(arguments: Sequence[str]) -> int:
    sys.argv[1:] = arguments
    try:
        cli.main()
    except SystemExit as leaving:
        return int(leaving.code or 0)
    return 0


def afflict(folder: Path, *arguments: str, prepare: Callable[[], object] | None = None) -> Outcome:
    return Process(folder, [arguments], prepare).wait()


def capped(limit: str, size: int) -> Callable[[], None]:
    """For `prepare`: a limit such as `RLIMIT_FSIZE`."""
    import resource

    return lambda: resource.setrlimit(getattr(resource, limit), (size, size))


def cut_short(log: Path, sql: str) -> None:
    """Leave a log as a writer does that is killed in the middle of a commit."""
    program = (
        "import os, sqlite3, sys; log = sqlite3.connect(sys.argv[1]);"
        "log.execute('PRAGMA cache_size = 1'); log.execute(sys.argv[2]); os._exit(0)"
    )
    before = log.read_bytes()
    subprocess.run([sys.executable, "-c", program, log, sql], check=True)
    assert log.read_bytes() != before, "the change was too small to reach the file"


def preload(*subcommands: str) -> None:
    """Do before the fork what each process would otherwise spend most of its life on."""
    for name in subcommands:
        cli.afflict.get_command(click.Context(cli.afflict), name)
    for name in RULESETS:
        find_ruleset(name)
