"""The `harness verify` command, and `harness update`'s use of it."""

import re
import shlex
from pathlib import Path

import pytest
from unsound_rules import LLC, UNSOUND, a16_of_sext, fneg_into_any_fadd, registered

SUBTRACT = """
define float @subtract(float %a, float %b) {
  %r = fsub float %a, %b
  ret float %r
}
"""
UNDEFINED = "define i32 @undefined(i32 %a) {\n  %r = shl i32 %a, 32\n  ret i32 %r\n}\n"
ASSEMBLY = "subtract:\n s_waitcnt 0\n v_sub_f32 v0, {}\n s_setpc_b64 s[30:31]\n"


def write(text, name="test.ll"):
    Path(name).write_text(text)
    return name


def test_right_output_agrees(harness):
    result = harness("verify", write(LLC + SUBTRACT))
    summary = "  0 proved, 0 bounded, 1 sampled\n1 agree, 0 differ, 0 not checked\n"
    assert (result.returncode, result.stdout) == (0, summary)


def test_wrong_assembly_is_shown_with_a_command_that_replays_it(harness):
    test, assembly = write(LLC + SUBTRACT, "a b.ll"), write(ASSEMBLY.format("v1, v0"), "a b.s")
    result = harness("verify", test, "--asm", assembly, "--seed=1")
    assert result.returncode == 1
    heading, *values, lane, writer, replay, summary = result.stdout.splitlines()
    assert heading == "a b.ll:3: differs: @subtract (RUN line 1): the result is wrong"
    shown = {line.split()[0]: float(line.split()[-1].strip("()")) for line in values}
    assert shown["expected"] == -shown["actual"] == pytest.approx(shown["%a"] - shown["%b"])
    assert all(" = 0x" in line for line in values)
    assert lane.startswith("  in lane ")
    assert writer.startswith("  v0 comes from 'v_sub_f32")
    assert summary == "0 agree, 1 differ, 0 not checked"
    assert harness(*shlex.split(replay)[2:]).stdout == result.stdout


def test_assembly_needs_one_run_line(harness):
    test, assembly = write(LLC * 2 + SUBTRACT), write(ASSEMBLY.format("v0, v1"), "test.s")
    result = harness("verify", test, "--asm", assembly)
    assert (result.returncode, "exactly one RUN line" in result.stderr) == (2, True)
    assert harness("verify", test, "--asm", assembly, "--run-line=2").returncode == 0


def test_not_checked_is_no_pass(harness):
    alone = harness("verify", write(LLC + UNDEFINED))
    assert alone.returncode == 2
    assert "test.ll:2: not checked: @undefined (RUN line 1): " in alone.stdout
    beside = harness("verify", write(LLC + UNDEFINED + SUBTRACT))
    assert beside.returncode == 0
    assert beside.stdout.endswith("1 agree, 0 differ, 1 not checked\n")
    assert harness("verify", "test.ll", "--strict").returncode == 2


@pytest.mark.parametrize(
    "run",
    [
        "llc -mtriple=amdgcn %s -o - | FileCheck %s",
        "llc -mtriple=amdgcn %s -o %t && FileCheck %s < %t",
        "llc -mtriple=amdgcn < %s > %t",
        "llc -mtriple=amdgcn < %s | sed s/sub/add/ | FileCheck %s",
        "sed s/fsub/fmul/ %s | llc -mtriple=amdgcn | FileCheck %s",
        "llc -mtriple=amdgcn %s -o /dev/null",
        "llc -mtriple=amdgcn < %s 2>&1 | not FileCheck %s",
        "llc -mtriple=amdgcn < %s | no-such-program | FileCheck %s",
        "opt -passes=instcombine -disable-output %s",
    ],
)
def test_forms_of_run_line(harness, run):
    result = harness("verify", write(f"; RUN: {run}\n; RUN: not llc -mcpu=x < %s\n{SUBTRACT}"))
    assert result.stdout.splitlines()[1:] == ["1 agree, 0 differ, 0 not checked"]
    assert "error" not in result.stderr


@pytest.mark.parametrize(("rule", "stage"), [(a16_of_sext, "opt"), (fneg_into_any_fadd, "llc")])
def test_each_compiler_of_a_pipeline_is_judged_by_itself(harness, rule, stage):
    opt = "opt -passes=instcombine -mtriple=amdgcn -mcpu=gfx900"
    last = "llc -mcpu=gfx900" if stage == "llc" else "opt -S"
    with registered(rule) as text:
        text = text.partition("\n")[2]
        result = harness("verify", write(f"; RUN: {opt} < %s | {last} | FileCheck %s\n{text}"))
    assert f"differs: @f (RUN line 1): in {stage}" in result.stdout
    assert result.stdout.endswith("1 agree, 1 differ, 0 not checked\n")


