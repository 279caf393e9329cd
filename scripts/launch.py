"""What `./run` and `run.cmd` do: install into .venv if need be, and start a command there.

./run                         open the app
./run train --dropout 0.5     any other overfitlab command
./run install cuda            add extras from pyproject.toml; later installs keep them
./run test                    add the test tools, then lint and test everything

Python 3.7 and later can run this file, which then finds the Python in `.python-version`, or takes `PYTHON`.
"""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WINDOWS = os.name == "nt"
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if WINDOWS else "bin")
PYTHON = str(BIN / ("python.exe" if WINDOWS else "python"))
STAMP = VENV / "installed.json"
VERSION = (ROOT / ".python-version").read_text("utf-8").strip()

EXTRAS = ("cuda", "jax", "jax-cuda", "test")
TENSORFLOW_BUILDS = ("linux-x86_64", "linux-aarch64", "darwin-arm64", "win-amd64")

# On Windows `platform.machine` names the processor, and not what this Python was built for.
_DESCRIBE = (
    "import os, platform, sys, sysconfig; print('%d.%d' % sys.version_info[:2], "
    "sysconfig.get_platform() if os.name == 'nt' else sys.platform + '-' + platform.machine())"
)


def main(words: list[str]) -> None:
    if words[:1] == ["install"]:
        install(words[1:])
    elif words[:1] == ["test"]:
        install(["test"])
        test()
    else:
        install([])
        start(words)


def install(extras: list[str]) -> None:
    """Only when something has changed, so later starts need no network."""
    for extra in extras:
        if extra not in EXTRAS:
            sys.exit(f"There is no extra called {extra!r}. Choose from: {', '.join(EXTRAS)}.")
        if "cuda" in extra and sys.platform != "linux":
            sys.exit("The CUDA libraries are for Linux alone. On Windows, use WSL2; see docs/gpu.md.")
    before = _last_install()
    extras = sorted({*extras, *before.get("extras", [])})
    lists = [(ROOT / name).read_bytes() for name in ("requirements.txt", "constraints.txt", "pyproject.toml")]
    wanted = {"lists": hashlib.sha256(b"".join(lists)).hexdigest(), "extras": extras}

    version, build = _describe([PYTHON])
    if version != VERSION or build not in TENSORFLOW_BUILDS or not shutil.which("pip", path=str(BIN)):
        _call(*_find_python(), "-m", "venv", "--clear", str(VENV))
    elif before == wanted:
        return
    print("Installing into .venv. The first time, this takes a few minutes.", file=sys.stderr, flush=True)
    project = f".[{','.join(extras)}]" if extras else "."
    pip = [PYTHON, "-m", "pip", "install", "--constraint", "constraints.txt", "--editable", project]
    subprocess.run(pip, cwd=ROOT, stdout=sys.stderr, check=True)
    STAMP.write_text(json.dumps(wanted), "utf-8")


def start(words: list[str]) -> None:
    """Always this checkout's code, whatever copy of it has been installed into .venv since."""
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    command = [PYTHON, "-P", "-m", "overfitlab", *words]
    if WINDOWS:  # its `exec` would give the prompt back at once
        signal.signal(signal.SIGINT, lambda *_: None)  # the command gets Ctrl-C too, and ends in its own time
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def test() -> None:
    if _is_root_on_debian() and not (shutil.which("chromium") and shutil.which("nginx")):
        _call("apt-get", "update", "-qq")
        packages = "chromium", "nginx-light", "openssl"
        _call("apt-get", "install", "-y", "-qq", *packages, DEBIAN_FRONTEND="noninteractive")
    if not (shutil.which("chromium") or shutil.which("google-chrome")):
        _call(str(BIN / "playwright"), "install", "chromium")
    _call(str(BIN / "ruff"), "check", ".")
    _call(str(BIN / "ruff"), "format", "--check", ".")
    _call(str(BIN / "mypy"))
    _call(str(BIN / "lint-imports"), "--no-cache")
    _call(
        str(BIN / "pytest"),
        "-q",
        "-n",
        "2",
        "-m",
        "not tensorflow_only",
        "tests/training",
        KERAS_BACKEND="jax",
    )
    _call(str(BIN / "pytest"), "-q", "-n", "2", "--dist", "loadfile", "--durations", "10")


def _last_install() -> dict:
    try:
        return json.loads(STAMP.read_bytes())
    except (OSError, ValueError):
        return {}


def _find_python() -> list[str]:
    chosen = os.environ.get("PYTHON")
    usual = [[f"python{VERSION}"], ["py", f"-{VERSION}"], ["python3"], ["python"], [sys.executable]]
    unsupported = ""
    for name, *flags in [[chosen]] if chosen else usual:
        command = [str(Path(shutil.which(name) or name).absolute()), *flags]
        version, build = _describe(command)
        if version == VERSION and build in TENSORFLOW_BUILDS:
            return command
        if build and build not in TENSORFLOW_BUILDS:
            unsupported = build
    if unsupported:
        sys.exit(
            f"TensorFlow, which Overfit Lab trains with, has no build for this Python's {unsupported}. "
            f"It needs Python {VERSION} for Linux, for a Mac with Apple silicon, or for Windows on x64."
        )
    if chosen:
        sys.exit(f"Overfit Lab needs Python {VERSION}, and PYTHON names {chosen}, which is not that.")
    sys.exit(f"Overfit Lab needs Python {VERSION}. Install it, or set PYTHON to its path.")


def _describe(python: list[str]) -> tuple[str, str]:
    """Its version and what it was built for, such as 3.14 and win-amd64. Both empty if it does not run."""
    try:
        printed = subprocess.check_output(
            [*python, "-I", "-c", _DESCRIBE], cwd=ROOT, stderr=subprocess.DEVNULL
        )
        version, build = printed.decode().split()
    except (OSError, ValueError, subprocess.CalledProcessError):
        return "", ""
    return version, build


def _is_root_on_debian() -> bool:
    if sys.platform != "linux":
        return False
    release = Path("/etc/os-release")
    return os.geteuid() == 0 and release.exists() and b"ID=debian" in release.read_bytes().splitlines()


def _call(*command: str, **environment: str) -> None:
    subprocess.run(command, cwd=ROOT, env={**os.environ, **environment}, check=True)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except subprocess.CalledProcessError as error:  # it has printed its own reason
        sys.exit(error.returncode)
    except KeyboardInterrupt:
        sys.exit(130)
