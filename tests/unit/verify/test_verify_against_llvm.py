"""`harness verify` on what LLVM 22 makes of its own tests."""

import random
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path

import mutations
import pytest
from transcripts import llvm_tools, transcript_of
from verifying import AGREES, DIFFERS, environments, judge, with_body

from harness.errors import Error
from harness.verify.suite.cells import Request, subjects, verify
from harness.verify.suite.modules import Share
from harness.verify.targets.amdgpu.listing import Listing
from harness.verify.verdicts import Trials

PAGE = (Path(__file__).parents[3] / "docs/llvm-faults.md").read_text()
MISCOMPILES, CRASHES = (
    {re.search(r"define .*@(\w+)", ir)[1]: ir for ir in re.findall("(?s)```llvm\n(.*?)```", part)}
    for part in PAGE.split("## Crashes")
)
IN_MLIR = {
    re.search(r"@(\w+)", text)[1]: text for text in re.findall("(?s)```mlir\n(.*?)```", PAGE)
}
DESCRIPTIONS = dict(
    re.findall(r"(?m)^(\w+) +(.*)", Path(__file__).with_name("llvm_faults.txt").read_text())
)
# The functions among the counted cases that show one of those, and which one.
WRONG_IN_LLVM = {
    r"mixlo_fptrunc\w*": "truncated_product",
    r"denorm_snan_fmul_neg1_to_fneg|v_fneg_(\w+)_multi_use_\1_f16": "two_half_products",
}


@pytest.fixture(scope="module")
def tools(llvm):
    return llvm_tools(llvm, "opt", "llc")


def on_one_line(report):
    """As llvm_faults.txt has it."""
    without_bits = re.sub(r"0x\w+ \((.*?)\)", r"\1", report)
    return " ".join(" ".join(line.split()) + ";" for line in without_bits.splitlines())


def assert_is_described(name, verified):
    assert verified.returncode == 1
    assert f"differs: @{name} " in verified.stdout
    assert verified.stdout.endswith("0 agree, 1 differ, 0 not checked\n")
    assert re.search(DESCRIPTIONS[name], on_one_line(verified.stdout)), verified.stdout


def test_every_fault_on_the_page_is_tested():
    assert DESCRIPTIONS.keys() == MISCOMPILES.keys() | IN_MLIR.keys() | CRASHES.keys()
    assert len(DESCRIPTIONS) == PAGE.count("\n### ")


@pytest.mark.parametrize("name", MISCOMPILES)
def test_documented_miscompile_is_found(harness, tmp_path, llvm, qemu, name):
    (test := tmp_path / "fault.ll").write_text(MISCOMPILES[name])
    theirs = harness("verify", test, "--opt-binary", llvm / "opt", "--llc-binary", llvm / "llc")
    assert_is_described(name, theirs)
    ours = harness("verify", test)
    assert ours.returncode == 0 or re.search("cannot compile|unknown pass|triple", ours.stderr)


@pytest.mark.parametrize("name", IN_MLIR)
def test_documented_fault_of_mlir_is_found(harness, mlir_opt, name):
    Path("fault.mlir").write_text(IN_MLIR[name])
    assert_is_described(name, harness("verify", "fault.mlir"))


@pytest.mark.parametrize("name", CRASHES)
def test_documented_crash_is_found(harness, llvm, name):
    Path("fault.ll").write_text(CRASHES[name])
    report = harness("reduce", "fault.ll", "--llc-binary", llvm / "llc").stdout
    assert re.search(f": crash in .*{DESCRIPTIONS[name]}", report), report
    assert "nothing to reduce" in harness("reduce", "fault.ll").stderr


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


def is_known_fault(cell):
    report = on_one_line(cell.report())
    return any(
        re.fullmatch(names, cell.function) and re.search(DESCRIPTIONS[fault], report)
        for names, fault in WRONG_IN_LLVM.items()
    )


def test_no_false_alarms(cases, tools, fuzz_scale):
    counts, request = Counter(), Request(share=Share(0, max(1, 4 // fuzz_scale)))
    for subject, names in counted_calls(cases, tools):
        for cell in verify(subject, request):
            if cell.function in names:
                counts[cell.verdict.value] += 1
                assert cell.verdict.value != DIFFERS or is_known_fault(cell), cell.report()
    print(counts)
    assert counts.total() >= 450
    assert counts[AGREES] >= 0.98 * counts.total()


def all_mutants(cases, tools):
    for subject, names in counted_calls(cases, tools):
        call = subject.call
        output, options = call.output.decode(), " ".join(call.command.words[1:])
        sources = environments(call.input.decode(), options)
        if call.command.program == "llc":
            bodies, kinds, rest = Listing(output).bodies, mutations.ASSEMBLY, output
        else:
            definition = re.compile(r"^define [^@]*@([\w.]+).*?^}", re.M | re.S)
            bodies = {found[1]: found[0] for found in definition.finditer(output)}
            kinds, rest = mutations.IR, definition.sub("", output)
        for name in sorted(names):
            for kind, line, text in mutations.mutants(bodies[name], kinds):
                yield sources[name], kind, line, bodies[name], text, rest


def verdict_on(source, original, text, rest):
    """`rest` is the module around a function's IR, or the whole listing."""
    if original.startswith("define"):
        output = environments(text + rest)[source.function.name]
    else:
        output = with_body(rest, source.function.name, text)
    return judge(source, output, Trials()).verdict.value


def test_mutants_are_caught(cases, tools, fuzz_scale):
    mutants, counts = list(all_mutants(cases, tools)), Counter()
    sample = random.Random(0).sample(mutants, min(200 * fuzz_scale, len(mutants)))
    for source, kind, line, original, mutant, rest in sample:
        with suppress(Error):  # the mutant is no valid IR
            if verdict_on(source, original, original, rest) == AGREES:
                counts[verdict := verdict_on(source, original, mutant, rest)] += 1
                if verdict != DIFFERS:
                    print(verdict, kind, source.function.name, line, sep=" | ")
    print(counts)
    assert counts.total() >= 0.8 * len(sample) >= 160
    assert counts[DIFFERS] >= 0.95 * counts.total()
