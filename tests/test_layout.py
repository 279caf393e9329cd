"""Imports go one way, and each part loads only what it may."""

import ast
import re
import subprocess
import sys

import pytest

from tests.server import ROOT

FORBIDDEN = {
    "models": {"streamlit", "components", "pages", "overfitlab"},
    "components": {"pages", "overfitlab", "keras", "tensorflow", "jax"},
    "pages": {"overfitlab", "keras", "tensorflow", "jax"},
    "overfitlab": {"components", "pages"},
}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


def modules_loaded_by(script):
    script += "\nimport sys; print(*{name.split('.')[0] for name in sys.modules})"
    return set(subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split())


@pytest.mark.parametrize("package", FORBIDDEN)
def test_imports_go_one_way(package):
    found = {(path.name, name) for path in (ROOT / package).rglob("*.py") for name in imports_of(path)}
    assert found
    assert not {each for each in found if each[1].split(".")[0] in FORBIDDEN[package]}


def test_one_module_uses_streamlits_internals_and_no_page_touches_the_scheduler():
    paths = [ROOT / "app.py", *(ROOT / "pages").glob("*.py"), *(ROOT / "components").rglob("*.py")]
    private = r"from streamlit[ .](?!delta_generator|typing|errors)|import streamlit\.|\bst\.(runtime|_)"
    assert [path.name for path in paths if re.search(private, path.read_text("utf-8"))] == ["internals.py"]
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            assert not (isinstance(node, ast.Attribute) and node.attr in ("jobs", "watches", "pool")), path


def test_the_web_process_never_loads_keras():
    paths = [*(ROOT / "pages").glob("*.py"), *(ROOT / "components").rglob("*.py")]
    names = {name for path in paths for name in imports_of(path)} | {"app", "models.scheduling.cluster"}
    assert not modules_loaded_by("import " + ", ".join(sorted(names))) & {"keras", "tensorflow", "jax"}


def test_the_device_benchmark_needs_only_the_trainers_dependencies():
    loaded = modules_loaded_by("import benchmarks.trainer as b; b.planned(b.REMEDIES)")
    assert not loaded & {
        "PIL",
        "streamlit",
        "altair",
        "pandas",
        "distributed",
        "platformdirs",
        "filelock",
        "tqdm",
    }
