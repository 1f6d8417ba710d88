"""The solver as users meet it: in reports, under its budget, in the cache, and when it fails."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from verifying import AGREES, DIFFERS, NOT_CHECKED, environments, judge, refines, side

from harness.verify.smt import solver
from harness.verify.targets.amdgpu.listing import Listing
from harness.verify.verdicts import Trials

# It holds for 1000000007 alone.
HASH = "%m = mul i32 %x, 77777; %s = lshr i32 %m, 7; %h = xor i32 %m, %s"
IS_KEY = f"{HASH}; %key = icmp eq i32 %h, -540949818"
RARE = f"define i1 @f(i32 %x) {{ {IS_KEY}; ret i1 «%key|false» }}"
EASY = "define i32 @f(i32 %x) { %r = «mul i32 %x, 8|shl i32 %x, 3»; ret i32 %r }"
HARD = """define i1 @f(i12 noundef %x, i12 noundef %y) { %q = udiv i12 %x, %y; %p = mul i12 %q, %y
    %r = icmp ule i12 %p, %x; ret i1 «%r|true» }"""
COUNTING = """define i32 @f(i32 noundef %x) { br label %l; l:; %i = phi i32 [0, %0], [%n, %l]
    %n = add i32 %i, 1; %c = icmp ult i32 %n, %x; br i1 %c, label %l, label %e
    e:; %r = «add i32 %i, 1|add i32 %n, 0»; ret i32 %r }"""
OF_THE_LIBRARY = """define i32 @f(i32 %x) { %y = call i32 @isdigit(i32 «1|2»); {} }
    declare i32 @isdigit(i32)"""


def pair(*cases):
    """A file with a @src and a @tgt for each."""
    names = enumerate(cases)
    texts = (
        side(c, k).replace("@f(", f"@{s}{n}(")
        for n, c in names
        for k, s in ((1, "src"), (2, "tgt"))
    )
    Path("t.ll").write_text("\n".join(texts))
    return "t.ll"


def modules(case):
    for name, number in (("before.ll", 1), ("after.ll", 2)):
        Path(name).write_text(side(case, number))
    return "--ir", "after.ll", "before.ll"


def verdict(case):
    return refines(side(case, 1), side(case, 2))


def test_each_line_ends_in_its_basis_and_the_summary_counts_them(harness):
    lines = harness("verify", "-v", *modules(OF_THE_LIBRARY.replace("{}", "ret i32 %y"))).stdout
    assert lines.split("\n")[0].endswith(" inputs")
    assert "no proof: the formulas leave out what @isdigit does" in lines
    proved, bounded, *rest = harness("verify", "-v", pair(EASY, COUNTING)).stdout.splitlines()
    assert proved.endswith("@src0: proved") and bounded.endswith("iterations up to 8")
    assert rest == ["  1 proved, 1 bounded, 0 sampled", "2 agree, 0 differ, 0 not checked"]


def test_a_counterexample_shows_its_input(harness):
    found = harness("verify", pair(RARE))
    assert found.returncode == 1 and "(1000000007)" in found.stdout


def test_a_budget_of_zero_goes_without(harness):
    found = harness("verify", "--proof-budget=0", pair(RARE, EASY))
    assert found.returncode == 0 and "0 proved, 0 bounded, 2 sampled" in found.stdout


def test_a_larger_budget_proves_more(harness):
    assert "beyond the solver's budget" in harness("verify", "-v", *modules(HARD)).stdout
    assert ": proved" in harness("verify", "-v", "--proof-budget=30", *modules(HARD)).stdout


def test_proofs_are_cached(harness, monkeypatch):
    case = EASY.replace("mul i32 %x, 8", "udiv i32 %x, 8").replace("shl", "lshr")
    harness("verify", *modules(case))
    monkeypatch.setattr(solver.Solver, "model", None)
    found = harness("verify", "-v", *modules(case)).stdout
    assert ": proved" in found and "1 of 1 from the cache" in found


@pytest.mark.parametrize(
    "code", ["import os; input(); os.abort()", "import time; time.sleep(600)", "print('{')"]
)
def test_a_solver_that_fails_costs_one_proof_and_is_not_cached(harness, monkeypatch, code):
    case = EASY.replace("mul i32 %x, 8", "udiv i32 %x, 8").replace("shl", "lshr")
    with monkeypatch.context() as patch:
        solver.PROCESS.stop()
        patch.setattr(solver, "SERVER", [sys.executable, "-c", code])
        patch.setattr(solver, "LEAST_SECONDS", 0.5)
        patch.setattr(solver, "SECONDS_FOR_A_UNIT", 0)
        found = harness("verify", "-v", *modules(case))
    assert found.returncode == 0 and "no proof: the solver has crashed or hung" in found.stdout
    assert ": proved" in harness("verify", "-v", *modules(case)).stdout


def test_the_work_is_the_same_in_every_process_and_after_other_cells(harness):
    """The server notes what each query took."""
    spy = f"""import json, runpy
