"""Somebody else's cluster: a stock Dask scheduler with TLS, and workers with homes of their own."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from models.config.experiment import Experiment
from models.errors import InputError
from models.scheduling import cluster, pool
from models.scheduling.jobs import Watch
from models.scheduling.runner import Runner
from models.scheduling.security import security_for
from models.training import environment
from models.training.failures import explain
from tests.server import ROOT, free_port, wait_until

OVERFITLAB = [sys.executable, "-m", "overfitlab"]
SWEEP = (
    "sweep --vary dropout=0,0.5 --seeds 2 --dataset digits --train-size 64 --val-size 64 --epochs 3 --json"
)


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("tcp://cluster.example:8786", "needs TLS"),
        ("tls://127.0.0.1:1", "key"),
        ("nonsense", "not a scheduler"),
    ],
)
def test_an_unsafe_or_malformed_address_is_refused_before_connecting(address, cause):
    with pytest.raises(InputError, match=cause):
        security_for(address)


def test_gpus_are_dealt_out_to_workers_and_an_unusable_one_is_reported(monkeypatch):
    monkeypatch.setattr(environment, "gpus", lambda: ("0", "1", "2"))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0,1,2")
    environment.use_gpu(4)
    assert os.environ["CUDA_VISIBLE_DEVICES"] == "1"
    assert environment.worker_count() >= 3
    assert "cannot use it" in environment.unused_gpu_notice("CPU, TensorFlow")
    assert not environment.unused_gpu_notice("GPU (H100), TensorFlow")


def figures(report):
    """A sweep's report without what may differ between two trainings of it."""
    if isinstance(report, dict):
        return {name: figures(each) for name, each in report.items() if name not in ("seconds", "cached")}
    return [figures(each) for each in report] if isinstance(report, list) else report


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (RuntimeError("Graph execution error:\n\nDNN library initialization failed."), "could not be used"),
        (RuntimeError("RESOURCE_EXHAUSTED: CUDA_ERROR_OUT_OF_MEMORY"), "ran out of memory"),
        (RuntimeError("oneDNN could not create a primitive"), "Training failed"),
    ],
)
def test_a_failure_of_the_device_is_named(error, words):
    assert words in explain(error)


def test_a_remote_sweep_equals_the_local_one_and_faults_are_survived_or_explained(tmp_path, monkeypatch):
    commands = (ROOT / "docs/cluster.md").read_text()
    subprocess.run(re.search(r"^openssl .*", commands, re.M)[0], shell=True, cwd=tmp_path, check=True)
    monkeypatch.setenv("OVERFITLAB_TLS", str(tmp_path / "cluster.pem"))
    shutil.copy(ROOT / "models/scheduling/tls_errors.py", tmp_path)
    port = free_port()
    address = f"tls://127.0.0.1:{port}"
    scheduler_flags = re.search(r"^dask (scheduler .*)", commands, re.M)[1].split()

    def trainings(dask_worker):
        return len(dask_worker.active_keys)

    with contextlib.ExitStack() as stack:

        def launch(command, cwd, **extra):
            process = subprocess.Popen(command, cwd=cwd, env=os.environ | extra, start_new_session=True)
            stack.callback(lambda: process.poll() is None and os.killpg(process.pid, signal.SIGKILL))
            return process

        local_only = ["--host", "127.0.0.1", "--port", str(port)]
        scheduler = launch([Path(sys.executable).with_name("dask"), *scheduler_flags, *local_only], tmp_path)
        homes = [tmp_path / name for name in ("first", "second")]
        workers = [
            launch(
                [*OVERFITLAB, "worker", address, "--processes", "1"],
                ROOT,
                HOME=str(h),
                OVERFITLAB_HOME=str(h / "store"),
            )
            for h in homes
        ]

        def sweep(store, *flags):
            extra = {"OVERFITLAB_HOME": str(tmp_path / store)}
            command = [*OVERFITLAB, *SWEEP.split(), *flags]
            return json.loads(subprocess.check_output(command, cwd=ROOT, env=os.environ | extra))

        assert figures(sweep("local")) == figures(sweep("remote", "--cluster", address))
        assert not any((each / "store").exists() for each in homes)

        with Runner(address) as runner:
            wait_until(lambda: runner.worker_count == 2)
            processes = {
                each: psutil.Process(runner.pool.cluster.run(each, os.getpid)) for each in runner.pool.ready
            }
            [job] = runner.watch(Watch(), [Experiment(epochs=2000)])
            wait_until(lambda: job.run.history)
            first = job.worker
            with monkeypatch.context() as patch:
                patch.setattr(cluster, "_SILENT_SECONDS", 3)
                processes[first].suspend()
                wait_until(lambda: job.worker not in ("", first) and job.run.history)
                processes[job.worker].suspend()
                wait_until(lambda: "No worker of the cluster answers" in runner.pool.delay)
                patch.setattr(pool, "_EMPTY_SECONDS", 0)
                wait_until(lambda: job.run.state == "failed")
                assert "overfitlab worker" in job.run.message
            for process in processes.values():
                process.resume()
            wait_until(lambda: runner.worker_count == 2)
            wait_until(lambda: not any(runner.pool.cluster.client.run(trainings).values()))

            [job] = runner.watch(Watch(), [Experiment(epochs=2000)])
            wait_until(lambda: job.run.history)
            scheduler.kill()
            wait_until(lambda: not job.run.active)
        assert job.run.state == "failed"
        assert "cannot be reached" in job.run.message
        assert [each.wait(90) for each in workers] == [0, 0]
