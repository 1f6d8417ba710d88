"""`harness gate`: what turns it red, its shards, and its reports."""

import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from faulty_tests import FAULTS, RUN, F
from projects import tool
from unsound_rules import fneg_into_any_fadd, registered

from harness.backend import all_rules
from harness.verify.suite import cells

PYTHON = sys.executable
HANG = f"; RUN: {PYTHON} -c 'import time; time.sleep(600)' %s\n"
CRASH = f"; RUN: {PYTHON} -c 'import os; os.abort()' | FileCheck %s\n"
RED = {
    **FAULTS,
    "no-input/empty": RUN.replace("llc", "sed d %s | llc").replace("< %s", "")
    + "; CHECK-NOT: v_\n",
    "checks-itself/by-a-program": "; RUN: sed -n p %s | FileCheck %s\n" + F,
    "unknown-feature/ours": RUN + "; REQUIRES: harness-bakend\n" + F,
    "xfail-hides-crash": CRASH + "; XFAIL: *\n" + F,
    "xfail-hides-missing-tool": "; RUN: lcc < %s | FileCheck %s\n; XFAIL: *\n" + F,
    "xfail-hides-bad-test/option": RUN.replace("-mcpu", "-mcup") + "; XFAIL: *\n" + F,
    "xfail-hides-bad-test/ir": RUN + "; XFAIL: *\n" + F.replace("fneg", "fnge"),
    "xfail-hides-bad-test/checks": RUN + "; XFAIL: *\n" + F + "; CHECK: {{(}}\n",
    "xpass": RUN + "; XFAIL: *\n" + F,
    "crash": CRASH + F,
    "missing-tool": "; RUN: lcc < %s | FileCheck %s\n" + F,
    "mismatch": RUN + F.replace("v_xor", "v_and"),
}


@pytest.fixture
def gate(harness):
    """Runs the gate in a new suite, and gives the JSON report as `report`."""
    assert harness("init", "tests").returncode == 0

    def run(*words):
        result = harness("gate", "--json=report.json", *words)
        result.report = json.loads(Path("report.json").read_text()) if result.returncode < 2 else {}
        result.names = [problem["name"] for problem in result.report.get("problems", ())]
        return result

    return run


def write(name, text):
    Path("tests", name).write_text(text)


def test_a_new_suite_is_green(gate):
    result = gate()
    assert (result.returncode, result.report["format_version"]) == (0, 3)
    assert "verify   1 agree" in result.stdout


@pytest.mark.parametrize("case", RED)
def test_fault_turns_it_red_by_name(gate, case):
    write("bad.ll", RED[case])
    result, name = gate("-j1"), case.partition("/")[0]
    assert (result.returncode, name in result.names) == (1, True), result.stdout
    assert f"[{name}]" in result.stdout


def test_a_repeated_command_sees_a_changed_file(gate):
    line = "; RUN: llc {} %s -o %t\n; RUN: FileCheck %s --input-file=%t\n"
    write(
        "twice.ll",
        line.format("")
        + line.format("-disable-rule=short_encoding")
        + F.replace("v_xor_b32", "v_xor_b32_e32"),
    )
    assert gate().names == ["mismatch"]


def test_an_honest_xfail_is_green(gate):
    write("known.ll", RED["mismatch"] + "; XFAIL: *\n")
    write("unsupported.ll", RUN + "; XFAIL: *\n" + F.replace("fneg float %a", "frem float %a, %a"))
    assert gate().returncode == 0


def test_a_mismatch_is_shown_by_function(gate):
    first = Path("tests/first.ll")
    first.write_text(first.read_text().replace("fmul float", "fadd float"))
    lines = gate().stdout.splitlines()
    assert lines[3].startswith("tests/first.ll:4: error: @negated_product does not match")
    assert "  | - v_mul_f32_e64 v0, v0, -v1" in lines
    assert "  $ harness update tests/first.ll" in lines


def test_checks_that_pass_may_still_be_stale(gate):
    first = Path("tests/first.ll")
    first.write_text(first.read_text().replace("v0, v0, -v1", "v0, v0"))
    assert gate().names == ["stale"]


def test_the_last_list_of_tests_has_those_of_every_stage(gate, harness):
    first = Path("tests/first.ll")
    with registered(fneg_into_any_fadd) as text:
        write("fneg.ll", RUN + text)
        assert harness("update", "--no-verify", "tests").returncode == 0
        first.write_text(first.read_text().replace("fmul float", "fadd float"))
        lists = [line for line in gate().stdout.splitlines() if line.startswith("Problems in")]
    assert lists[0] == "Problems in 1 test:"
    assert lists[-1] == "Problems in 2 tests:"


def test_a_miscompile_recorded_as_expected(gate, harness):
    with registered(fneg_into_any_fadd) as text:
        write("fneg.ll", RUN + text)
        assert harness("update", "--no-verify", "tests").returncode == 0
        result = gate()
    assert result.names == ["differs", "differs"]
    assert result.stdout.count("the rule fneg_into_any_fadd is at fault") == 1
    assert "(and under 1 more) [differs]" in result.stdout
    assert result.stdout.count("Problems in 1 test:") == 1


