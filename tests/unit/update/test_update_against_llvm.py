"""harness update on LLVM's own generated tests, with LLVM 22 as the compiler."""

import re
import subprocess
from pathlib import Path

import pytest
from transcripts import llvm_tools, transcript_of

from harness.update.header import is_generated

DIRECTIVE = re.compile(r"^; (?!RUN|NOTE|FIXME|TODO)[A-Z][\w-]*:.*\n(;\n)?", re.M)
DEFINITION = re.compile(r"^define [^@]*@([\w.]+)\(.*\n((?:;.*\n)*)", re.M)
GENERATED = [
    *(f"CodeGen/{name}.ll" for name in ("cvt_f32_ubyte", "fpext-free", "mad-mix", "mad-mix-lo")),
    *(f"CodeGen/{name}.ll" for name in ("mad-mix-hi", "fneg-combines.f16", "fneg-combines.new")),
    *(f"InstCombine/{name}.ll" for name in ("amdgcn-demanded-vector-elts", "amdgcn-intrinsics")),
    "InstCombine/image-d16.ll",
]


@pytest.mark.parametrize("version", range(1, 6))
@pytest.mark.parametrize("strip", [False, True])
def test_each_version_byte_for_byte(harness, cases, version, strip):
    published = (cases / f"update/version-{version}.ll").read_text()
    Path("t.ll").write_text(DIRECTIVE.sub("", published) if strip else published)
    assert harness("update", "t.ll").returncode == 0
    assert Path("t.ll").read_text() == published


def blocks(comments):
    """A function's checks, by prefix."""
    return {
        block.partition("-LABEL")[0][2:]: block
        for block in comments.removesuffix(";\n").split(";\n")
        if "-LABEL" in block
    }


@pytest.mark.parametrize("name", GENERATED)
def test_upstream_file_is_regenerated(harness, llvm, cases, name):
    path = cases / "upstream" / name
    assert is_generated(path.read_text())
    tools = llvm_tools(llvm)
    first = transcript_of(path, **tools)
    published = first.script.file
    crashes = [first.script.line_of(call.site) for call in first.compilers if call.status]
    assert all("-global-isel" in run.written for run in crashes)
    lines = [
        line for n, line in enumerate(published.lines, 1) if all(n not in r.lines for r in crashes)
    ]
    Path("t.ll").write_text(DIRECTIVE.sub("", "".join(lines)))

    binaries = [f"--{tool}-binary={llvm / tool}" for tool in ("opt", "llc")]
    binaries.append("--no-verify")  # these files record some of LLVM's miscompiles
    result = harness("update", *binaries, "t.ll")
    if result.returncode:
        assert "--fix-prefixes writes them" in result.stderr
        assert harness("update", *binaries, "--fix-prefixes", "t.ll").returncode == 0

    last = transcript_of("t.ll", checks=True, **tools)
    assert last.outcome.code == "PASS"
    updated, outputs = last.script.file, [(call.command, call.input) for call in last.checkers]
    ours = {name: blocks(comments) for name, comments in DEFINITION.findall(updated.text)}
    assert outputs and updated.functions
    for run, _ in outputs:
        assert all(len(ours[name].keys() & run.prefixes) == 1 for name in updated.functions)

    # Where LLVM 22 still meets a function's published checks, we must have written the same.
    in_use = {prefix for run, _ in outputs for prefix in run.prefixes}
    for function, comments in DEFINITION.findall(published.text):
        theirs = {prefix: block for prefix, block in blocks(comments).items() if prefix in in_use}
        if all(still_meets(llvm, theirs, run, output) for run, output in outputs):
            assert len(ours[function]) == len(theirs), function
            for (prefix, block), (their_prefix, their_block) in zip(
                ours[function].items(), theirs.items()
            ):
                # A prefix that was shared with a line that crashes can be used now.
                if any(prefix in run.commands[-1].prefixes for run in crashes):
                    block = block.replace(f"; {prefix}", f"; {their_prefix}")
                assert block == their_block, function


def still_meets(llvm, blocks, run, output):
    checks = "".join(block for prefix, block in blocks.items() if prefix in run.prefixes)
    Path("checks").write_text(re.sub(r"(?m)-NEXT:.*", r"\g<0>{{ *(;.*)?$}}", checks))
    prefixes = f"--check-prefixes={','.join(run.prefixes)}"
    command = [llvm / "FileCheck", "checks", prefixes, "--allow-unused-prefixes"]
    return subprocess.run(command, input=output, capture_output=True).returncode == 0
