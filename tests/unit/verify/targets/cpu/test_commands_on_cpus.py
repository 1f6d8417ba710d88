"""A compiler that turns `sarl` into `shrl`, under each command; and the programs that we need."""

import shutil
import sys
from pathlib import Path

import pytest

TEST = """\
; RUN: llc -mtriple=x86_64-linux-gnu < %s | FileCheck %s
define i32 @half(i32 %x, i32 %y) {
  %sum = add i32 %x, %y
  %r = ashr i32 %sum, 1
  ret i32 %r
}
"""
CONFIG = """\
import lit.formats
config.name, config.suffixes, config.test_format = "cpu", [".ll"], lit.formats.ShTest()
config.substitutions += [(r"\\bllc\\b", {llc!r}), ("FileCheck", {filecheck!r})]
"""


def script(path, text):
    Path(path).write_text(f"#!/bin/sh\n{text}\n")
    Path(path).chmod(0o755)
    return str(Path(path).resolve())


@pytest.fixture
def suite(harness, qemu):
    Path("tests").mkdir()
    Path("tests/t.ll").write_text(TEST)
    filecheck = str(Path(sys.executable).with_name("harness-filecheck"))
    llc = script("llc", 'exec llc-22 "$@"')
    Path("tests/lit.cfg.py").write_text(CONFIG.format(llc=llc, filecheck=filecheck))
    assert harness("update", "tests").returncode == 0


@pytest.fixture
def broken(suite):
    script("llc", 'llc-22 "$@" | sed s/sarl/shrl/')


def test_the_gate_is_green_for_right_code(harness, suite):
    result = harness("gate", "--strict", "tests")
    assert (result.returncode, "1 agree, 0 differ" in result.stdout) == (0, True)


def test_update_refuses_the_miscompile(harness, broken):
    result = harness("update", "tests")
    assert result.returncode
    assert "the result is in rax" in result.stdout + result.stderr
    assert "shrl" not in Path("tests/t.ll").read_text()


def test_the_gate_is_red_if_it_is_recorded(harness, broken):
    assert harness("update", "--no-verify", "tests").returncode == 0
    result = harness("gate", "tests")
    assert (result.returncode, "@half is miscompiled" in result.stdout) == (1, True)


def test_review_does_not_accept_it(harness, broken):
    assert "differs" in harness("review", "tests").stdout


@pytest.mark.parametrize("command", [["reduce", "tests/t.ll"], ["fuzz", "--count=8", "tests"]])
def test_it_is_found_and_reduced(harness, broken, command):
    harness(*command, "-j1", "--out=found")
    reduced = next(Path("found").glob("miscompile-*.ll")).read_text()
    assert " ashr " in reduced
    assert " add " not in reduced


def test_text_that_does_not_assemble_differs(harness, suite):
    script("llc", 'llc-22 "$@" | sed s/sarl/sarx/')
    assert (
        "differs: @half (RUN line 2): the output does not assemble"
        in harness("verify", "tests").stdout
    )


def test_a_missing_program_is_named(harness, suite):
    Path("harness.toml").write_text('tools = { qemu-x86_64 = "./gone" }')
    assert (
        "not checked: cannot run the code without qemu-x86_64" in harness("verify", "tests").stdout
    )


def test_the_settings_name_a_program_and_the_cache_knows_it(harness, suite):
    Path("harness.toml").write_text('tools = { qemu-x86_64 = "./qemu" }')
    script("qemu", f'exec {shutil.which("qemu-x86_64")} "$@"')
    assert "1 agree" in harness("verify", "tests").stdout
    script("qemu", "echo no such processor >&2")
    assert "cannot start qemu: no such processor" in harness("verify", "tests").stdout


def test_an_unknown_tool_in_the_settings_is_an_error(harness, suite):
    Path("harness.toml").write_text('tools = { qemu = "qemu" }')
    assert "unknown tool 'qemu'" in harness("verify", "tests").stderr