@pytest.mark.parametrize(
    ("run", "reason"),
    [
        ("sed s/a/b/ %s | FileCheck %s", "input does not come from opt or llc"),
        ("true || llc < %s", "no call of llc was seen"),
        ("llc -mcpu=gfx9000 < %s || true", "llc failed, and the RUN line does not mind"),
        ("%if llvm-backend %{ llc < %s %}", "no RUN line calls opt or llc"),
        ("echo | llc", "its input has no function"),
    ],
)
def test_a_call_that_cannot_be_judged_is_not_checked(harness, run, reason):
    result = harness("verify", write(f"; RUN: {run}\n{SUBTRACT}"))
    assert "not checked: @subtract (RUN line 1): " in result.stdout and reason in result.stdout
    assert result.returncode == 2


@pytest.mark.parametrize(
    ("linkage", "verdict"), [("", "differs"), ("weak ", "differs"), ("internal ", "not checked")]
)
def test_a_function_that_is_missing_from_the_output(harness, linkage, verdict):
    lost = SUBTRACT.replace("float @subtract", f"{linkage}float @lost")
    test, assembly = write(LLC + SUBTRACT + lost), write(ASSEMBLY.format("v0, v1"), "test.s")
    assert f"{verdict}: @lost" in harness("verify", test, "--asm", assembly).stdout
    opt = f"--opt-binary=cat {write(SUBTRACT, 'after.txt')}"
    shown = harness("verify", write(f"; RUN: opt < %s\n{SUBTRACT}{lost}"), opt).stdout
    assert ("1 agree, 0 differ, 0 not" if "internal" in linkage else "differs: @lost") in shown


def test_an_internal_error_is_no_verdict(harness, monkeypatch):
    monkeypatch.setattr("harness.verify.judge.Judge.case", lambda *_: 1 / 0)
    result = harness("verify", write(LLC + SUBTRACT))
    assert (result.returncode, "internal error" in result.stderr) == (70, True)


@pytest.mark.parametrize(
    ("text", "option", "message"),
    [
        (LLC + LLC.replace("gfx900", "gfx9000") + SUBTRACT, "-j1", "test.ll:2: error: llc failed"),
        (LLC + SUBTRACT, "--inputs=1000000000", "--inputs must be from 1 to"),
        (SUBTRACT, "-j1", "no RUN line compiles a function"),
        (LLC + SUBTRACT, "--function=subtrac", "did you mean 'subtract'?"),
        (LLC + SUBTRACT, "--run-line=2", "line 2 is not a RUN line"),
    ],
)
def test_what_cannot_be_run_has_status_2(harness, text, option, message):
    result = harness("verify", write(text), option)
    assert (result.returncode, message in result.stderr) == (2, True), result.stderr


@pytest.mark.parametrize("rule", UNSOUND)
def test_an_unsound_rule_is_caught_and_named(harness, rule):
    with registered(rule) as text:
        result = harness("verify", write(text))
    assert result.returncode == 1
    assert f"the rule {rule.__name__} is at fault" in result.stdout
    assert harness("verify", "test.ll").returncode == 0


def test_update_refuses_to_record_a_miscompile(harness):
    with registered(fneg_into_any_fadd) as text:
        refused = harness("update", write(text))
        assert refused.returncode == 1
        assert "the rule fneg_into_any_fadd is at fault" in refused.stderr
        assert Path("test.ll").read_text() == text
        assert harness("update", "--no-verify", "test.ll").returncode == 0
        assert "CHECK-NEXT" in Path("test.ll").read_text()


def test_update_says_what_it_could_not_verify(harness):
    result = harness("update", "--verbose", write(LLC + UNDEFINED))
    assert result.returncode == 0
    assert "not checked: @undefined" in result.stderr


def identity(name, result="%a"):
    return f"define i8 @{name}(i8 %a) {{\n  %r = freeze i8 %a\n  ret i8 {result}\n}}\n"


def test_two_files_without_a_run_line(harness):
    before = write(identity("f", "%r") + identity("g"), "before.ll")
    after = write(identity("f") + identity("g", "%r"), "after.ll")
    result = harness("verify", "-v", "--ir", after, before)
    assert result.returncode == 1
    assert "before.ll:1: differs: @f: the result is wrong" in result.stdout
    assert "before.ll:5: agrees: @g: proved" in result.stdout
    replay = shlex.split(re.search("replay: (.*)", result.stdout)[1])
    assert "0 agree, 1 differ" in harness(*replay[1:]).stdout
    assert harness("verify", "--ir", write("nonsense", "bad.ll"), before).returncode == 1
    assert harness("verify", "--ir", write("", "empty.ll"), before).returncode == 1


def test_tgt_against_src(harness):
    right, wrong = (
        identity("src") + identity("tgt", "%r"),
        identity("src2", "%r") + identity("tgt2"),
    )
    assert harness("verify", write(right)).returncode == 0
    assert "1 agree, 1 differ" in harness("verify", write(right + wrong)).stdout
    alone = harness("verify", write(right + identity("tgt2")))
    assert (alone.returncode, "@tgt2 has no @src2" in alone.stderr) == (2, True)