dumps = json.dumps
json.dumps = lambda reply: (print(reply, file=open("work", "a")), dumps(reply))[1]
runpy.run_path({solver.SERVER[-1]!r}, run_name="__main__")"""
    start = f"""import sys; from harness import cli; from harness.verify.smt import solver
solver.SERVER[:] = [sys.executable, "-c", {spy!r}]; cli.main(["verify", "-j1", "t.ll"])"""
    logs = []
    for seed, cases in enumerate([(HARD, COUNTING, RARE), (RARE, HARD, COUNTING)]):
        pair(*cases)
        environment = os.environ | {"PYTHONHASHSEED": str(seed)}
        subprocess.run([sys.executable, "-c", start], env=environment, check=True)
        logs.append(sorted(Path("work").read_text().splitlines()))
        Path("work").unlink()
    assert logs[0] == logs[1] and any("unknown" in line for line in logs[0])


def test_the_gate_counts_bases_and_takes_a_budget(harness):
    harness("init", "tests")
    Path("tests/t.ll").write_text(
        "; RUN: opt -S -passes=instcombine < %s | FileCheck %s\n" + side(EASY, 1)
    )
    harness("update", "tests/t.ll")
    for options, basis in (([], "proved"), (["--proof-budget=0"], "sampled")):
        found = harness("gate", "tests/t.ll", "--json=r.json", *options)
        assert found.returncode == 0 and f"1 {basis}" in found.stdout
        assert json.loads(Path("r.json").read_text())["tests"][0]["bases"] == {basis: 1}


def test_a_proof_settles_a_choice_that_sampling_cannot_find():
    case = """define i32 @f() { %a = freeze i32 poison; %b = xor i32 %a, 70707
        %r = add i32 %b, 99; ret i32 «%r|12345» }"""
    sides = [environments(side(case, number))["f"] for number in (1, 2)]
    assert judge(*sides, Trials(proof_budget=0)).verdict.value == NOT_CHECKED
    assert judge(*sides, Trials()).verdict.value == AGREES


def test_a_source_that_few_inputs_define_is_judged_on_those():
    case = (
        f"define i32 @f(i32 %x) {{ {IS_KEY}; call void @llvm.assume(i1 %key); ret i32 «%x|{{}}» }}"
    )
    assert verdict(case.replace("{}", "1000000007")).verdict.value == AGREES
    assert verdict(case.replace("{}", "1000000008")).verdict.value == DIFFERS


INVOKE = """invoke void @g() to label %a unwind label %b
    b:; %l = landingpad i8 cleanup; resume i8 %l; a:"""
MISSED = {
    "branch": f"{IS_KEY}; br i1 %key, label %a, label %b; a:; ret i32 «1|2»; b:; ret i32 0",
    "select": f"{IS_KEY}; %r = select i1 %key, i32 «1|2», i32 0; ret i32 %r",
    "case": f"""{IS_KEY}; switch i32 %h, label %b [i32 7, label %a i32 70707, label %a]
        a:; %d = and i32 %h, 32; %r = «lshr|shl» i32 %d, 1; ret i32 %r; b:; ret i32 0""",
    "count": f"""{HASH}; %d = xor i32 %h, -540949818
        %r = call i32 @llvm.ctlz(i32 %d, i1 «false|true»); ret i32 %r""",
    "loaded": f"%x = load i32, ptr %p; {IS_KEY}; %r = select i1 %key, i32 «1|2», i32 0; ret i32 %r",
    "answer": f"%x = call i32 @g(); {IS_KEY}; %r = select i1 %key, i32 «1|2», i32 0; ret i32 %r",
}


@pytest.mark.parametrize("body", MISSED.values(), ids=MISSED)
def test_inputs_are_found_for_what_sampling_missed_in_assembly(llvm, body):
    parameter = "ptr %p" if body.startswith("%x =") else "i32 %x"
    case = f"define i32 @f({parameter}) {{ {body} }}; declare hidden i32 @g()"
    source, found = environments(side(case, 1), "-mcpu=gfx900")["f"], []
    for number, budget in ((1, 1), (2, 0), (2, 1)):
        command = [llvm / "llc", "-mtriple=amdgcn", "-mcpu=gfx900"]
        code = subprocess.run(command, input=side(case, number), capture_output=True, text=True)
        found.append(judge(source, Listing(code.stdout), Trials(proof_budget=budget)).verdict.value)
    assert found == [AGREES, AGREES, DIFFERS]


def test_a_block_is_named_unless_it_was_run_or_is_dead(harness):
    def named(condition, *options):
        body = f"{condition}; br i1 %key, label %rare, label %b; rare:; ret i32 1; b:; ret i32 0"
        case = OF_THE_LIBRARY.replace("{}", body)
        report = harness("verify", "-v", *options, *modules(case)).stdout
        assert "1 sampled" in report
        return "neither run nor shown to be dead: %rare" in report

    assert named(IS_KEY, "--proof-budget=0") and not named(IS_KEY)
    assert not named("%odd = or i32 %x, 1; %key = icmp eq i32 %odd, 0")
    square = "%w = zext i32 %x to i256; %p = mul i256 %w, %w"
    assert named(f"{square}; %q = urem i256 %p, {3**40}; %key = icmp eq i256 %q, 5")


@pytest.mark.parametrize(
    "parameter, start",
    [
        ("ptr byval(i8) %p", "store i8 0, ptr %p"),
        ("bfloat %b", "%sum = fadd bfloat %b, %b"),
        ("ptr %p", "%l = load i8, ptr %p, !invariant.load !{}"),
        ("i8 %n", "«%p = call ptr @malloc(i64 4); call void @free(ptr %p)|»"),
        ("i8 %n", INVOKE),
    ],
)
def test_without_a_proof_the_outputs_own_comparisons_are_tried(parameter, start):
    case = f"""define i1 @f(i32 %x, {parameter}) personality ptr @g {{ {start}
        «|{IS_KEY}»; ret i1 «false|%key» }}
        declare void @g(); declare ptr @malloc(i64); declare void @free(ptr)"""
    assert verdict(case).verdict.value == DIFFERS


def test_a_witness_is_varied():
    """The solver knows nothing of these two functions, and may try them where they agree."""
    case = f"""define float @f(i32 %x, float %y) {{ {IS_KEY}
        %a = call float @llvm.amdgcn.«rcp|rsq»(float %y)
        %r = select i1 %key, float %a, float 0.0; ret float %r }}"""
    assert verdict(case).verdict.value == DIFFERS


def test_pointers_are_drawn_close_together_at_the_offsets_in_use():
    case = """define i8 @f(ptr %to, ptr %from) { %at = getelementptr i8, ptr %from, i64 {}
        %early = load i8, ptr %at; %next = getelementptr i8, ptr %to, i64 0; store i8 77, ptr %next
        %late = load i8, ptr %at; ret i8 «%late|%early» }"""
    for offset in (3, -12, 200):
        sides = [environments(side(case.replace("{}", str(offset)), n))["f"] for n in (1, 2)]
        assert judge(*sides, Trials(proof_budget=0)).verdict.value == DIFFERS


def test_an_input_is_found_on_which_a_loop_never_ends():
    case = f"""define void @f(i32 noundef %x) «|willreturn» {{ {IS_KEY}; br label %l
        l:; br i1 %key, label %l, label %e; e:; ret void }}"""
    assert verdict(case).verdict.value == NOT_CHECKED


def test_sampling_too_lets_no_call_change_a_constant():
    case = """@g = external {} i32; declare void @h(); define i32 @f() { %a = load i32, ptr @g
        call void @h(); %b = load i32, ptr @g; ret i32 «%b|%a» }"""
    for kind, expected in (("constant", AGREES), ("global", DIFFERS)):
        sides = [environments(side(case.replace("{}", kind), n))["f"] for n in (1, 2)]
        assert judge(*sides, Trials(proof_budget=0)).verdict.value == expected
