"""Real processes: a Dask cluster on loopback, and Ctrl-C."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from unittest.mock import Mock

import loky
import psutil
import pytest
from distributed import LocalCluster

from afflict import AfflictError
from afflict.simulate import simulate, workers

SCRIPT = "ruleset dice-pool\nadd Jo hp=30 defense=3\nhit Jo poison 7\nwait 1h\n"
LOOPBACK = "127.0.0.1"


def test_a_cluster_gives_the_same_though_a_worker_is_killed(monkeypatch):
    monkeypatch.setattr(workers, "_EFFORT_A_BATCH", 5000)
    landed = []
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host=LOOPBACK,
        dashboard_address=f"{LOOPBACK}:0",
        worker_dashboard_address=f"{LOOPBACK}:0",
        silence_logs=60,
    ) as cluster:
        victim = psutil.Process(cluster.workers[0].pid)

        def advance(runs):
            landed.append(runs)
            if len(landed) == 5:
                victim.kill()

        @contextmanager
        def progress(description, total):
            yield advance

        found = simulate(SCRIPT, 2000, scheduler=cluster.scheduler_address, progress=progress)
        assert not victim.is_running() or victim.status() == psutil.STATUS_ZOMBIE
    assert len(landed) > 20
    assert sum(landed) == 2000
    assert found == simulate(SCRIPT, 2000, workers=1)


def test_no_scheduler_is_a_plain_error(monkeypatch):
    monkeypatch.setattr(workers, "_PATIENCE_S", 0.2)
    with socket.socket() as deaf:
        deaf.bind((LOOPBACK, 0))
        with pytest.raises(AfflictError, match="no Dask scheduler answers"):
            simulate(SCRIPT, 5, scheduler=f"tcp://{LOOPBACK}:{deaf.getsockname()[1]}")


def test_without_dask_it_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(AfflictError, match=r"afflict\[cluster\]"):
        simulate(SCRIPT, 5, scheduler=LOOPBACK)


def test_a_script_needs_no_main_guard(tmp_path):
    program = tmp_path / "unguarded.py"
    program.write_text(
        "import multiprocessing\n"
        "from afflict.simulate import simulate\n"
        "multiprocessing.set_start_method('spawn')\n"
        f"print(simulate({SCRIPT!r}, 20, workers=2).characters['Jo']['hp'].mean)\n"
    )
    done = subprocess.run([sys.executable, program], capture_output=True, text=True, check=True)
    assert done.stdout == f"{simulate(SCRIPT, 20, workers=1).characters['Jo']['hp'].mean}\n"
    assert not done.stderr


def test_windows_gets_at_most_61_workers(monkeypatch):
    monkeypatch.setattr(loky, "ProcessPoolExecutor", executor := Mock())
    monkeypatch.setattr(workers, "sys", Mock(platform="win32"))
    with workers.local_pool(200) as pool:
        assert executor.call_args.args == (pool.size,) == (61,)


@pytest.mark.skipif(sys.platform == "win32", reason="it signals a process group")
def test_ctrl_c_is_quiet_and_leaves_no_worker(tmp_path):
    (tmp_path / "a.encounter").write_text(SCRIPT)
    arguments = ["simulate", "a.encounter", "--runs", "100000000", "--workers", "2"]
    with psutil.Popen(
        [sys.executable, "-m", "afflict", *arguments],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            while sum(child.cpu_times().user > 0.1 for child in process.children(True)) < 2:
                assert process.poll() is None
                time.sleep(0.05)
            children = process.children(True)
        finally:
            os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=60)[1] == "afflict: interrupted\n"
        assert process.returncode == 130
    assert not psutil.wait_procs(children, timeout=10)[1]
