"""Plain words for a training that broke off."""

import re

from models.errors import InputError

# As the libraries spell themselves. Errors on a CPU quote paths, and attributes such as `use_cudnn_on_gpu`.
_GPU_TROUBLE = re.compile(
    r"CUDA|cuda[A-Z]|(?i:cu)(DNN|BLAS)|lib(cuda|cudnn|cublas|device)|ptxas|DNN library|No DNN"
)


class WorkerLost(Exception):
    """The worker's process ended, or the cluster went away."""


def explain(error: BaseException) -> str:
    smaller = "Use a smaller batch, a smaller network or fewer images."
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, WorkerLost):
        return f"The worker was lost during this run, which usually means that memory ran out. {smaller}"
    described = f"{type(error).__name__}: {error}"
    if isinstance(error, MemoryError) or "resourceexhausted" in described.lower().replace("_", ""):
        return f"The device ran out of memory. {smaller}"
    first_line = described.strip().splitlines()[0][:200]
    if _GPU_TROUBLE.search(described):
        return (
            "The GPU was found but could not be used. Update its driver and reinstall the CUDA libraries "
            f"(docs/gpu.md), or start with CUDA_VISIBLE_DEVICES=-1 to train on the CPU. {first_line}"
        )
    return f"Training failed. {first_line}"
