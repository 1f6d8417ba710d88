"""`harness fuzz` and `harness reduce`."""

import json
import re
import signal
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest
from unsound_rules import (
    LLC,
    fneg_into_any_fadd,
    median_of_any_bounds,
    product_is_never_that,
    registered,
)

from harness.fuzz import neighbours
from harness.fuzz.draft import Draft
from harness.fuzz.findings import blame_for
from harness.fuzz.module import Parts
from harness.fuzz.trial import Bench, Fate
from harness.ir import llvm
from harness.ir.source import Source
from harness.runner.calls import CompilerCall
from harness.runner.command import Command
from harness.runner.launcher import Launcher
from harness.runner.tools import HARNESS, Tools

SEED = """define amdgpu_kernel void @f(ptr addrspace(1) %p, i16 %a, i32 %b, float %x) {
  %wide = zext i16 %a to i32
  %shifted = lshr i32 %b, 8
  %sum = add nuw i32 %wide, %shifted
  %y = uitofp i32 %sum to float
  %r = fmul float %x, %y
  store float %r, ptr addrspace(1) %p
  %texel = call <4 x float> @llvm.amdgcn.image.sample.2d(i32 15, float %x, float %y,
      <8 x i32> splat (i32 1), <4 x i32> splat (i32 1), i1 false, i32 0, i32 0)
  call void @llvm.amdgcn.raw.buffer.store(float %r, <4 x i32> splat (i32 1), i32 0, i32 0, i32 0)
  ret void
}
"""
SUM = "define float @f(float %a, float %b) {\n  %r = fadd float %a, %b\n  ret float %r\n}\n"
# Our llc, except for what it does to a module that has a subtraction.
FAULTY_LLC = f"""#!/bin/sh
module=$(cat)
case $module in *fsub*) FAULT;; esac
echo "$module" | {sys.executable} -m harness llc "$@"
"""


def faulty_llc(fault):
    Path("faulty").write_text(FAULTY_LLC.replace("FAULT", fault))
    Path("faulty").chmod(0o755)
    return "--llc-binary=./faulty"


def findings():
    return sorted(Path("findings").glob("*.ll"))


def size(path):
    return len(re.findall(r"^  \S", path.read_text(), re.MULTILINE))


@pytest.mark.parametrize("change", neighbours._CHANGES, ids=lambda change: change.__name__)
def test_each_change_makes_valid_neighbours(change):
    parts = Parts(llvm.load(Source("t.ll", SEED.encode()), "amdgcn"))
    original, made = Draft(parts.function("f"), parts).text(), set()
    for seed in range(30):
        if change(draft := Draft(original, parts), Random(seed)):
            made.add(draft.text())
    assert made and original not in made
    assert all(llvm.are_valid([parts.around([text]) for text in made]))


def test_a_type_with_a_number_is_told_from_a_local():
    ir = b"""%0 = type { i64, i64 }
    define i64 @f(%0 %0) { %2 = extractvalue %0 %0, 1  ret i64 %2 }"""
    parts = Parts(llvm.load(Source("t.ll", ir), "amdgcn"))
    assert llvm.are_valid([parts.around([Draft(parts.function("f"), parts).text()])]) == [True]


def test_a_sound_backend_is_green_and_the_seed_decides_all(harness):
    Path("t.ll").write_text(LLC + SEED)
    runs = [harness("fuzz", "t.ll", "--count=48", f"-j{jobs}") for jobs in (1, 2)]
    first, second = (re.sub(r" in \d+ s", "", run.stdout) for run in runs)
    assert runs[0].returncode == 0 and first == second and not findings()
    assert int(re.search(r"48 neighbours of 1 of 1 cell.* (\d+) judged", first)[1]) >= 43


def test_shards_share_the_programs(harness):
    shards = [harness("fuzz", "--count=28", f"--shard={k}/2").stdout for k in (1, 2)]
    assert [re.search(r"(\d+) programs", each)[1] for each in shards] == ["24", "4"]


def test_a_forgotten_guard_is_found_reduced_and_named(harness):
    with registered(median_of_any_bounds) as test:
        Path("t.ll").write_text(test)
        assert harness("verify", "t.ll").returncode == 0
        result = harness("fuzz", "--rule=median_of_any_bounds", "--count=96", "t.ll")
        (path,) = findings()
        assert result.returncode == 1 and f"{path}: miscompile in 3 instructions" in result.stdout
        assert "; the rule median_of_any_bounds is at fault" in path.read_text()
        assert harness("verify", path).returncode == 1
        assert Path("t.ll").read_text() == test
    assert harness("update", path).returncode == harness("audit", path).returncode == 0


def test_the_gate_finds_it_whole_or_in_shards(harness):
    def found(*words):
        harness("gate", "--json=out.json", *words)
        problems = json.loads(Path("out.json").read_text())["problems"]
        return [each["message"] for each in problems if each["stage"] == "fuzz"]

    Path("tests").mkdir()
    Path("lit.cfg.py").write_text(
        "from harness.litconfig import configure\nconfigure(config, lit_config, rule_tests='tests')"
    )
    with registered(median_of_any_bounds) as test:
        Path("tests/t.ll").write_text(test)
        harness("update", "tests")
        (message,) = found()
        assert "the rule median_of_any_bounds is at fault" in message
        assert message in found("--shard=1/2") + found("--shard=2/2")


