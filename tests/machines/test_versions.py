"""Every list of what to install gives versions that work together."""

import re
import shlex

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from models.config.experiment import Experiment
from models.export.script import script, usage_code
from models.plan import plan
from tests.server import ROOT


def specifiers(lines):
    found = [Requirement(text) for line in lines if (text := line.partition("#")[0].strip())]
    return {canonicalize_name(each.name): each.specifier for each in found}


RANGES = specifiers((ROOT / "requirements.txt").read_text().splitlines())
PINS = {
    name: Version(pin.version)
    for name, [pin] in specifiers((ROOT / "constraints.txt").read_text().splitlines()).items()
}


def installed_by(text):
    return specifiers(shlex.split(re.search(r"pip install (keras.*)", text)[1]))


def test_every_requirement_is_pinned_within_its_range():
    assert not [name for name, allowed in RANGES.items() if PINS[name] not in allowed]


def test_only_the_tested_minor_version_of_streamlit_is_allowed():
    major, minor, _ = PINS["streamlit"].release
    assert not list(RANGES["streamlit"].filter([f"{major}.{minor - 1}.99", f"{major}.{minor + 1}.0"]))


@pytest.mark.parametrize(
    "write", [script, usage_code, lambda _: (ROOT / "docs/export.md").read_text("utf-8")]
)
def test_install_lines_for_exported_code_hold_numpy_back_as_the_app_does(write):
    [ceiling] = installed_by(write(plan(Experiment())))["numpy"]
    assert ceiling.operator == "<" and ceiling in set(RANGES["numpy"])


def test_the_code_that_opens_a_picture_installs_pillow():
    assert "pillow" in installed_by(usage_code(plan(Experiment())))