def test_a_problem_is_shown_before_the_next_stage_starts(gate, monkeypatch):
    def interrupted(*arguments):
        raise KeyboardInterrupt

    write("t.ll", RED["mismatch"])
    whole = gate().stdout
    monkeypatch.setattr(cells, "verify_all", interrupted)
    early = gate()
    assert early.returncode == 130 and "[mismatch]" in early.stdout
    assert whole.startswith(early.stdout) and whole.count("[mismatch]") == 1


def test_nothing_checked_is_red(gate):
    write("first.ll", RUN + "; REQUIRES: llvm-backend\n" + F)
    result = gate()
    assert (result.returncode, result.names) == (1, ["nothing-checked"])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["tests", "tsets"], "tsets: No such file"),
        (["tests", "empty"], "no lit.cfg.py"),
        (["--shard=4/3"], "K from 1 to N"),
        (["-Dlvm=x"], "unknown parameter -Dlvm"),
        (["--merge", "tests/first.ll"], "not a report"),
    ],
)
def test_what_cannot_run_has_status_2(gate, words, message):
    Path("empty").mkdir()
    result = gate(*words)
    assert (result.returncode, message in result.stderr) == (2, True), result.stderr


def test_a_hung_tool_fails_only_its_own_test(gate):
    write("a.ll", HANG)
    result = gate("--timeout=2")
    assert result.names == ["timeout"]
    assert [test["result"] for test in result.report["tests"]] == ["TIMEOUT", "PASS"]


@pytest.fixture
def shards(gate, harness):
    """Three reports, of a suite with one failure and a shard that has nothing to check."""
    write("bad.ll", RED["mismatch"])
    write("good.ll", RUN + F)
    write("unsupported.ll", RUN + "; REQUIRES: llvm-backend\n" + F)
    Path("tests/first.ll").unlink()
    for index in (1, 2, 3):
        harness("gate", f"--shard={index}/3", f"--json={index}.json")
    return ["1.json", "2.json", "3.json"]


def test_merged_shards_give_the_verdict_of_one_run(gate, shards):
    assert gate("--merge", *shards).report["problems"] == gate().report["problems"] != []


def test_shards_must_add_up(gate, shards):
    assert gate("--merge", "2.json", "3.json").names == ["test-missing"]
    assert "test-ran-twice" in gate("--merge", *shards, "2.json").names


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_stored_report_still_merges(gate, root, version):
    assert gate("--merge", root / f"tests/unit/Inputs/report-{version}.json").names == ["mismatch"]


def test_the_summary_says_what_was_not_checked_and_why(gate):
    write("odd.ll", RUN + F.replace("  %r = ", "  store i8 0, ptr poison\n  %r = "))
    result = gate("--markdown=summary.md")
    reason = "1 not checked: there is no input on which the IR is defined"
    assert result.returncode == 0
    assert reason in result.stdout and reason in Path("summary.md").read_text()
    assert result.stdout.endswith("The gate is green, with 1 cell not checked\n")
    assert gate("--merge", "--strict", "report.json").names == ["not-checked"]
    assert gate("--strict").names == ["not-checked"]
    assert gate("--merge", "--strict", "report.json").names == ["not-checked"]


@pytest.mark.parametrize("checker", ["harness", "pypi"])
def test_a_hand_written_check_fails_at_its_own_line(gate, checker):
    write("bad.ll", RED["mismatch"])
    (problem,) = gate(f"-Dfilecheck={checker}", "--junit=junit.xml").report["problems"]
    assert RED["mismatch"].split("\n")[problem["line"] - 1] == "; CHECK: v_and_b32"
    assert ElementTree.parse("junit.xml").find("testsuite").get("errors") == "0"


def test_a_licence_above_the_note_hides_nothing(gate, harness):
    first = Path("tests/first.ll")
    right = f"; SPDX-License-Identifier: MIT\n\n{first.read_text()}"
    first.write_text(right.replace("v0, v0, -v1", "v0, v0"))
    assert gate().names == ["stale"]
    assert (harness("update", first).returncode, first.read_text()) == (0, right)


def test_output_stays_text_in_every_report(gate, monkeypatch):
    nasty = "::error ``` </failure> ]]> 100%"
    Path("tests/a,b&`.ll").write_bytes(f"{RUN}{F}; CHECK: {nasty} \x1b[2J".encode() + b"\xff\n")
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    result = gate("--junit=junit.xml", "--markdown=summary.md")
    assert nasty in ElementTree.parse("junit.xml").find(".//failure").text
    assert nasty in Path("summary.md").read_text().split("\n````")[1]
    (annotation,) = (line for line in result.stdout.split("\n") if line.lstrip().startswith("::"))
    assert annotation.startswith("::error file=tests/a%2Cb&`.ll,line=9,title=mismatch::")
    assert "100%25" in annotation
    assert "\x1b" not in result.stdout


