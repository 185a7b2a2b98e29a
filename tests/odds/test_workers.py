"""Real processes: a Dask cluster on loopback, and Ctrl-C."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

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


def test_a_process_with_other_threads_is_not_forked(monkeypatch):
    monkeypatch.setattr(os, "fork", lambda: pytest.fail("a lock may be held for ever in a fork"))
    found = []
    thread = threading.Thread(target=lambda: found.append(simulate(SCRIPT, 20, workers=2)))
    thread.start()
    thread.join()
    assert found == [simulate(SCRIPT, 20, workers=1)]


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
