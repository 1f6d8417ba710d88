"""Other people's suites: `harness init`, a compiler of their own, and the pytest plugin."""

import subprocess
import sys
from pathlib import Path

import pytest
from faulty_tests import RUN, F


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


@pytest.mark.parametrize(
    ("tool", "suffix"),
    [("cat", ".x"), ("tr 1 2", ".calc"), ("./bin/tool", ".c"), (sys.executable, ".py")],
)
def test_init_starts_a_green_suite_for_any_tool(harness, monkeypatch, tool, suffix):
    Path("bin").mkdir()
    Path("bin/tool").write_text('#!/bin/sh\ngrep -c ^int "$1"\n')
    Path("bin/tool").chmod(0o755)
    assert harness("init", "new", f"--tool=mine={tool}", f"--suffix={suffix}").returncode == 0
    assert "CHECK" in Path(f"new/first{suffix}").read_text()
    assert str(Path.cwd()) not in Path("new/lit.cfg.py").read_text()
    monkeypatch.chdir("bin")
    assert harness("gate", "--strict", "../new").returncode == 0


def test_init_says_when_the_tool_takes_no_first_test(harness):
    result = harness("init", "new", "--tool=mine=false")
    assert result.returncode == 1 and "Then run: harness update new/first.test" in result.stderr
    assert harness("init", "other", "--tool=mine=no-such-program").returncode == 1
    assert not Path("other").exists()


def configure(tools):
    text = (
        f"from harness.litconfig import configure\nconfigure(config, lit_config, tools={tools})\n"
    )
    Path("tests/lit.cfg.py").write_text(text)


def test_backslashes_in_a_path_are_kept(harness):
    Path("C:\\bin").mkdir()
    Path("C:\\bin/show").write_text('#!/bin/sh\nprintf "<%s>" "$@"\n')
    Path("C:\\bin/show").chmod(0o755)
    configure({"show": r'C:\bin/show D:\new "\\host\a b" c\ d'})
    Path("tests/a.ll").write_text(
        "; RUN: show | FileCheck %s\n" + r"; CHECK: <D:\new><\\host\a b><c d>"
    )
    assert harness("gate").returncode == 0


def test_the_audit_needs_no_program_to_be_built(harness):
    configure({"mine": "../build/mine"})
    assert (harness("audit").returncode, harness("gate").returncode) == (0, 2)


def test_a_compiler_under_another_name_is_verified(harness):
    Path("tests/cc").write_text(f'#!/bin/sh\nexec {sys.executable} -m harness llc "$@"\n')
    Path("tests/cc").chmod(0o755)
    configure({"my-cc": "./cc"})
    Path("tests/first.ll").write_text(RUN.replace("llc", "my-cc") + F)
    assert "0 agree, 0 differ, 1 not checked" in harness("gate").stdout
    Path("harness.toml").write_text('verify-as = { my-cc = "llc" }')
    assert "1 agree, 0 differ, 0 not checked" in harness("gate").stdout


def test_a_folder_from_llvm_asks_for_its_target(harness, llvm):
    for target in ("AMDGPU", "X86", "CSKY"):
        Path("tests", target).mkdir()
        Path("tests", target, "lit.local.cfg").write_text(
            f"config.unsupported = {target!r} not in config.root.targets\n"
        )
        Path("tests", target, "a.ll").write_text(
            f"; RUN: true\n; REQUIRES: {target.lower()}-registered-target\n"
        )
    Path("tests/first.ll").unlink()
    assert "2 UNSUPPORTED, 1 PASS" in harness("gate").stdout
    for option in (f"-Dllvm={llvm}", f"--llc-binary={llvm}/llc"):
        assert "2 PASS, 1 UNSUPPORTED" in harness("gate", option).stdout
