"""`harness verify` on what LLVM 22 makes of its own tests."""

import random
import re
from collections import Counter
from contextlib import suppress

import mutations
import pytest
from transcripts import llvm_tools, transcript_of
from verifying import AGREES, DIFFERS, environments

from harness.errors import Error
from harness.verify.amdgpu.syntax import function_bodies
from harness.verify.cells import Request, subjects, verify
from harness.verify.judge import Trials, judge

HALVES = "half %a, half %b, half %c"
# Each is wrong in LLVM 22, and right in ours.
MISCOMPILES = {
    "negated_legacy_multiply": (
        "fiji",
        """float @f(float %a, float %b) {
        %product = call float @llvm.amdgcn.fmul.legacy(float %a, float %b)
        %r = fneg float %product""",
    ),
    "half_product_fused_without_contract": (
        "gfx900 -denormal-fp-math-f32=preserve-sign",
        """float @f(half %a, half %b, float %c) {
        %product = fmul half %a, %b
        %wide = fpext half %product to float
        %r = fsub float %wide, %c""",
    ),
    "half_fma_rounded_twice": (
        "hawaii",
        f"half @f({HALVES}) {{\n%r = call half @llvm.fma({HALVES})",
    ),
    "excess_precision": (
        "hawaii",
        f"half @f({HALVES}) {{\n%product = fmul half %a, %b\n%r = fmul half %product, %c",
    ),
    "truncated_product_loses_its_sign": (
        "gfx906",
        """half @f(float %a, float %b) {
        %product = fmul float %a, %b
        %r = fptrunc float %product to half""",
    ),
}
# The functions among the counted cases that show the last two.
WRONG_IN_LLVM = r"mixlo_fptrunc\w*|denorm_snan_fmul_neg1_to_fneg|v_fneg_(\w+)_multi_use_\1_f16"


@pytest.fixture(scope="module")
def tools(llvm):
    return llvm_tools(llvm, "opt", "llc")


@pytest.mark.parametrize(("cpu", "function"), MISCOMPILES.values(), ids=MISCOMPILES)
def test_miscompile_is_found(harness, tmp_path, llvm, cpu, function):
    ending = f"ret {function.split()[0]} %r }}"
    test = tmp_path / "test.ll"
    test.write_text(f"; RUN: llc -mtriple=amdgcn -mcpu={cpu} < %s\ndefine {function}\n{ending}")
    assert harness("verify", test, "--llc-binary", llvm / "llc").returncode == 1
    assert harness("verify", test).returncode == 0


def counted_calls(cases, tools):
    """Each call of a compiler in the cases, with the functions that count under it."""
    for path in sorted([*cases.glob("core/*.ll"), *cases.glob("upstream/*/*.ll")]):
        transcript, listing = transcript_of(path, **tools), path.with_suffix(".cells")
        cells = listing.read_text().splitlines() if listing.exists() else None
        numbers = [run.number for run in transcript.script.lines]
        for subject in subjects(transcript):
            number = numbers.index(subject.run_line)
            names = {f for f in subject.functions if cells is None or f"{number} {f}" in cells}
            if names and "-global-isel" not in subject.call.command.words:
                yield subject, names


def test_no_false_alarms(cases, tools):
    counts = Counter()
    for subject, names in counted_calls(cases, tools):
        for cell in verify(subject, Request()):
            if cell.function in names:
                counts[cell.verdict.value] += 1
                is_known = re.fullmatch(WRONG_IN_LLVM, cell.function)
                assert cell.verdict.value != DIFFERS or is_known, cell.report()
    print(counts)
    assert counts[AGREES] >= 0.98 * counts.total()


def all_mutants(cases, tools):
    for subject, names in counted_calls(cases, tools):
        call = subject.call
        output, options = call.output.decode(), " ".join(call.command.words[1:])
        sources = environments(call.input.decode(), options)
        if call.command.program == "llc":
            bodies, kinds, rest = function_bodies(output), mutations.ASSEMBLY, None
        else:
            definition = re.compile(r"^define [^@]*@([\w.]+).*?^}", re.M | re.S)
            bodies = {found[1]: found[0] for found in definition.finditer(output)}
            kinds, rest = mutations.IR, definition.sub("", output)
        for name in sorted(names):
            for kind, line, text in mutations.mutants(bodies[name], kinds):
                yield sources[name], kind, line, bodies[name], text, rest


def verdict_on(source, text, rest):
    """`rest` is the module around a function's IR, and None for assembly."""
    output = text if rest is None else environments(text + rest)[source.function.name]
    return judge(source, output, Trials()).verdict.value


def test_mutants_are_caught(cases, tools, fuzz_scale):
    mutants, counts = list(all_mutants(cases, tools)), Counter()
    sample = random.Random(0).sample(mutants, min(500 * fuzz_scale, len(mutants)))
    for source, kind, line, original, mutant, rest in sample:
        with suppress(Error):  # the mutant is no valid IR
            if verdict_on(source, original, rest) == AGREES:
                counts[verdict := verdict_on(source, mutant, rest)] += 1
                if verdict != DIFFERS:
                    print(verdict, kind, source.function.name, line, sep=" | ")
    print(counts)
    assert counts[DIFFERS] >= 0.95 * counts.total()