def cover_rules():
    config = Path("tests/lit.cfg.py").rename("lit.cfg.py")
    config.write_text(config.read_text().replace("lit_config)", "lit_config, rule_tests='tests')"))


def test_a_cell_that_is_not_checked_covers_no_rule(gate, harness):
    cover_rules()
    test = Path("tests/first.ll")
    test.write_text(
        test.read_text().replace("  %product =", "  store i8 0, ptr poison\n  %product =")
    )
    assert harness("update", test).returncode == 0
    result = gate()
    messages = [problem["message"] for problem in result.report["problems"]]
    assert "no cell that fires the rule fneg_into_fmul agrees" in messages
    assert result.report["coverage"]["needed"] == []


def test_rule_coverage(gate, harness):
    cover_rules()
    write("loose.ll", RUN + F.replace("v_xor_b32", "s_setpc_b64"))
    whole = gate()
    messages = [problem["message"] for problem in whole.report["problems"]]
    assert "every test stays green without the rule short_encoding" in messages
    assert "no test fires the rule d16_load" in messages
    assert whole.report["coverage"]["needed"] == ["fneg_into_fmul", "fneg_source_modifier"]
    assert len(messages) == len(all_rules()) - 2
    for index in (1, 2):
        assert harness("gate", f"--shard={index}/2", f"--json={index}.json").returncode == 0
    assert gate("--merge", "1.json", "2.json").report["problems"] == whole.report["problems"]
    assert gate("tests/first.ll").returncode == 0


def test_a_suite_that_does_not_use_our_configuration(harness):
    Path("lit.cfg.py").write_text(
        "import lit.formats\nconfig.name = 'other'\nconfig.suffixes = ['.test']\n"
        "config.test_format = lit.formats.ShTest()\n"
    )
    Path("a.test").write_text("RUN: true\n")
    assert harness("gate").stdout.endswith("The gate is green\n")
    Path("b.test").write_text("RUN: false\n")
    assert harness("gate").returncode == 1


def test_the_workflow_is_valid(root, actionlint):
    result = subprocess.run([actionlint, *root.glob(".github/workflows/*")], capture_output=True)
    assert (result.returncode, result.stdout) == (0, b"")


ODD = RUN + F.replace("  %r = ", "  store i8 0, ptr poison\n  %r = ")
SUM = RUN + "define float @f(float %a, float %b) {\n  %r = fadd float %a, %b\n"
SUM += "  %n = fneg float %r\n  ret float %n\n}\n"


def test_a_baseline_has_the_cells_that_are_not_checked(gate):
    write("odd.ll", ODD)
    assert gate("--write-baseline=known.txt").returncode == 0
    write("odd.ll", f"\n\n{ODD}")
    assert gate("--baseline=known.txt", "--strict").returncode == 0
    write("odd.ll", RUN.replace("gfx900", "gfx906") + ODD)
    assert gate("--baseline=known.txt").names == ["not-checked"]
    Path("harness.toml").write_text('baseline = "known.txt"\nstrict = false\n')
    assert gate().returncode == 0


def test_a_mismatch_that_we_cannot_explain_is_a_finding(gate, harness):
    def record(waiver):
        run = "; RUN: opt -S < %s | FileCheck %s"
        write("first.ll", f"{run}\n\n{waiver}\ndefine i8 @f(i8 %a) {{\n  ret i8 %a\n}}\n")
        return harness("update", "tests/first.ll", opt)

    opt = f"--opt-binary={tool('opt', 's/^define /define weak /')}"
    assert "may change from plain to weak" in record("").stderr
    assert gate(opt).names == ["unexplained"]
    gate(opt, "--write-baseline=known.txt")
    assert not gate(opt, "--baseline=known.txt").names
    record("; verify-waive: the pass is meant to")
    assert "0 not checked, 1 waived" in gate(opt, "--strict").stdout and not gate(opt).names


def test_only_a_waiver_covers_a_miscompile(gate, harness):
    def record(waiver):
        write("sum.ll", SUM.replace("define", f"{waiver}\ndefine"))
        return harness("update", "tests/sum.ll").returncode

    with registered(fneg_into_any_fadd):
        assert record("; verify-waive(gfx1100): a zero's sign") == 1
        harness("update", "tests/sum.ll", "--no-verify")
        assert gate("--write-baseline=known.txt").names == ["differs"]
        assert gate("--baseline=known.txt").names == ["differs"]
        assert record("; verify-waive(gfx900): a zero's sign") == 0
        assert "0 not checked, 1 waived" in gate("--strict").stdout and not gate().names
        verified = harness("verify", "tests/sum.ll")
        assert verified.returncode == 0 and "waived: a zero's sign" in verified.stdout
    harness("update", "tests/sum.ll")
    assert gate().names == ["bad-waiver"]
