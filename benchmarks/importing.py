"""Time and peak memory of `overfitlab dataset` on growing shares of a zip.

python -m benchmarks.importing COLLECTION.zip [--shares 0.25 0.5 1]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path


def thinned(source: Path, share: float, target: Path) -> Path:
    """A zip of an evenly spaced share of the files."""
    with zipfile.ZipFile(source) as whole, zipfile.ZipFile(target, "w") as part:
        for number, member in enumerate(whole.infolist()):
            if int((number + 1) * share) > int(number * share):
                part.writestr(member.filename, whole.read(member), member.compress_type)
    return target


def measure(path: Path, home: Path) -> tuple[int, float, float, float]:
    """Pictures, wall and CPU seconds and peak megabytes of one import, in a process of its own."""
    if sys.platform == "win32":
        sys.exit("This benchmark needs Linux or macOS, which report a process’s peak memory.")
    command = [sys.executable, "-m", "overfitlab", "dataset", str(path), "--json"]
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, env=os.environ | {"OVERFITLAB_HOME": str(home)})
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            sys.exit("The import failed.")
        output.seek(0)
        pictures = sum(json.load(output)["classes"].values())
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return pictures, seconds, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("zip", type=Path)
    parser.add_argument("--shares", type=float, nargs="+", default=[0.25, 0.5, 1.0])
    arguments = parser.parse_args()
    print("| Pictures | Seconds | CPU seconds | Peak MB | Seconds when unchanged |\n|---|---|---|---|---|")
    for share in arguments.shares:
        with tempfile.TemporaryDirectory() as scratch:
            path = arguments.zip if share >= 1 else thinned(arguments.zip, share, Path(scratch, "part.zip"))
            pictures, seconds, cpu, peak = measure(path, Path(scratch))
            again = measure(path, Path(scratch))[1]
            print(f"| {pictures:,} | {seconds:.1f} | {cpu:.1f} | {peak:.0f} | {again:.2f} |", flush=True)


if __name__ == "__main__":
    main()
