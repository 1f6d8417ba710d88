"""A tool that subtracts where it should add, under each of its names and each command."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

FUNCTION = """\
func.func @sum(%x: i32, %y: i32) -> i32 {
  %r = arith.addi %x, %y : i32
  return %r : i32
}
"""
CONFIG = """\
from harness.litconfig import configure
config.name = "mlir"
configure(config, lit_config, tools={tools!r})
config.suffixes = [".mlir"]
"""


def suite(name, option="--canonicalize", is_wrong=True, real="mlir-opt-22", comment=""):
    edit = "sed s/arith.addi/arith.subi/" if is_wrong else "cat"
    script = f'case " $* " in *canonicalize*) {real} "$@" | {edit};; *) exec {real} "$@";; esac'
    Path(name).write_text(f"#!/bin/sh\n{script}\n")
    Path(name).chmod(0o755)
    Path("lit.cfg.py").write_text(CONFIG.format(tools={name: str(Path(name).resolve())}))
    Path("t.mlir").write_text(f"// RUN: {name} {option} %s | FileCheck %s\n{comment}{FUNCTION}")


@pytest.mark.parametrize(
    ("name", "option"),
    [
        ("mlir-opt", "--canonicalize"),
        ("mlir-opt-22", "--pass-pipeline='builtin.module(func.func(canonicalize))'"),
        ("own-opt", "--canonicalize --mlir-print-op-generic"),
    ],
)
@pytest.mark.parametrize("is_wrong", [False, True])
def test_each_name_of_the_tool(harness, mlir_opt, name, option, is_wrong):
    suite(name, option, is_wrong, real=mlir_opt)
    Path("harness.toml").write_text('verify-as = { own-opt = "mlir-opt" }')
    assert harness("verify", "t.mlir").returncode == is_wrong


def test_a_pass_that_the_suite_adds_does_not_reach_the_source(harness, mlir_opt):
    suite("mlir-opt", option="")
    tool = f"{Path('mlir-opt').resolve()} --canonicalize"
    Path("lit.cfg.py").write_text(CONFIG.format(tools={"mlir-opt": tool}))
    assert harness("verify", "t.mlir").returncode == 1


@pytest.mark.parametrize(
    ("edit", "neighbour", "verdict"),
    [
        ("s/arith.addi/arith.subi/", "", "differs"),
        ("s/5 : i32/6 : i32/", "", "differs"),
        # Only the tool under test reads this, as it would an operation of its own dialect.
        ("s/arith.addi/arith.subi/", "own.operation", "loses its arith.addi"),
    ],
)
def test_a_tool_that_is_wrong_even_without_a_pass(harness, mlir_opt, edit, neighbour, verdict):
    suite("mlir-opt")
    Path("mlir-opt").write_text(
        f"#!/bin/sh\nsed /^own.operation/d | {mlir_opt} \"$@\" | sed '{edit}'\n"
    )
    function = FUNCTION.replace(", %y: i32) -> i32 {", ") -> i32 {\n  %y = arith.constant 5 : i32")
    Path("t.mlir").write_text(f"// RUN: mlir-opt -cse < %s -o -\n{function}{neighbour}\n")
    result = harness("verify", "t.mlir")
    assert result.returncode == (1 if verdict == "differs" else 2)
    assert verdict in result.stdout


def test_xdsl(harness, package_index):
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--target=own", "xdsl"], check=True
    )
    real = f"env PYTHONPATH={Path('own').resolve()} {sys.executable} -m xdsl.tools.xdsl_opt"
    for is_wrong in (False, True):
        suite("xdsl-opt", "-p canonicalize", is_wrong, real)
        result = harness("verify", "t.mlir")
        assert (result.returncode, "%x " in result.stdout) == (is_wrong, is_wrong)
    shutil.rmtree("own")


def test_update_refuses_it_and_the_gate_is_red_without_a_waiver(harness, mlir_opt):
    suite("mlir-opt")
    assert harness("update", "t.mlir").returncode == 1
    assert "differs" in harness("review", "t.mlir").stdout
    assert harness("update", "--no-verify", "t.mlir").returncode == 0
    assert "@sum is miscompiled" in harness("gate", "t.mlir").stdout
    suite("mlir-opt", comment="// verify-waive: it subtracts\n")
    assert harness("update", "t.mlir").returncode == 0
    assert harness("gate", "--strict", "t.mlir").returncode == 0


@pytest.mark.parametrize("command", ["fuzz", "reduce"])
def test_what_varies_functions_refuses_mlir(harness, mlir_opt, command):
    suite("mlir-opt")
    result = harness(command, "t.mlir")
    assert (result.returncode, "cannot vary MLIR" in result.stderr) == (2, True)
