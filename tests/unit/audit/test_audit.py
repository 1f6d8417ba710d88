"""`harness audit`: each way for a file to check nothing, and the look-alikes that are fine."""

import re
import subprocess
from pathlib import Path

import pytest
from faulty_tests import FAULTS, OTHER, RUN, THROUGH_A_FILE, TWO_RUNS, F, G

from harness.audit.runs import AMDGCN_PROCESSORS

FINE = {
    "plain": RUN + F,
    "checks_after_the_function": RUN + F + G + "; CHECK: s_setpc_b64\n",
    "checks_before_it_without_a_label": RUN + F + "\n; CHECK: s_setpc_b64" + G,
    "checks_at_the_end": RUN + G + F + "\n; CHECK: {{^}}g:\n; CHECK: s_setpc_b64\n",
    "prose": RUN + "; CHECK order: the sign first\n; V6: iter_arg lives after the loop.\n" + F,
    "switched_off": RUN + F + "; TODO-CHECK-NEXT: s_nop\n",
    "a_function_that_a_pass_deletes": "; RUN: opt -S %s | FileCheck %s\n"
    "; RUN: opt -S -O1 %s | FileCheck %s --check-prefix=OTHER\n"
    + F.replace("{\n", "{\n" + OTHER)
    + G.replace("void @", "internal void @").replace("{", "{\n; CHECK: ret void"),
    "a_long_preamble": ";;;;;;;; Licence\n" * 200 + RUN + F,
    "counts_its_own_text": "; RUN: FileCheck %s < %s\n; a\n; a\n; CHECK-COUNT-2: a\n",
    "forbids_its_own_text": "; RUN: FileCheck %s < %s\n; CHECK: a\n; CHECK-NOT: {{^}}b\n",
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
    "prefix_under_another_feature": RUN
    + "; RUN: %if llvm-backend %{ llc < %s | FileCheck --check-prefix=OTHER %s %}\n"
    + F
    + OTHER,
    "no_input_on_purpose": "; RUN: llc --version | FileCheck %s\n"
    "; RUN: llc < /dev/null | FileCheck %s\n",
    "checks_that_cannot_find_themselves": "; RUN: FileCheck %s < %s\none\n; CHECK: {{^}}one\n",
    "nothing_may_follow": RUN + F.replace("CHECK: v_xor_b32", "CHECK-NOT: {{.+}}"),
    "a_regex_with_text": RUN + F.replace("v_xor_b32", "{{v_(xor|and).*}}"),
    "a_waiver_in_prose": RUN + "; No verify-waive here, and no audit-waive.\n; Verify waves.\n" + F,
    "a_waiver_for_what_a_run_shows": RUN + "; audit-waive: misplaced-not: on purpose\n" + F,
    "another_kind_of_verify": "; RUN: not llvm-dwarfdump -verify %s\n; RUN: not sh -verify %s\n",
    "a_test_of_the_verifier": "; RUN: not sh -verify-diagnostics %s 2>&1 | FileCheck %s\n"
    "; CHECK: unexpected error\n",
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


FIXES = {
    "; CHECK-NXT: s_nop": "; CHECK-NEXT: s_nop",
    "; CHECK-next: {{\\d}} é": "; CHECK-NEXT: {{[0-9]}} é",
    "; é ; CHECK-DAG  : s_nop": "; é ; CHECK-DAG: s_nop",
    "; CHECK-NOT s_nop": "; CHECK-NOT: s_nop",
    "; CHECK; s_nop": "; CHECK: s_nop",
    "; CHECK{LITRAL}: {{\\d}}": "; CHECK{LITERAL}: {{\\d}}",
    "; RNU: llc %s -o /dev/null": "; RUN: llc %s -o /dev/null",
    # These have two readings, or none.
    "; CHECK-NOXT: s_nop": None,
    "; CHECK ret": None,
    "; CHECK: {{[\\Da]}}": None,
    "; GFX9: s_nop": None,
}


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("line", FIXES)
def test_a_fix_with_one_reading_is_applied(harness, line, end):
    before, after = (
        f"{RUN}{F}{each}\n".replace("\n", end).encode() for each in (line, FIXES[line] or line)
    )
    Path("test.ll").write_bytes(before)
    assert harness("audit", "--fix", "test.ll").returncode == (FIXES[line] is None)
    assert Path("test.ll").read_bytes() == after


def test_a_slip_for_another_prefix_is_not_made_a_directive(harness):
    run = RUN.replace("\n", " --check-prefixes=CHECK,GCN-SAFE,GCN-NSZ\n")
    Path("test.ll").write_text(f"{run}{F}; GCN-NSZ-SAFE: s_nop\n")
    assert "error: 'GCN-NSZ-SAFE' is no directive; did you mean 'GCN-SAFE:'?" in (
        harness("audit", "--fix", "test.ll").stdout
    )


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
