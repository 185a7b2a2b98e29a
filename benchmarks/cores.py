"""`afflict simulate` on every core against one, as whole commands, with the results compared.

Run it with `python -m benchmarks.cores`, on a machine that is otherwise idle.
"""

import subprocess
from functools import partial

from afflict.simulate.workers import cores
from benchmarks.measuring import AFFLICT, Row, agree, interleaved, time_text, timed

RUNS = 40_000
AT_LEAST = 1.7
SCRIPT = b"""
ruleset dice-pool
add Mira hp=60 defense=3 at=0,0
add Tor hp=30 defense=2 at=1,0
give Tor cloak flammable
hit Mira pierce 4 poison 9
hit Tor burning 4
hit Tor electricity 5
wait 1h
"""


def measure() -> list[Row]:
    outputs: list[bytes] = []

    def simulate(*options: str) -> None:
        command = [AFFLICT, "simulate", "-", "--runs", str(RUNS), "--json", *options]
        outputs.append(subprocess.check_output(command, input=SCRIPT))

    trials = partial(timed, simulate), partial(timed, partial(simulate, "--workers", "1"))
    every, one = interleaved(*trials, rounds=3)
    agree("the results", len(set(outputs)), 1)
    name, target = f"Simulate {RUNS:,} runs on {cores()} cores", AT_LEAST if cores() > 1 else None
    return [Row(name, time_text(every), f"one core {time_text(one)}", one / every, target)]


if __name__ == "__main__":
    for row in measure():
        print(f"{row.measure}: {row.ours}, {row.against}, {row.ratio:.2f}×")
