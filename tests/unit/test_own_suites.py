"""Other people's suites: `harness init`, a compiler of their own, and the pytest plugin."""

import subprocess
import sys
from pathlib import Path

import pytest
from test_audit import RUN, F


@pytest.fixture(autouse=True)
def suite(harness):
    assert harness("init", "tests").returncode == 0


def run_pytest(*words):
    command = [sys.executable, "-m", "pytest", "-q", "tests", *words]
    return subprocess.run(command, capture_output=True, text=True).stdout.splitlines()[-1]


def test_the_first_test_passes(lit):
    assert "Passed: 1" in lit("tests", cwd=".").stdout


def test_init_overwrites_nothing(harness):
    Path("tests/first.ll").unlink()
    Path("tests/lit.cfg.py").write_text("mine")
    assert harness("init", "tests").returncode == 1
    assert [path.read_text() for path in Path("tests").iterdir()] == ["mine"]


def test_every_command_uses_the_projects_compiler(harness, lit):
    own = f"{sys.executable} -m harness llc --disable-rule=fneg_into_fmul"
    config = Path("tests/lit.cfg.py")
    mapping = f"\nconfigure(config, lit_config, tools={{'llc': {own!r}, 'mycc': 'echo made'}})"
    config.write_text(config.read_text().replace("\nconfigure(config, lit_config)", mapping))
    Path("tests/own.ll").write_text("; RUN: mycc | FileCheck %s\n; CHECK: made\n")
    assert "Failed: 1" in lit("tests", cwd=".").stdout
    assert harness("update", "tests").returncode == 0
    assert "v_xor_b32" in Path("tests/first.ll").read_text()
    assert harness("gate").returncode == 0
    assert harness("diff", "--disable-rule=fneg_*", "--expect-same").returncode == 2


def test_pytest_collects_lit_tests_only_when_asked():
    Path("tests/skipped.ll").write_text(f"{RUN}; REQUIRES: llvm-backend\n{F}")
    Path("tests/wrong.ll").write_text(RUN + F.replace("v_xor", "v_and"))
    Path("tests/known.ll").write_text(f"{RUN}; XFAIL: *\n{F.replace('v_xor', 'v_and')}")
    Path("tests/Inputs").mkdir()
    Path("tests/Inputs/data.ll").write_text(F)
    assert run_pytest().startswith("no tests ran")
    Path("pytest.ini").write_text("[pytest]\nharness_lit = true\n")
    assert run_pytest().startswith("1 failed, 1 passed, 1 skipped, 1 xfailed")
    assert run_pytest("-k", "first").startswith("1 passed, 3 deselected")
    assert run_pytest("-k", "first", "-o", "harness_lit_params=disable-rule=*").startswith(
        "1 failed"
    )
