"""`harness diff`: what a rule changes, and whether a revision changes anything."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def suite(harness):
    harness("init", "tests")


def git(*words):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    return subprocess.run(["git", *identity, *words], check=True, capture_output=True).stdout


def test_what_a_rule_changes(harness):
    result = harness("diff", "--disable-rule=fneg_into_fmul")
    lines = result.stdout.splitlines()
    assert lines[0] == "1 better, 0 worse, 0 the same size, in 1 of 1 test"
    assert "tests/first.ll:4: @negated_product (RUN line 2): 4 -> 3 instructions [agrees]" in lines
    assert "+  v_mul_f32_e64 v0, v0, -v1" in lines
    assert result.returncode == 0
    assert harness("diff", "--disable-rule=fneg_into_fmul", "--expect-same").returncode == 1
    assert harness("diff", "--disable-rule=d16_load", "--expect-same").returncode == 0


def test_two_binaries(harness):
    ours = shlex.join([sys.executable, "-m", "harness", "llc"])
    same = harness("diff", "--base-llc-binary", ours, "--llc-binary", ours, "--expect-same")
    assert (same.returncode, same.stdout) == (0, "0 changed, 1 the same; 3 -> 3 instructions\n")
    broken = harness("diff", "--base-llc-binary=false", "--expect-same")
    assert (broken.returncode, "fails only before the change" in broken.stdout) == (1, True)
    assert harness("diff", "--base-llc-binary=false", "--llc-binary=false").returncode == 2


def compared(harness, before, after):
    """Two compilers that print these."""
    Path("before").write_text(before)
    Path("after").write_text(after)
    binaries = ["--base-llc-binary=sh -c 'cat $0' before", "--llc-binary=sh -c 'cat $0' after"]
    return harness("diff", "--expect-same", *binaries)


def test_what_generated_checks_of_x86_leave_open_is_compared(harness):
    code = "\t.type f,@function\nf:\n\tmovl 4(%esp), %eax\n\tretl\n"
    result = compared(harness, code, code.replace("4(", "8("))
    assert result.returncode == 1
    assert "-  movl 4(%esp), %eax\n+  movl 8(%esp), %eax\n" in result.stdout


def test_a_semicolon_in_a_string_starts_no_comment(harness):
    module = '@s = constant [3 x i8] c"a;b" ; one\ndefine void @f() {\n  ret void\n}\n'
    assert compared(harness, module, module.replace("one", "two")).returncode == 0
    result = compared(harness, module, module.replace(";b", ";c"))
    assert (result.returncode, '+@s = constant [3 x i8] c"a;c"\n' in result.stdout) == (1, True)


def test_output_without_functions_may_be_the_same(harness):
    assert compared(harness, *["@g = global i32 0\n"] * 2).returncode == 0


def test_code_that_we_cannot_see_is_not_taken_for_the_same(harness):
    Path("tests/t.ll").write_text("; RUN: llc %s %s -o %t\n")
    result = harness("diff", "--expect-same", "--base-llc-binary=true", "--llc-binary=true")
    assert result.returncode == 2 and "t.ll:1: error: cannot get llc to print" in result.stderr


def test_against_a_revision(harness, root):
    shutil.copytree(root / "harness", "harness", ignore=shutil.ignore_patterns("__pycache__"))
    Path(".gitignore").write_text("__pycache__\n")
    for words in (["init"], ["add", "."], ["commit", "-m", "Base"]):
        git(*words)
    assert harness("diff", "--base=HEAD", "--expect-same").returncode == 0
    rules = Path("harness/backend/amdgpu/graph/combines/fneg.py")
    rules.write_text(rules.read_text().replace('@combine.on("fneg")\n', ""))
    before = git("status", "--porcelain")
    result = harness("diff", "--base=HEAD", "--expect-same")
    assert (result.returncode, "3 -> 4 instructions" in result.stdout) == (1, True)
    assert git("status", "--porcelain") == before
    assert harness("diff", "--base=no-such-revision").returncode == 2


def test_it_needs_something_to_compare_with(harness):
    assert harness("diff").returncode == 2


@pytest.mark.parametrize("name", ["mlir-opt", "mlir-opt-22"])
def test_an_earlier_mlir_opt(harness, mlir_opt, name):
    function = "func.func @f(%a: i32) {\n  %b = arith.addi %a, %a : i32\n  return\n}\n"
    Path("m.mlir").write_text(f"// RUN: mlir-opt-22 %s | FileCheck %s\n{function}")
    for passes, status, totals in (("", 0, "0 changed, 2"), (" --cse", 1, "1 changed, 1")):
        result = harness(
            "diff", f"--base-tool={name}={mlir_opt}{passes}", "--expect-same", "m.mlir"
        )
        assert (result.returncode, result.stdout.splitlines()[-1][:12]) == (status, totals)
