"""`harness update` loses nothing that a person wrote."""

import signal
import subprocess
import sys

import pytest
from projects import PRODUCT, RUN, SUM, checked, edit, write
from transcripts import passes

OPT = "; RUN: opt -S < %s | FileCheck %s\n"
BY_HAND = checked("v_add_f32")
MLIR = "func.func @{0}(%x: i32) -> i32 {{\n  return %x : i32\n}}\n"
MLIR_CHECKS = "// CHECK-LABEL: func @{0}\n// CHECK-NEXT:    return\n"


@pytest.mark.parametrize("run", [RUN, OPT])
@pytest.mark.parametrize(
    "directive",
    [
        "; CHECK-NOT: fma\n",
        "; CHECK-NOT:     fma\n",
        "; CHECK-DAG: {{.}}\n",
        "; CHECK: {{.}}\n",
        "; CHECK:       {{.}}\n",
    ],
)
def test_a_directive_among_generated_ones_keeps_its_place(harness, run, directive):
    test = write("t.ll", run + SUM)
    harness("update", test)
    before = "; CHECK-LABEL" if "DAG" in directive else "  %r ="
    edit(test, before, directive + before)
    edit(test, "fadd float %a", "fmul float %a")
    assert "hand-written, and kept" in harness("update", test).stderr
    assert directive + before in test.read_text() and "add" not in test.read_text()
    assert passes(test) and harness("update", "--check", test).returncode == 0
    harness("update", "--force", test)
    assert directive not in test.read_text()


def test_a_directive_after_code_stays(harness):
    test = write("t.ll", RUN + SUM)
    harness("update", test)
    edit(test, "ret float %r", "ret float %r ; CHECK-NOT: fma")
    edit(test, "fadd", "fmul")
    assert harness("update", test).returncode == 0 and "%r ; CHECK-NOT: fma" in test.read_text()


def test_one_that_no_longer_holds_stops_the_update(harness):
    test = write("t.ll", RUN + SUM)
    harness("update", test)
    edit(test, "  %r = fadd", "; CHECK-NEXT: v_add\n  %r = fmul")
    old, result = test.read_text(), harness("update", test)
    assert (result.returncode, test.read_text()) == (1, old) and "hand-written" in result.stderr


def test_a_hand_written_function_in_a_generated_file(harness):
    test = write("t.ll", RUN + PRODUCT)
    harness("update", test)
    write(test, test.read_text().replace("fmul", "fsub") + BY_HAND)
    assert "the block of @sum is hand-written" in harness("update", test).stderr
    assert test.read_text().endswith(BY_HAND) and "v_sub_f32" in test.read_text()


@pytest.mark.parametrize("form", [MLIR_CHECKS + MLIR, MLIR + MLIR_CHECKS])
def test_generated_functions_in_a_hand_written_file(harness, mlir_opt, form):
    first, second = (form.format(name) for name in ("first", "second"))
    run = f"// RUN: {mlir_opt} %s | FileCheck %s\n"
    test = write("t.mlir", run + first + second + MLIR.format("added"))
    assert "hand-written" in harness("update", "--function=first", test).stderr
    assert harness("update", "--function=added", test).returncode == 0
    assert harness("update", "--function=first", "--force", test).returncode == 0
    assert "--function added --function first" in test.read_text()
    assert test.read_text().count("LABEL") == 3 and passes(test)
    edit(test, "@added(%x: i32)", "@added(%x: i32, %y: i8)")
    assert harness("update", test).stderr == "1 updated\n"
    assert second in test.read_text() and passes(test)
    harness("update", "--force", test)
    assert second not in test.read_text() and "--function" not in test.read_text()


def test_one_function_may_not_break_a_test_that_passes(harness):
    test = write("t.ll", f"{RUN}{SUM}; CHECK: v_add\n")
    result = harness("update", "--force", "--function=sum", test)
    assert "would not pass" in result.stderr and passes(test)


def test_published_checks_all_count_as_generated(harness, cases, llvm):
    files = sorted((cases / "update").glob("*.ll"))
    result = harness("update", "--check", f"--opt-binary={llvm}/opt", *files)
    assert len(files) == 5 and "hand-written" not in result.stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_update_that_is_interrupted_while_it_settles(tmp_path, stop):
    script = '#!/bin/sh\ngrep -n ^word "$1"\n'
    script += f'! grep -q NOTE "$1" || {{ echo >{tmp_path}/pipe; sleep 60; }}\n'
    write(tmp_path / "tool", script)
    test = write(tmp_path / "t.txt", old := "# RUN: %S/tool %s | FileCheck %s\nword\n")
    subprocess.run(["mkfifo", tmp_path / "pipe"], check=True)
    with subprocess.Popen(
        [sys.executable, "-m", "harness", "update", test],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        (tmp_path / "pipe").read_text()
        process.send_signal(stop)
    assert test.read_text() == old


def test_a_read_only_file_is_refused(harness):
    test = write("t.ll", RUN + SUM)
    test.chmod(0o444)
    result = harness("update", test)
    assert result.returncode == 1 and "t.ll: error: the file is read-only" in result.stderr
    assert test.read_text() == RUN + SUM


@pytest.mark.parametrize(
    "added",
    [
        "; CHECK: {{$}}\n",
        PRODUCT.replace("{\n", "{\n; CHECK-LABEL: @product(\n; CHECK-NEXT:  %r = fmul {{.*}}\n"),
    ],
)
def test_what_is_added_at_the_end_of_generated_ir(harness, llvm, added):
    source = SUM.replace("%b\n", "%b, !fpmath !0\n") + "!0 = !{float 2.5}\n!1 = !{}\n"
    source += "declare !note !1 void @other()\n"
    test = write("t.ll", OPT.replace("opt", "opt-22") + source)
    harness("update", test)
    write(test, test.read_text() + added)
    harness("update", test)
    assert added in test.read_text()


def test_a_same_after_a_generated_instruction(harness):
    test = write("t.ll", OPT + SUM)
    harness("update", test)
    edit(test, "  %r =", "; CHECK-SAME: {{$}}\n  %r =")
    assert harness("update", test).returncode == 0 and "SAME: {{$}}" in test.read_text()


def test_a_hand_written_case_of_a_split_input(harness, mlir_opt):
    run = f"// RUN: {mlir_opt} %s -split-input-file | FileCheck %s\n"
    test = write("t.mlir", run + MLIR.format("first"))
    harness("update", test)
    added = "\n// -----\n\n// CHECK-LABEL: func @second\n// CHECK-NOT: muli\n// CHECK: return\n"
    write(test, test.read_text() + added + MLIR.format("second"))
    assert harness("update", "--check", test).returncode == 0
