"""`harness audit`: each way for a file to check nothing, and the look-alikes that are fine."""

import re
import subprocess
from pathlib import Path

import pytest

from harness.audit.runs import AMDGCN_PROCESSORS

RUN = "; RUN: llc -mtriple=amdgcn -mcpu=gfx900 < %s | FileCheck %s\n"
F = """
define float @f(float %a) {
; CHECK-LABEL: f:
; CHECK: v_xor_b32
  %r = fneg float %a
  ret float %r
}
"""
G = "\ndefine void @g() {\n  ret void\n}\n"
TWO_RUNS = RUN + RUN.replace("FileCheck", "FileCheck --check-prefix=OTHER")
THROUGH_A_FILE = "; RUN: llc %s -o %t\n; RUN: FileCheck %s < %t\n"
OTHER = "; OTHER-LABEL: f:\n; OTHER: v_xor_b32\n"

# Each has its finding on the line that is marked with two spaces at its end.
FAULTS = {
    "misspelt-directive": RUN + F + "; CHECK-NXT: s_setpc_b64  \n",
    "missing-colon": RUN + F + "; CHECK-NEXT s_setpc_b64  \n",
    "space-before-colon": RUN + F + "; CHECK-NEXT : s_setpc_b64  \n",
    "wrong-case": RUN + F + "; check-next: s_setpc_b64  \n",
    "perl-class": RUN + F + "; CHECK-NOT: v{{\\d+}}  \n",
    "unused-prefix": RUN + F + "; GFX9: s_setpc_b64  \n",
    "unused-prefix/default": TWO_RUNS.split("\n", 1)[1] + F.replace("f:", "f:  ") + OTHER,
    "label-only": RUN + F + "\n; CHECK-LABEL: g:" + G.replace("{", "{  "),
    "label-only/signature": RUN + F + "\n; CHECK-LABEL: g\n; CHECK-SAME: :" + G.replace("{", "{  "),
    "unchecked-function": RUN + F + G.replace("{", "{  "),
    "unchecked-function/one-processor": TWO_RUNS + F.replace("{\n", "{  \n"),
    "unchecked-function/vacuous": RUN + G.replace("{", "{  ") + "; CHECK: {{.*}}\n",
    "run-without-check": RUN + "; RUN: llc -mtriple=amdgcn < %s  \n" + F,
    "run-without-check/unread": RUN + "; RUN: llc -mtriple=amdgcn %s -o %t.s  \n" + F,
    "run-without-check/own-text": RUN.replace("\n", " --input-file %s  \n") + F,
    "unchecked-function/through-a-file": THROUGH_A_FILE + F + G.replace("{", "{  "),
    "misspelt-directive/transposed": TWO_RUNS
    + F.replace("{\n", "{\n" + OTHER)
    + "; OHTER: fmul a  \n",
    "misspelt-directive/dot": RUN + F + "; CHECK.NEXT: s_setpc_b64  \n",
    "ignored-status/echo": RUN.replace("\n", " || echo failed  \n") + F,
    "ignored-status": RUN.replace("\n", " || true  \n") + F,
    "lost-keyword": RUN + RUN.replace("RUN:", "RUN").replace("\n", "  \n") + F,
    "lost-keyword/spelling": RUN + RUN.replace("RUN", "RNU").replace("\n", "  \n") + F,
    "lost-keyword/requires": RUN + "; REQUIRE: asserts  \n" + F,
    "no-run-line": "; Nothing.  \n" + G,
    "unknown-feature": RUN + "; REQUIRES: amdgpu-registerd-target  \n" + F,
    "unknown-cpu": RUN.replace("gfx900", "gfx9000").replace("\n", "  \n") + F,
    "bad-waiver": RUN + F + "\n; audit-waive: label-only: nothing here needs it  \n",
}
FINE = {
    "plain": RUN + F,
    "two_prefixes": TWO_RUNS + F.replace("{\n", "{\n" + OTHER),
    "checks_before_the_function": RUN + F + "\n; CHECK-LABEL: {{^}}g:\n; CHECK-NOT: v_" + G,
    "crash_test": "; RUN: llc < %s -o /dev/null\n; RUN: opt -disable-output %s\n" + G,
    "through_a_file": THROUGH_A_FILE + F,
    "error_test": "; RUN: not llc -mcpu=gfx9000 < %s 2>&1 | FileCheck %s\n; CHECK: error\n" + G,
    "another_target": RUN.replace("amdgcn", "x86_64").replace("gfx900", "znver9") + F,
    "remarks": RUN + "; TODO: v_xor_b32\n; NOTE: x\n; Run this with care.\n; ABI: stable\n" + F,
    "helper": RUN + F.replace("  %r", "  call void @g()\n  %r", 1) + G,
    "feature_of_another_suite": RUN + "; REQUIRES: our-own-feature\n" + F,
    "implicit_checks": RUN.replace("\n", " --implicit-check-not=v_\n") + "; CHECK-LABEL: g:" + G,
    "prefix_from_a_substitution": RUN.replace("\n", " --check-prefix=%{p}\n") + OTHER,
    "waived": RUN + F + "\n; audit-waive: unchecked-function: it only must not crash" + G,
}


def findings(harness, text):
    Path("test.ll").write_text(text)
    result = harness("audit", "test.ll")
    found = re.findall(r"^test\.ll:(\d+): error: .*; .* \[(.*)\]$", result.stdout, re.MULTILINE)
    assert (result.returncode, len(found)) == (bool(found), result.stdout.count("\n"))
    return [(int(line), name) for line, name in found]


@pytest.mark.parametrize("case", FAULTS)
def test_fault_is_found_on_its_line(harness, case):
    lines = FAULTS[case].split("\n")
    (marked,) = (number for number, line in enumerate(lines, 1) if line.endswith("  "))
    assert findings(harness, FAULTS[case]) == [(marked, case.partition("/")[0])]


@pytest.mark.parametrize("case", FINE)
def test_look_alike_is_left_alone(harness, case):
    assert findings(harness, FINE[case]) == []


def test_a_short_prefix_with_two_letters_swapped(harness):
    text = (
        RUN.replace("\n", " --check-prefix=GCN\n") + F.replace("CHECK", "GCN") + "; GNC: fmul a\n"
    )
    assert [name for _, name in findings(harness, text)] == ["unused-prefix"]


def test_a_waiver_needs_a_reason(harness):
    text = FINE["waived"].replace(": it only must not crash", "")
    assert [name for _, name in findings(harness, text)] == ["bad-waiver", "unchecked-function"]


def test_our_suites_know_all_their_features(harness):
    harness("init", ".")
    assert findings(harness, FINE["feature_of_another_suite"]) == [(2, "unknown-feature")]
    with open("lit.cfg.py", "a") as config:
        config.write("if False:\n    config.available_features.add('our-own-feature')\n")
    assert findings(harness, FINE["feature_of_another_suite"]) == []


def test_a_mistyped_path_is_no_clean_result(harness):
    Path("test.ll").write_text(FINE["plain"])
    assert harness("audit", "test.ll", "tset.ll").returncode == 2


def test_processors_are_those_of_llvm(llvm):
    command = [llvm / "llc", "-mtriple=amdgcn", "-mcpu=help"]
    listing = subprocess.run(command, input="", capture_output=True, text=True).stderr
    assert set(re.findall(r"^  (\S+) +- Select the", listing, re.M)) == set(AMDGCN_PROCESSORS)


def test_functions_with_only_a_label_in_llvms_tests(harness, cases):
    assert harness("audit", cases / "core").stdout.count("[label-only]") == 2
