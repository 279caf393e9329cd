"""Process-wide settings that must be in place before Keras is imported."""

import ctypes
import os
import platform
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path


def cpu_count() -> int:
    return os.process_cpu_count() or 1


@cache
def gpus() -> tuple[str, ...]:
    """The NVIDIA GPUs that this process may use, found without loading a backend."""
    try:
        listing = subprocess.run(["nvidia-smi", "-L"], capture_output=True, timeout=5).stdout
    except OSError, subprocess.TimeoutExpired:
        return ()
    present = re.findall(r"^GPU (\d+):", listing.decode(errors="replace"), re.MULTILINE)
    if present and (chosen := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return tuple(each for each in chosen.split(",") if each not in ("", "-1"))
    return tuple(present)


def use_gpu(slot: int) -> None:
    """Deal the machine's GPUs out to its workers."""
    if len(gpus()) > 1:
        os.environ["CUDA_VISIBLE_DEVICES"] = gpus()[slot % len(gpus())]


def unused_gpu_notice(engine: str) -> str:
    if not (engine.startswith("CPU") and gpus()):
        return ""
    if platform.system() == "Windows":
        advice = "On Windows, only an install inside WSL2 can use it"
    else:
        extra = "jax-cuda" if backend_name() == "jax" else "cuda"
        advice = f"Check the driver, and add the CUDA libraries with ./run install {extra}"
    fact = "This machine has an NVIDIA GPU, but the trainer cannot use it, so it runs on the CPU"
    return f"{fact}. {advice} (docs/gpu.md)."


def worker_count() -> int:
    return int(os.environ.get("OVERFITLAB_WORKERS") or max(2, min(4, cpu_count() // 4), len(gpus())))


def threads_per_operation() -> int:
    """Fixed by the machine and never by its load, because it changes the order of floating-point sums."""
    return min(8, max(1, cpu_count() // 4))


def prepare() -> None:
    for name, value in {
        "KERAS_BACKEND": "tensorflow",
        "TF_CPP_MIN_LOG_LEVEL": "3",
        "GRPC_VERBOSITY": "NONE",
        "TF_FORCE_GPU_ALLOW_GROWTH": "true",
        "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
    }.items():
        os.environ.setdefault(name, value)
    if platform.machine().lower() in ("x86_64", "amd64"):
        # By default TensorFlow keeps these kernels for recent server processors. Others gain as much.
        os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
    if platform.libc_ver()[0] == "glibc":
        # Left alone, malloc hands each large activation back to the system, and a third of a training
        # step goes on faulting the same pages in again.
        trim_threshold, top_pad, mmap_threshold = -1, -2, -3
        for option, megabytes in ((trim_threshold, 256), (top_pad, 64), (mmap_threshold, 32)):
            ctypes.CDLL(None).mallopt(option, megabytes * 2**20)


def backend_name() -> str:
    return os.environ.get("KERAS_BACKEND") or "tensorflow"


@contextmanager
def native_logs_hidden() -> Iterator[None]:
    """TensorFlow prints notices while it loads, before it reads its log level."""
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
