"""How soon an entry reaches 100 listeners of a real server, and what a long job does to a reader.

Run it alone with `python -m benchmarks.listeners`.
"""

import asyncio
import subprocess
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter

import httpx

from afflict import Campaign, play_script
from benchmarks.measuring import AFFLICT

LISTENERS = 100
ENTRIES = 100
_CAST = ("ruleset dice-pool", "seed 1", "add John hp=1000000 defense=3")


@contextmanager
def serving(log: Path) -> Iterator[tuple[str, list[str]]]:
    """The server's address, and the GM's and the players' tokens."""
    command = [AFFLICT, "serve", str(log), "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            assert server.stdout
            links = [server.stdout.readline().split()[1].split("?token=") for _ in range(2)]
            yield links[0][0], [token for _, token in links]
        finally:
            server.terminate()


def _bearing(token: str) -> dict[str, str]:
    return {"authorization": f"Bearer {token}"}


async def _listen(client: httpx.AsyncClient, token: str, heard: asyncio.Queue[int]) -> None:
    """Report the entry in each message's id, beginning with the one that says it is ready."""
    async with client.stream("GET", "api/stream", headers=_bearing(token)) as reply:
        async for line in reply.aiter_lines():
            if line.startswith("id: "):
                heard.put_nowait(int(line[4:].partition(".")[0]))


async def _until_all_hear(
    write: Callable[[str], Awaitable[int]], queues: list[asyncio.Queue[int]]
) -> list[float]:
    """For each command, the seconds from sending it until the last listener has it."""
    times = []
    for _ in range(ENTRIES):
        start = perf_counter()
        entry = await write("hit John slash 5")
        if {await asyncio.wait_for(queue.get(), 60) for queue in queues} != {entry}:
            raise SystemExit(f"A listener missed entry {entry}.")
        times.append(perf_counter() - start)
    return times


async def _reads_during(client: httpx.AsyncClient, job: Awaitable[object]) -> tuple[float, float]:
    """The job's seconds, and those of the slowest read of the table meanwhile."""
    start, running, slowest = perf_counter(), asyncio.ensure_future(job), 0.0
    while not running.done():
        asked = perf_counter()
        (await client.get("api/table")).raise_for_status()
        slowest = max(slowest, perf_counter() - asked)
        await asyncio.sleep(0.02)
    await running
    return perf_counter() - start, slowest


async def _measure(log: Path, url: str, tokens: list[str]) -> dict[str, float]:
    client = httpx.AsyncClient(
        base_url=url,
        headers=_bearing(tokens[0]),
        limits=httpx.Limits(max_connections=None),
        timeout=600,
        trust_env=False,
    )

    async def over_http(command: str) -> int:
        reply = await client.post("api/commands", json={"command": command})
        return int(reply.raise_for_status().json()["entry"])

    async def from_outside(command: str) -> int:
        return console.submit(command).number

    async def long_skip() -> None:
        entry = await over_http("wait 1y")
        for queue in queues:
            while await queue.get() < entry:
                pass

    async def export() -> None:
        async with client.stream("GET", "api/export", params={"format": "jsonl"}) as reply:
            async for _ in reply.raise_for_status().aiter_raw():
                pass

    async with client:
        await over_http("note warming up")
        queues = [asyncio.Queue[int]() for _ in range(LISTENERS)]
        crowd = asyncio.gather(*(_listen(client, tokens[n % 2], q) for n, q in enumerate(queues)))
        for queue in queues:
            await queue.get()
        inside = await _until_all_hear(over_http, queues)
        with Campaign.open(log) as console:
            outside = await _until_all_hear(from_outside, queues)
        await over_http("add Rat hp=1000 defense=4 count=200")
        await over_http(f"hit {','.join(f'Rat{n}' for n in range(1, 201))} disease 9")
        skip_s, during_skip_s = await _reads_during(client, long_skip())
        crowd.cancel()
        await asyncio.gather(crowd, return_exceptions=True)
        export_s, during_export_s = await _reads_during(client, export())
    return {
        "listeners": LISTENERS,
        "median_s": median(inside),
        "p95_s": quantiles(inside, n=20)[-1],
        "outside_median_s": median(outside),
        "outside_p95_s": quantiles(outside, n=20)[-1],
        "skip_s": skip_s,
        "slowest_read_during_skip_s": during_skip_s,
        "export_s": export_s,
        "slowest_read_during_export_s": during_export_s,
    }


def measure() -> dict[str, float]:
    """Half the listeners are players. `outside` is for entries that another process writes."""
    with TemporaryDirectory() as folder:
        log = Path(folder, "table.afflict")
        play_script(_CAST, log).close()
        with serving(log) as (url, tokens):
            return asyncio.run(_measure(log, url, tokens))


if __name__ == "__main__":
    for name, value in measure().items():
        print(f"{name:30} {value:.4g}")
