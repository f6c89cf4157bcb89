"""The queue between workers and the owner of a device, with real processes."""

import io
import os
import stat
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import AuthenticationError, connection
from pathlib import Path

import numpy as np
import psutil
import pytest
from distributed import Client, Scheduler, SpecCluster, Worker, get_worker
from packaging.requirements import Requirement
from PIL import Image

from jobs.devices import brightness, decode_all, on_two_gpus
from privsieve.core.errors import PrivsieveError, UsageError
from privsieve.execution.cluster import DaskRunner, _on_gpu_nodes
from privsieve.execution.pool import PoolRunner
from privsieve.execution.runners import no_progress, prefers_gpu
from privsieve.resources.owners.site import Site, working_at
from support import ROOT, write


def grey(level, side=64):
    return np.full((side, side, 3), level, np.uint8)


def png(level):
    Image.fromarray(grey(level)).save(sink := io.BytesIO(), "PNG")
    return sink.getvalue()


def batches(folder):
    """The process, GPU and size of each."""
    return [
        (int(pid), gpu, int(size)) for pid, gpu, size in map(str.split, (folder / "batches").read_text().splitlines())
    ]


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture(scope="module")
def site():
    yield (shared := Site("cpu", owners=1, driver=os.getpid()))
    shared.close()


def test_a_slow_device_stalls_no_decoder_before_the_bound_and_every_worker_decodes(tmp_path):
    workers, queued_batches, site = 3, 5, Site("cpu", owners=1, driver=os.getpid())
    task = tmp_path, [png(level) for level in range(60)], int((queued_batches + 0.5) * 4 * grey(0).nbytes), workers
    stalled = write(tmp_path / "stalled", "")

    def decoded():
        return [file.stat().st_size for file in tmp_path.glob("*.decoded")]

    with ThreadPoolExecutor(1) as thread, PoolRunner(no_progress, workers, site=site) as runner:
        results = thread.submit(list, runner.map("decode", decode_all, [task] * workers))
        try:
            # The device has finished nothing. Each worker has filled its queue, and holds one batch more.
            until(lambda: decoded() == [4 * (queued_batches + 1)] * workers)
            time.sleep(0.3)
            assert decoded() == [4 * (queued_batches + 1)] * workers
        finally:
            stalled.unlink()
        assert results.result() == [{level: level for level in range(60)}] * workers
        assert runner.devices == {"brightness": ["cpu (shared)"]}
    [owner] = {pid for pid, _, _ in batches(tmp_path)}
    assert max(size for _, _, size in batches(tmp_path)) > 4 * queued_batches  # several workers' in one
    assert not os.path.exists(site.folder)
    until(lambda: has_ended(owner))


def test_each_gpu_gets_one_owner_and_a_model_that_cannot_use_it_stays_with_the_workers(tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "5,3")
    able, unable = write(tmp_path / "able/supports-cuda", "").parent, write(tmp_path / "unable/nothing", "").parent
    with PoolRunner(no_progress, 2, site=Site(driver=os.getpid())) as runner:
        workers = dict(runner.map("able", on_two_gpus, [able] * 2))
        assert list(workers.values()) == [[7], [7]]
        assert runner.devices == {"brightness": ["cuda:0", "cuda:1"]}
        assert dict(runner.map("unable", on_two_gpus, [unable] * 2)) == workers
        assert runner.devices == {"brightness": ["cpu", "cuda:0", "cuda:1"]}
    assert sorted(gpu for pid, gpu, _ in batches(able) if pid not in workers) == ["3", "5"]
    assert {pid for pid, _, _ in batches(unable)} == workers.keys()


@pytest.mark.parametrize("fault", ["small", "crash"])
def test_too_little_memory_or_an_owners_death_loses_nothing(tmp_path, site, fault):
    write(tmp_path / fault, "")
    with working_at(site):
        model = brightness(tmp_path)
        answers = [model.submit("of", [grey(10 * n + m, 8 + n % 2) for m in range(7)]) for n in range(6)]
        assert [answer.wait().results for answer in answers] == [list(range(10 * n, 10 * n + 7)) for n in range(6)]
    assert sum(size for _, _, size in batches(tmp_path)) == 42


def test_one_bad_input_fails_its_own_request_without_a_word_of_it(tmp_path, site):
    stalled = write(tmp_path / "stalled", "")
    with working_at(site):
        model = brightness(tmp_path)
        *good, bad = (model.submit("of", [grey(level)]) for level in (1, 2, 3, 255))
        stalled.unlink()
        assert [answer.wait().results for answer in good] == [[1], [2], [3]]
        with pytest.raises(PrivsieveError, match="unexpected ValueError") as raised:
            bad.wait()
    assert "corpus" not in str(raised.value)


def test_only_the_job_reaches_its_owner(tmp_path, site):
    with working_at(site):
        assert brightness(tmp_path).run("of", [grey(1)]) == [1]
        assert [stat.S_IMODE(os.stat(f"{site.folder}/{name}").st_mode) for name in ("", "key")] == [0o700, 0o600]
        with pytest.raises(AuthenticationError):
            connection.Client(f"{site.folder}/0.socket", authkey=b"another job's key")
        assert brightness(tmp_path).run("of", [grey(2)]) == [2]
    other = Site("cpu", owners=1)
    Path(other.folder).mkdir()
    Path(other.folder).chmod(0o755)
    with working_at(other), pytest.raises(UsageError, match="not private"):
        brightness(tmp_path).load()
    other.close()


def test_a_cluster_gives_model_steps_to_every_worker_of_a_gpu_node():
    def worker(host, **resources):
        options = {"host": host, "resources": resources, "nthreads": 1, "memory_limit": 0}
        return {"cls": Worker, "options": options | {"dashboard_address": "127.0.0.1:0"}}

    def names(step):
        return set(runner.map("name", step, range(1, 25)))

    def anywhere(_):
        time.sleep(0.02)
        return get_worker().name

    workers = {"a": worker("127.0.0.1", GPU=1), "b": worker("127.0.0.1", GPU=1), "plain": worker("127.0.0.2")}
    scheduler = {"cls": Scheduler, "options": {"host": "127.0.0.1", "port": 0, "dashboard_address": "127.0.0.1:0"}}
    with SpecCluster(workers, scheduler) as cluster, Client(cluster, set_as_default=False) as client:
        runner = DaskRunner(client, no_progress, 60, (), Site())
        assert names(anywhere) == {"a", "b", "plain"}
        assert names(prefers_gpu(lambda task: anywhere(task))) == {"a", "b"}
        runner = DaskRunner(client, no_progress, 60, (), Site("cuda"))
        assert names(anywhere) == {"a", "b"}
    one_declares = [{"host": "a", "resources": {"GPU": 1}}, *({"host": host, "resources": {}} for host in "ab")]
    assert _on_gpu_nodes(one_declares)["workers"] == ["a"]


@pytest.mark.parametrize("name", ["faiss-cpu", "onnxruntime"])
def test_the_stand_ins_for_gpu_builds_satisfy_the_requirements(name):
    ours, stand_in = (tomllib.loads((ROOT / at / "pyproject.toml").read_text()) for at in (".", f"scripts/gpu/{name}"))
    required = {one.name: one.specifier for one in map(Requirement, ours["project"]["dependencies"])}
    assert stand_in["project"]["version"] in required[stand_in["project"]["name"]]
