"""Every stated limit, from both sides, through the command line under a 1 GiB memory cap."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

from soak.process import Outcome, Process, capped

MEMORY_BYTES = 1 << 30
MOST_CPU_S = 30
_ROOM = 16_000_000 - 100

_POOL = "ruleset dice-pool\nseed 1\nadd A hp=1000000 defense=0\n"
_LUR = "ruleset lur-asko\nseed 1\nadd A injury_factor=10\n"
_PAIR = _POOL + "add B hp=1000000 defense=0\nnear A B\n"
_WALL = "ruleset dice-pool\nadd W hp=9 defense=1000 count=1001\nhit "
_CROWD = f"ruleset dice-pool\nadd {'ab' * 95} hp=1 count=10000\n"
_MOB = "ruleset dice-pool\nadd W hp=1000 defense=0 at=0,0 count=10000\n"
_FALLEN = _MOB.replace("hp=1000", "hp=0 max_hp=1000000")
_ALL = ",".join(f"W{number + 1}" for number in range(10_000))


def _each(line: str) -> str:
    return "".join(line.format(number + 1) + "\n" for number in range(10_000))


def _walls(count: int) -> str:
    return _WALL + ",".join(f"W{number + 1}" for number in range(count)) + " blunt 1000"


def _filled(start: str, unit: str, end: str = "") -> Callable[[], str]:
    """A script whose last line is as long as a line may be."""
    return lambda: start + unit * (_ROOM // len(unit.encode())) + end


class Case(NamedTuple):
    script: Callable[[], str]
    refusal: str | None
    """What the message says, or None where the script must work."""
    heavy: bool = False


CASES = {
    "1,000 dice": Case(lambda: _POOL + "hit A blunt 1000", None),
    "1,001 dice": Case(lambda: _POOL + "hit A blunt 1001", "1,000"),
    "1,001 defense dice": Case(lambda: _POOL + "set A defense=1001", "1,000"),
    "1,002 typed dice": Case(lambda: _POOL + "hit A blunt 1 rolls 1" + ",1" * 1001, "1,000"),
    "10,000 characters": Case(lambda: _POOL + "add B hp=1 count=9999", None),
    "10,001 characters": Case(lambda: _POOL + "add B hp=1 count=10000", "10,000"),
    "1,000,000 hit points": Case(lambda: _POOL, None),
    "1,000,001 hit points": Case(lambda: _POOL + "add B hp=1000001", "1,000,000"),
    "999,999 events": Case(lambda: _POOL + "combat A\nnext 333333", None, heavy=True),
    "1,000,002 events": Case(lambda: _POOL + "combat A\nnext 333334", "1,000,000", heavy=True),
    "2,000,000 dice": Case(lambda: _walls(1000), None, heavy=True),
    "2,002,000 dice": Case(lambda: _walls(1001), "2,000,000"),
    "200 letters in a name": Case(lambda: _POOL + f"add {'é' * 200} hp=1", None),
    "201 letters in a name": Case(lambda: _POOL + f"add {'é' * 201} hp=1", "200"),
    "10,000 letters in a note": Case(lambda: _POOL + "note " + "é" * 10_000, None),
    "10,001 letters in a note": Case(lambda: _POOL + "note " + "é" * 10_001, "10,000"),
    "16 MB in a line": Case(lambda: _POOL + "#" * 16_000_000, None),
    "16 MB and a byte": Case(lambda: _POOL + "#" * 16_000_001, "16 MB"),
    "18 MB of accented letters": Case(lambda: _POOL + "#" + "é" * 9_000_000, "16 MB"),
    "10,000 years": Case(lambda: _LUR + "dose A C90\nwait 10000y", None),
    "10,000 years and 1 ms": Case(lambda: _LUR + "wait 10000y\nwait 1ms", "10,000 years"),
    "a spark between two with 1,000 hit points": Case(
        lambda: _PAIR.replace("1000000", "1000") + "hit A electricity 1", None
    ),
    "a spark between two with 1,000,000": Case(
        lambda: _PAIR + "hit A electricity 1", "1,000,000 events", heavy=True
    ),
    "endless poison for 10,000 years": Case(
        lambda: _POOL + "hit A poison 1\nwait 9999y", "1,000,000 events", heavy=True
    ),
    "a typo among 10,000 long names": Case(
        lambda: _CROWD + f"heal {'aabb' * 48} 1", "no character"
    ),
    "a spark in a crowd of 10,000": Case(
        lambda: _MOB + "hit W1 electricity 1", "neighbours", heavy=True
    ),
    "a spark between two among 9,998 fallen": Case(
        lambda: _FALLEN + "set W1 hp=1000000\nset W2 hp=1000000\nhit W1 electricity 1",
        "neighbours",
        True,
    ),
    "10,000 fallen on fire": Case(
        lambda: _FALLEN + _each("give W{} cloak flammable") + f"hit {_ALL} burning 1\nwait 1m",
        "neighbours",
        heavy=True,
    ),
    "a crowd of 10,000 on fire": Case(
        lambda: _MOB + _each("give W{} cloak flammable") + f"hit {_ALL} burning 1\nwait 1m",
        "1,000,000 events",
        heavy=True,
    ),
    "10,000 poisoned in one combat": Case(
        lambda: _MOB + f"near {_ALL}\nhit {_ALL} poison 2\ncombat {_ALL}\nnext 50000\nend",
        None,
        heavy=True,
    ),
    "10,000 stacks on one victim": Case(
        lambda: _POOL + _each("hit A poison 1") + "wait 1m\ncure A poison", None, heavy=True
    ),
    "10,000 resistances on one victim": Case(
        lambda: _LUR + _each("resist A 99% for=1h name=r{}") + "dose A A9\nwait 1d", None, True
    ),
    "a line of one word": Case(_filled(_POOL, "a"), "no command"),
    "a line of one name": Case(_filled(_POOL + "heal ", "é", " 1"), "", heavy=True),
    "a line of short words": Case(_filled(_POOL + "combat ", "ab "), "", heavy=True),
    "a line of wide words": Case(_filled(_POOL + "combat ", "я "), "", heavy=True),
    "a line of commas": Case(_filled(_POOL + "hit ", "я,", " blunt 1"), "", heavy=True),
    "a line of quotes": Case(_filled(_POOL + "add ", '"я"', " #"), "", heavy=True),
    "a line of accents": Case(_filled(_POOL + "note a", "\u0301\u0316"), "accents", heavy=True),
    "a line of digits": Case(_filled(_POOL + "heal A ", "9"), "range"),
    "a line of decimals": Case(_filled(_POOL + "move A 0,1.", "0", "1"), "metres", heavy=True),
    "a line of durations": Case(_filled(_POOL + "wait ", "1s "), "", heavy=True),
    "a line of rolls": Case(_filled(_POOL + "heal A 1 rolls ", "1,2,3,4 vs 1,2,3,4;"), "", True),
    "a line of poisons": Case(_filled(_LUR + "dose A ", "A1/"), "", heavy=True),
    "a line of checks": Case(_filled(_POOL + "expect A ", "hp=1 "), "", heavy=True),
}


def _run_capped() -> None:
    """In a new interpreter, since a forked one starts with its parent's memory."""
    capped("RLIMIT_AS", MEMORY_BYTES)()
    capped("RLIMIT_CPU", MOST_CPU_S)()
    arguments = ["run", "limit.encounter", "--log", "limit.afflict"]
    os.execv(sys.executable, [sys.executable, "-m", "afflict", *arguments])


def try_case(folder: Path, name: str) -> Outcome:
    script, refusal, _ = CASES[name]
    (folder / "limit.encounter").write_text(script(), encoding="utf-8")
    outcome = Process(folder, [], _run_capped).wait()
    assert outcome.status == (0 if refusal is None else 2), (outcome.status, outcome.err[:300])
    assert (folder / "limit.afflict").exists() == (refusal is None)
    if refusal is not None:
        assert refusal in outcome.err and ", line " in outcome.err, outcome.err[:300]
        assert len(outcome.err) < 10_000, "the message repeats the input"
    return outcome


@click.command(help=__doc__)
def main() -> None:
    for name in CASES:
        with TemporaryDirectory() as folder:
            outcome = try_case(Path(folder), name)
        result = "refused" if outcome.status else "works"
        print(f"{name:45} {result:8} {outcome.cpu_s:5.1f} s {outcome.peak_mb:5} MB", flush=True)


if __name__ == "__main__":
    main()
