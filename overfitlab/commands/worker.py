"""Lend this machine to a Dask cluster."""

import argparse
import asyncio
import contextlib
import tempfile

from models.errors import InputError
from models.training.environment import worker_count
from models.words import count


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("address", help="The scheduler, such as tls://HOST:8786.")
    parser.add_argument("--processes", type=int, metavar="N", help="How many runs to train at once.")


def run(arguments: argparse.Namespace) -> None:
    asyncio.run(_work(arguments.address, max(1, arguments.processes or worker_count())))


async def _work(address: str, processes: int) -> None:
    from distributed import Nanny

    from models.scheduling.cluster import configure_dask
    from models.scheduling.scheduler import THREADS
    from models.scheduling.security import security_for

    security = security_for(address)
    configure_dask()
    async with contextlib.AsyncExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        options = {
            "nthreads": THREADS,
            "memory_limit": 0,
            "dashboard_address": "127.0.0.1:0",
            "death_timeout": 30,
        }
        nannies = [
            Nanny(
                address,
                security=security,
                local_directory=scratch,
                env={"OVERFITLAB_SLOT": str(slot)},
                **options,
            )
            for slot in range(processes)
        ]
        try:
            await asyncio.gather(*map(stack.enter_async_context, nannies))
        except (OSError, RuntimeError) as error:
            raise InputError(
                f"The scheduler at {address} cannot be reached. Check the address and the key."
            ) from error
        print(f"Working for {address}, on {count(processes, 'run')} at once. Ctrl-C stops.", flush=True)
        await asyncio.gather(*(nanny.finished() for nanny in nannies))
    print("The scheduler has gone, so the workers have stopped.")