@pytest.mark.parametrize(
    ("fault", "kind"), [("echo error: no >&2; kill -ABRT $$", "crash"), ("sleep 600", "hang")]
)
def test_a_crash_or_a_hang_is_reduced(harness, fault, kind):
    Path("t.ll").write_text(
        LLC + SUM.replace("  ret float %r", "  %s = fsub float %r, %b\n  ret float %s")
    )
    assert harness("reduce", "t.ll", "--timeout=2", faulty_llc(fault)).returncode == 1
    (path,) = findings()
    assert path.name.startswith(kind) and "fsub" in path.read_text() and size(path) == 2


def test_a_crash_without_a_message_is_named_by_its_innermost_pass(harness):
    Path("t.ll").write_text(LLC + SUM.replace("fadd", "fsub"))
    report = "".join(f"""echo "Running pass '{name}'" >&2; """ for name in ("All", "Selection"))
    result = harness("reduce", "t.ll", faulty_llc(report + "kill -SEGV $$"))
    assert "Running pass 'Selection'" in result.stdout and "'All'" not in result.stdout


def test_one_crash_in_a_module_is_one_finding(harness):
    Path("t.ll").write_text(LLC + SUM)
    result = harness("fuzz", "t.ll", "--count=64", faulty_llc("kill -SEGV $$"))
    assert result.returncode == 1 and len(findings()) == 1
    assert int(re.search(r"(\d+) judged", result.stdout)[1]) >= 48


def test_to_judge_nothing_is_an_error(harness):
    Path("t.ll").write_text(LLC + SUM)
    assert harness("fuzz", "t.ll", "--count=0").returncode == 2
    assert "fires in none" in harness("fuzz", "t.ll", "--rule=mix_f32").stderr
    assert "did you mean 'mix_f32'" in harness("fuzz", "--rule=mix_f23").stderr
    assert harness("reduce", "t.ll").returncode == 2


def test_a_miscompile_among_branches_is_reduced(harness):
    text = """define amdgpu_ps float @f(float %a, float %b, i32 %n) {
    entry:
      %c = icmp ult i32 %n, 9
      br i1 %c, label %then, label %join
    then:
      %p = fmul float %a, 2.0
      %sum = fadd float %p, %b
      %negated = fneg float %sum
      br label %join
    join:
      %r = phi float [%negated, %then], [%a, %entry]
      ret float %r
    }"""
    Path("t.ll").write_text(LLC + text)
    with registered(fneg_into_any_fadd):
        assert harness("reduce", "t.ll").returncode == 1
    assert [size(path) for path in findings()] == [3]


def test_an_interrupted_search_keeps_what_it_found(harness):
    Path("t.ll").write_text(LLC + SUM)
    command = [sys.executable, "-m", "harness", "fuzz", "t.ll", "--seconds=600", "-j1"]
    words = [*command, faulty_llc("kill -SEGV $$")]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        assert ": crash in " in process.stdout.readline()
        process.send_signal(signal.SIGTERM)
        assert "1 finding" in process.stdout.read()
    assert (process.returncode, len(findings())) == (130, 1)


def test_surroundings_vary_but_only_our_compiler_gets_other_processors():
    parts = Parts(llvm.load(Source("t.ll", SEED.encode()), "amdgcn"))
    for program, is_moved in [(Tools().command("llc"), True), (["llc-22"], False)]:
        call = CompilerCall(0, tuple(program), Command(("llc",)), Launcher())
        made = [
            neighbours.neighbour(parts.function("f"), parts, call, Random(n)) for n in range(60)
        ]
        assert all(llvm.are_valid([parts.around([text]) for text in made]))
        assert any("target-cpu" in text for text in made) == is_moved
        assert any("preserve-sign" in text for text in made)


def test_a_rule_is_not_blamed_because_a_rare_fault_is_missed_without_it():
    function = """define i1 @f(i32 %x) {
  %wide = zext i32 %x to i64
  %same = trunc i64 %wide to i32
  %product = mul i32 %same, 12345679
  %r = icmp eq i32 %product, 987654321
  ret i1 %r
}
"""
    command = Command(("opt", "-S", "-passes=instcombine"))
    call = CompilerCall(0, (*HARNESS, "opt"), command, Launcher(), input=function.encode())
    with registered(product_is_never_that):
        brief, full = Bench(call, 60, inputs=256), Bench(call, 60)
        assert brief.alone(function, "f").fate is Fate.AGREES
        fault = full.alone(function, "f")
        assert (fault.fate, fault.fired[0]) == (Fate.DIFFERS, "cast_round_trip")
        assert blame_for(brief, fault).text == "the rule product_is_never_that is at fault"
