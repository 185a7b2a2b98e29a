"""Sharing runs out: in this process, among the machine's cores, or on a Dask cluster."""

import logging
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import contextmanager
from typing import Any, NamedTuple

from afflict.events.errors import AfflictError
from afflict.simulate.plan import Plan
from afflict.simulate.tally import Tally, add, tally_runs

MOST_WORKERS = 256
_MOST_ON_WINDOWS = 61
"""It cannot wait on more processes at once."""
_EFFORT_A_BATCH = 80_000
"""About a fifth of a second: far more than sending it costs, and no long wait after Ctrl-C."""
_EFFORT_WORTH_SHARING = 5 * _EFFORT_A_BATCH
"""Each worker takes a few tenths of a second to start."""
_BATCHES_IN_FLIGHT = 4
"""For each worker. Sending all at once would take memory in step with the runs."""
_PATIENCE_S = 10


class WorkersFailed(AfflictError):
    """The runs could not be shared out, or did not come back."""


class WorkerPool(NamedTuple):
    executor: Executor | None
    size: int


def cores() -> int:
    from loky import cpu_count

    return int(cpu_count())


def workers_for(effort: int) -> int:
    return min(cores(), effort // _EFFORT_A_BATCH) if effort >= _EFFORT_WORTH_SHARING else 1


def _leave_ctrl_c_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@contextmanager
def local_pool(size: int) -> Iterator[WorkerPool]:
    if size == 1:
        yield WorkerPool(None, 1)
        return
    # Unlike the standard pool, loky never runs the caller's script again in a worker.
    from loky import ProcessPoolExecutor

    if sys.platform == "win32":
        size = min(size, _MOST_ON_WINDOWS)
    pool = ProcessPoolExecutor(size, initializer=_leave_ctrl_c_to_the_parent)
    try:
        yield WorkerPool(pool, size)
    except BrokenExecutor as error:
        raise WorkersFailed("a worker process died; try again, or with --workers 1") from error
    finally:
        pool.shutdown()


@contextmanager
def cluster_pool(address: str) -> Iterator[WorkerPool]:
    """The scheduler gives the batches of a worker that dies to another."""
    try:
        import distributed
    except ImportError as error:
        raise WorkersFailed("a scheduler needs Dask: pip install 'afflict[cluster]'") from error
    dask: Any = distributed
    try:
        dask.comm.get_address_host_port(address)  # A client takes twenty seconds to refuse this.
    except (ValueError, NotImplementedError) as error:
        raise WorkersFailed(f"{address} is not an address, such as tcp://127.0.0.1:8786") from error
    try:
        client = dask.Client(address, timeout=_PATIENCE_S, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise WorkersFailed(f"no Dask scheduler answers at {address}: {error}") from error
    # Dask would log a traceback of its own for each failure that is reported here.
    with dask.utils.silence_logging_cmgr(logging.CRITICAL), client:
        try:
            client.wait_for_workers(1, timeout=3 * _PATIENCE_S)
        except TimeoutError as error:
            raise WorkersFailed(f"the scheduler at {address} has no workers") from error
        try:
            yield WorkerPool(client.get_executor(pure=False), sum(client.nthreads().values()))
        except (dask.KilledWorker, CancelledError, ImportError) as error:
            raise WorkersFailed(
                f"the cluster at {address} lost the runs ({error!r}); check its logs"
            ) from error


def tally_all(
    plan: Plan, first_seed: int, runs: int, pool: WorkerPool, advance: Callable[[int], None]
) -> Tally:
    """Batches are added in order, so even which seed is named first does not depend on the pool."""
    tally: Tally = {}
    pending: deque[tuple[Future[Tally], int]] = deque()
    size = max(min(_EFFORT_A_BATCH // plan.effort, -(-runs // pool.size)), 1)

    def collect() -> None:
        batch, count = pending.popleft()
        add(tally, batch.result())
        advance(count)

    for done in range(0, runs, size):
        seed, count = first_seed + done, min(size, runs - done)
        if pool.executor is None:
            add(tally, tally_runs(plan, seed, count))
            advance(count)
            continue
        pending.append((pool.executor.submit(tally_runs, plan, seed, count), count))
        if len(pending) >= _BATCHES_IN_FLIGHT * pool.size:
            collect()
    while pending:
        collect()
    return tally
