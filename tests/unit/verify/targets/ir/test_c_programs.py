"""Ordinary C, before and after LLVM's `-O2`."""

import subprocess
from collections import Counter
from pathlib import Path

from verifying import AGREES, DIFFERS, environments, in_modules

from harness.runner.parallel import in_parallel
from harness.verify import reports

PROGRAMS = sorted((Path(__file__).parents[3] / "Inputs/c").glob("*.c"))
UNOPTIMISED = (
    "--target=x86_64-linux-gnu -O2 -Xclang -disable-llvm-passes -S -emit-llvm -o -".split()
)


def verdicts(work):
    llvm, program = work
    before = subprocess.check_output([llvm / "clang", *UNOPTIMISED, program], text=True)
    after = subprocess.check_output([llvm / "opt", "-S", "-O2"], input=before, text=True)
    cells, functions = in_modules(before, after, "-O2"), environments(before, "-mtriple=x86_64")
    external = [name for name, each in functions.items() if not each.module.is_local(name)]
    return cells, external


def test_external_functions_agree(llvm):
    counts, faults = Counter(), []
    for cells, external in in_parallel(verdicts, [(llvm, each) for each in PROGRAMS], "C", 2):
        counts.update(cells[name].verdict.value for name in external)
        faults += [
            f"@{n}: {reports.described(each)}" for n, each in cells.items() if each.is_mismatch
        ]
    print(dict(counts))
    assert not faults and DIFFERS not in counts
    assert len(PROGRAMS) == 20 and counts[AGREES] >= 0.9 * counts.total() >= 60
