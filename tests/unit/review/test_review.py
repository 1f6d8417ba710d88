"""`harness review` without a terminal: the ranking, the verdicts and the reports."""

import json
import re
from pathlib import Path

import pytest
from projects import edit, write
from reviewed import RUN, function, prints, reviewed, start

from harness.markup import GITHUB_LIMIT

SOURCE = [function("same", 1), function("little", 2), function("most", 3), function("less", 2, 2)]
GROWN = [SOURCE[0], function("little", 1, 1), function("most", 1, 1, 1), function("less", 4)]


def test_the_counts_lead_and_the_worst_comes_first(harness):
    start(harness, "".join(SOURCE))
    assert (harness("review").returncode, harness("review").stdout) == (
        0,
        "No function changed in 1 test\n",
    )
    prints("".join(GROWN))
    before = Path("tests/t.ll").read_bytes()
    result = reviewed(harness)
    assert result.stdout.startswith("1 better, 2 worse, 0 the same size, in 1 of 1 test\n")
    assert re.findall(r"@(\w+) \(RUN", result.stdout)[:3] == ["most", "little", "less"]
    assert "@most (RUN line 2): 2 -> 4 instructions [agrees]" in result.stdout
    assert (result.returncode, Path("tests/t.ll").read_bytes()) == (1, before)


def test_the_stored_report_is_what_we_write(harness, root):
    start(harness, "".join(SOURCE))
    prints("".join(GROWN))
    stored = json.loads((root / "tests/unit/Inputs/review-1.json").read_text())
    assert reviewed(harness).report == stored


def test_a_miscompile_stands_above_all_and_is_not_better(harness):
    start(harness, "".join(SOURCE))
    prints("".join([*GROWN[:3], function("less", 5)]))
    result = reviewed(harness)
    assert result.stdout.startswith("1 miscompiled; 0 better, 2 worse")
    assert re.search(r"@\w+", result.stdout)[0] == "@less"
    assert "replay: harness verify tests/t.ll --function=less" in result.stdout


def test_a_miscompile_that_was_recorded_is_shown(harness):
    start(harness, function("f", 1))
    prints(function("f", 2))
    harness("update", "--no-verify", "tests")
    result = reviewed(harness)
    assert (result.returncode, result.report["counts"]["miscompiled"]) == (1, 1)


def test_the_same_change_is_shown_once(harness):
    start(harness, "".join(function(name, 2) for name in "fgh"))
    prints("".join(function(name, 1, 1) for name in "fgh"))
    shown = harness("review").stdout
    assert "@f (RUN line 2) and 2 more like it" in shown and shown.count("@@ -") == 1
    assert "Likewise: tests/t.ll:21: @h" in shown


def test_worse_under_one_run_line_is_worse(harness):
    runs = "".join(RUN.replace("-S", f"-S {flag}") for flag in ("-a", "-b"))
    start(harness, function("f", 2, 2), runs)
    prints(function("f", 4), "-a")
    prints(function("f", 2, 1, 1), "-b")
    result = reviewed(harness)
    assert result.kinds == {"f": "worse"} and "gain the prefixes" in result.stdout


@pytest.mark.parametrize("checks", ["; CHECK: mul\n", "; CHECK: add\n; RUN: false\n"])
def test_a_test_that_new_checks_cannot_mend_is_named(harness, checks):
    start(harness, function("f", 1))
    write("tests/other.ll", RUN + function("f", 1) + checks)
    result = reviewed(harness)
    assert (result.returncode, result.concerns) == (1, ["fails"])


def test_a_hand_written_run_line_that_fails_beside_generated_ones(harness):
    start(harness, function("f", 2))
    edit("tests/t.ll", RUN, f"{RUN}; RUN: opt -S < %s | grep 'v0, 2'\n")
    prints(function("f", 1, 1))
    assert "fails even with new checks: grep failed" in reviewed(harness).stdout


def test_tests_that_lit_does_not_hold_to_their_checks_are_named(harness):
    start(harness, function("f", 1))
    write("tests/other.ll", f"{RUN}; XFAIL: *\n; CHECK: mul\n")
    assert reviewed(harness).report["left_out"] == {"XFAIL": ["tests/other.ll"]}


def test_markdown_fits_and_keeps_names_as_text(harness):
    names = [f'"<b>`{n}"' for n in range(400)]
    start(
        harness, "".join(function(name, n + 2) for n, name in enumerate(names)), RUN, "--no-verify"
    )
    prints("".join(function(name, n + 1, 1) for n, name in enumerate(names)))
    for _ in range(2):  # it may replace its own report
        assert harness("review", "--markdown=review.md").returncode == 1
    text = Path("review.md").read_text()
    assert text.startswith("## Review: 0 better, 400 worse") and "does not fit" in text
    assert len(text.encode()) <= GITHUB_LIMIT
    assert "<b>" not in re.sub(r"(?s)(`{2,}).*?\1", "", text)


def test_a_rule_switched_off(harness):
    harness("init", "tests")
    shown = harness("review", "--disable-rule=fneg_into_fmul").stdout
    assert "@negated_product (RUN line 2): 3 -> 4 instructions [agrees]" in shown


def test_functions_of_one_name_stay_apart(harness):
    def modules(*counts):
        steps = ("".join(f'  %{n} = "my.op"() : () -> i8\n' for n in range(c)) for c in counts)
        return "// -----\n".join(f"func.func @f() {{\n{each}  return\n}}\n" for each in steps)

    start(harness, function("f", 1))
    write("tests/lit.local.cfg", "config.suffixes = ['.ll', '.mlir']\n")
    write("tests/m.mlir", "// RUN: cat %S/../printed.mlir | FileCheck %s\n" + modules(4, 4))
    prints(modules(4, 4), ".mlir")
    assert harness("update", "tests").returncode == 0
    prints(modules(3, 5), ".mlir")
    assert reviewed(harness).kinds == {"f": "better", "f#2": "worse"}


def test_diff_shows_a_global_that_changed_beside_a_function(harness):
    reader = "define i8 @r() {\n  %v = load i8, ptr @c\n  ret i8 %v\n}\n"
    before = "@c = constant i8 1\n" + reader + function("f", 2)
    start(harness, before)
    write("old", Path("opt").read_text().replace("printed", "printed-a"))
    prints(before.replace("i8 1", "i8 2").replace(function("f", 2), function("f", 1, 1)))
    shown = harness("diff", "--base-opt-binary=./old").stdout
    assert "+@c = constant i8 2" in shown and re.search(r"@r .*\[differs", shown)
