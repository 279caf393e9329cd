import platform

import pytest

from models.training import environment
from models.training.failures import explain


@pytest.fixture
def driver(tmp_path, monkeypatch):
    """A made-up `nvidia-smi` with two cards."""
    program = tmp_path / "nvidia-smi"
    program.write_text("#!/bin/sh\necho 'GPU 0: A card'; echo 'GPU 1: A card'")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "1")
    monkeypatch.setattr(environment, "gpus", environment.gpus.__wrapped__)
    return program


def test_choosing_a_gpu_does_not_make_one(driver):
    assert environment.gpus() == ("1",)
    driver.unlink()
    assert not environment.unused_gpu_notice("CPU, TensorFlow")


@pytest.mark.parametrize("system", ["Linux", "Windows"])
def test_cuda_is_advised_only_where_it_installs(driver, monkeypatch, system):
    monkeypatch.setattr(platform, "system", lambda: system)
    notice = environment.unused_gpu_notice("CPU, TensorFlow")
    assert ("./run install" in notice, "WSL2" in notice) == (system == "Linux", system == "Windows")


@pytest.mark.parametrize(
    ("text", "blamed"),
    [
        ('Conv2D[T=DT_FLOAT, data_format="NCHW", use_cudnn_on_gpu=true] is not implemented', False),
        ('Graph execution error:\n  File "/home/me/cuda-env/keras/layer.py"', False),
        ("CUDNN_STATUS_NOT_INITIALIZED", True),
        ("Loaded runtime CuDNN library: 8.9", True),
        ("cudaSetDevice() on GPU:0 failed", True),
    ],
)
def test_only_the_gpus_own_errors_are_blamed_on_it(text, blamed):
    assert ("GPU was found" in explain(RuntimeError(text))) == blamed
