"""`./run` in a temporary checkout, with made-up interpreters that install nothing."""

import runpy
import shutil
import subprocess
import sys
import tomllib

import pytest

from tests.server import ROOT

VERSION = (ROOT / ".python-version").read_text().strip()
PINNED = "pip install --constraint constraints.txt --editable"

# It logs what `-m` is asked to do, and leaves the launcher itself to a real Python.
INTERPRETER = """#!/bin/sh
case "$*" in
    "-I -c "*) echo "{description}" ;;
    "-m venv --clear "*)
        echo "venv {description}" >>"$LOG"
        /bin/rm -rf "$4" && /bin/mkdir -p "$4/bin"
        for name in python pip; do /bin/cp "$0" "$4/bin/$name"; done
        for name in ruff mypy lint-imports pytest; do /bin/cp "${{0%/*}}/tool" "$4/bin/$name"; done ;;
    "-m pip "*) shift; echo "$*" >>"$LOG"; exit ${{PIP_STATUS:-0}} ;;
    "-P -m overfitlab"*) shift 3; printf '%s\\n' "$PWD" "$PYTHONPATH" "$@"; exit 7 ;;
    *) exec "{real}" "$@" ;;
esac
"""
TOOL = '#!/bin/sh\necho "${0##*/}" >>"$LOG"; [ "${0##*/}" != "$FAILING" ]\n'


class Machine:
    def __init__(self, folder):
        self.root, self.path, self.log = folder / "my clone", folder / "bin", folder / "log"
        (self.root / "scripts").mkdir(parents=True)
        self.path.mkdir()
        lists = ".python-version", "requirements.txt", "constraints.txt", "pyproject.toml"
        for name in ("run", "scripts/launch.py", *lists):
            shutil.copy(ROOT / name, self.root / name)
        for name in ("bash", "dirname"):
            (self.path / name).symlink_to(shutil.which(name))
        for name in ("tool", "chromium", "nginx"):
            self._program(name, TOOL)

    def _program(self, name, text):
        (self.path / name).write_text(text)
        (self.path / name).chmod(0o755)
        return str(self.path / name)

    def add_python(self, name, version=VERSION, build="darwin-arm64"):
        return self._program(name, INTERPRETER.format(description=f"{version} {build}", real=sys.executable))

    def run(self, *words, **environment):
        """Gives what was installed and checked. `ended` has the status and the output."""
        self.log.write_text("")
        environment |= {"PATH": str(self.path), "LOG": str(self.log)}
        self.ended = subprocess.run(
            [self.root / "run", *words], cwd=self.path, env=environment, capture_output=True, text=True
        )
        return self.log.read_text().splitlines()


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_it_picks_the_right_python_installs_once_and_hands_over_the_arguments(machine):
    machine.add_python("python3", "3.99")
    machine.add_python(f"python{VERSION}")
    assert machine.run() == [f"venv {VERSION} darwin-arm64", f"{PINNED} ."]
    assert machine.run("dataset", "my pets", "*") == []
    printed = [str(machine.path), str(machine.root), "dataset", "my pets", "*"]
    assert (machine.ended.returncode, machine.ended.stdout.splitlines()) == (7, printed)


def test_a_failed_install_starts_nothing_and_is_tried_again(machine):
    machine.add_python("python3")
    machine.run(PIP_STATUS="3")
    assert (machine.ended.returncode, machine.ended.stdout) == (3, "")
    assert machine.run() == [f"{PINNED} ."]


def test_a_venv_of_another_python_is_rebuilt_with_the_chosen_one(machine):
    machine.add_python("python3")
    machine.run()
    shutil.copy(machine.add_python("newer", "3.99"), machine.root / ".venv/bin/python")
    machine.add_python("my python", build="linux-aarch64")
    assert machine.run(PYTHON="./my python") == [f"venv {VERSION} linux-aarch64", f"{PINNED} ."]


def test_extras_are_editable_pinned_and_kept_after_a_pull(machine):
    machine.add_python("python3")
    assert machine.run("install", "jax")[1:] == [f"{PINNED} .[jax]"]
    assert machine.run() == []
    (machine.root / "constraints.txt").write_text("jax==99")
    assert machine.run() == [f"{PINNED} .[jax]"]
    assert machine.run("install", "jacks") == []
    assert "Choose from" in machine.ended.stderr


def test_test_runs_every_check_and_stops_at_the_first_failure(machine):
    machine.add_python("python3")
    checks = ["ruff", "ruff", "mypy", "lint-imports", "pytest", "pytest"]
    assert (machine.run("test")[1:], machine.ended.returncode) == ([f"{PINNED} .[test]", *checks], 0)
    assert (machine.run("test", FAILING="mypy"), machine.ended.returncode) == (checks[:3], 1)


@pytest.mark.parametrize(
    ("version", "build", "words"),
    [
        ("3.99", "darwin-arm64", f"needs Python {VERSION}"),
        (VERSION, "darwin-x86_64", "Apple silicon"),
        (VERSION, "win-arm64", "Windows on x64"),
    ],
)
def test_a_python_without_tensorflow_is_refused_before_anything_is_made(machine, version, build, words):
    assert machine.run(PYTHON=machine.add_python("python3", version, build)) == []
    assert (machine.ended.returncode, words in machine.ended.stderr) == (1, True)
    assert not (machine.root / ".venv").exists()


def test_no_python_at_all_is_named(machine):
    machine.run()
    assert (machine.ended.returncode, f"needs Python {VERSION}" in machine.ended.stderr) == (1, True)


def test_the_launcher_knows_this_python_and_every_extra():
    launcher = runpy.run_path(ROOT / "scripts/launch.py")
    version, build = launcher["_describe"]([sys.executable])
    assert version == VERSION and build in launcher["TENSORFLOW_BUILDS"]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert set(launcher["EXTRAS"]) == project["optional-dependencies"].keys()
