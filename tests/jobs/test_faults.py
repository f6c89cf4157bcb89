"""Faults, with real worker processes."""

import os
import resource
import subprocess
import sys
import time

import psutil
import pytest

import privsieve
from privsieve.execution.pool import PoolRunner
from privsieve.execution.runners import KILLED, no_progress
from support import COMMAND, cli, released, run, write

SABOTAGE = """
import os, signal, sys, time

def hook(event, arguments):
    if event == "open" and {trigger!r} in str(arguments[0]) and not os.path.exists({mark!r} + ".once"):
        open({mark!r} + {suffix!r}, "w").close()
        {action}

if "loky.backend.popen_loky_posix" in sys.orig_argv:
    sys.addaudithook(hook)
elif "multiprocessing.forkserver" in sys.orig_argv[-1]:
    os.register_at_fork(after_in_child=lambda: sys.addaudithook(hook))
"""


def sabotaged(tmp_path, trigger, once, action="os.kill(os.getpid(), signal.SIGKILL)"):
    """An environment whose workers act when they open a matching file."""
    suffix = ".once" if once else ".always"
    script = SABOTAGE.format(trigger=trigger, mark=str(tmp_path / "struck"), suffix=suffix, action=action)
    folder = write(tmp_path / "sabotage/sitecustomize.py", script).parent
    return os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_worker_killed_in_the_middle_of_a_shard(reference, tmp_path):
    environment = sabotaged(tmp_path, "out/.partial/", once=True)
    done = cli(*reference.arguments, "--out", tmp_path / "out", "--workers", 2, env=environment)
    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / "struck.once").exists()
    assert released(tmp_path / "out") == reference.shards
    assert not (tmp_path / "out/.partial").exists()


def test_a_shard_that_always_crashes_its_worker_is_named_alone(reference, tmp_path):
    environment = sabotaged(tmp_path, "in/3.jsonl", once=False)
    done = cli(*reference.arguments, "--out", tmp_path / "out", "--workers", 2, env=environment)
    assert done.returncode == 3
    assert done.stderr.splitlines()[0].startswith("shard not released: 3.jsonl: it crashes its worker")
    assert released(tmp_path / "out") == {
        name: content for name, content in reference.shards.items() if name != "3.jsonl"
    }
    assert not privsieve.verify(tmp_path / "out/release")


def test_a_task_that_waited_behind_a_crash_is_not_blamed():
    crashes = [f"__import__('os')._exit({code})" for code in (1, 2)]
    with PoolRunner(no_progress, 1) as runner:
        outcomes = dict(runner.attempt("work", eval, ["1", crashes[0], "2", crashes[1], "3", "4", "5", "6"]))
    assert outcomes == dict.fromkeys(crashes, KILLED) | {str(number): number for number in range(1, 7)}


def test_workers_import_nothing_from_the_current_folder(reference, tmp_path):
    write(tmp_path / "here/pyarrow.py", "open('imported', 'w')")
    command = [
        sys.executable,
        "-P",
        "-m",
        "privsieve",
        *map(str, reference.arguments),
        "--out",
        "out",
        "--workers",
        "2",
    ]
    subprocess.run(command, cwd=tmp_path / "here", check=True, capture_output=True)
    assert released(tmp_path / "here/out") == reference.shards
    assert not (tmp_path / "here/imported").exists()


def test_a_temporary_folder_too_deep_for_a_socket(reference, tmp_path):
    (deep := tmp_path / ("deep" * 30)).mkdir()
    done = cli(*reference.arguments, "--out", tmp_path / "out", "--workers", 2, env=os.environ | {"TMPDIR": str(deep)})
    assert (done.returncode, done.stderr) == (0, "")
    assert released(tmp_path / "out") == reference.shards


def test_every_worker_replaced_during_reduce(reference, tmp_path):
    settings = {"benchmarks": {"b": reference.benchmark}, "overlap": {"duplicates": True}, "policy": "strict"}
    steps, killed = [], []

    def kill_workers(step, done, total):
        steps.append(step)
        if "scan" in steps and "duplicate" in step and done == 1 and not killed:
            living = [p for p in psutil.Process().children() if p.status() != psutil.STATUS_ZOMBIE]
            killed.extend(p for p in living if "popen_loky" in " ".join(p.cmdline()))
            for worker in killed:
                worker.kill()

    job = privsieve.Job(inputs=reference.corpus, out=tmp_path / "out", workers=2, **settings)
    summary = privsieve.run(job, progress=kill_workers)
    assert len(killed) == 2
    assert summary.dropped == run(reference.corpus, tmp_path / "calm", **settings).dropped > 8
    assert released(tmp_path / "out") == released(tmp_path / "calm")


def test_a_killed_driver_takes_its_workers_along_and_blocks_nothing(reference, tmp_path):
    out = tmp_path / "out"
    arguments = [*map(str, reference.arguments), "--out", str(out), "--workers"]
    environment = sabotaged(tmp_path, "receipts/curate/5.jsonl", once=True, action="time.sleep(600)")
    with subprocess.Popen([*COMMAND, *arguments, "1"], env=environment, stderr=subprocess.DEVNULL) as driver:
        try:
            wait_for((tmp_path / "struck.once").exists)
            assert "The job is running" in cli("status", out).stdout
            second = cli(*arguments, 0)
            assert (second.returncode, "another job is writing" in second.stderr) == (2, True)
            workers = psutil.Process(driver.pid).children(recursive=True)
        finally:
            driver.kill()
    wait_for(lambda: all(not p.is_running() or p.status() == psutil.STATUS_ZOMBIE for p in workers))
    assert "interrupted" in cli("status", out).stdout
    assert cli("verify", out / "release").returncode == 1
    done = cli(*arguments, 0)
    assert "unchanged since the last run: scan 6, curate 5" in done.stdout
    assert released(out) == reference.shards
    assert cli("verify", out / "release").returncode == 0


def test_a_full_disk(reference, tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=128k", "tmpfs", disk], capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root")
    try:
        arguments = [*reference.arguments, "--out", disk, "--audit-dir", tmp_path / "audit", "--workers", 1]
        done = cli(*arguments)
        assert (done.returncode, "No space left on device" in done.stderr, "Traceback" in done.stderr) == (
            3,
            True,
            False,
        )
        assert released(disk).items() < reference.shards.items()
        assert not privsieve.verify(disk / "release")
        subprocess.run(["mount", "-o", "remount,size=8m", disk], check=True)
        assert cli(*arguments[:-1], 0).returncode == 0
        assert released(disk) == reference.shards
    finally:
        subprocess.run(["umount", disk], check=True)


def test_a_shard_that_cannot_be_written_is_named(reference, tmp_path):
    def quota():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    big = write(tmp_path / "big.jsonl", '{"text": "plain words"}\n' * 10_000)
    done = cli("run", reference.corpus, big, "--out", tmp_path / "out", "--workers", 0, preexec_fn=quota)
    assert done.returncode == 3
    assert "big.jsonl: cannot read or write: File too large" in done.stderr
    assert released(tmp_path / "out").keys() == reference.shards.keys()
