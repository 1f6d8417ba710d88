"""One line of LLVM's code for its AMDGPU tests is changed, and the judge should notice."""

import random
import re
import shlex
import subprocess
from collections import Counter, defaultdict

import mutations
from verifying import AGREES, DIFFERS, environments, judge, with_body

from harness.errors import Error
from harness.verify.targets.amdgpu.listing import Listing
from harness.verify.verdicts import Trials

KINDS = mutations.ASSEMBLY | mutations.ON_WAVES
TRIALS = Trials(200)


def compiled(paths, llc):
    for path in paths:
        text = path.read_text(errors="replace")
        words = shlex.split(re.search(r"RUN: llc(.*)", text)[1].partition(" | ")[0])
        options = [word for word in words if word not in ("<", "%s")]
        run = subprocess.run([llc, *options], input=text, capture_output=True, text=True)
        try:
            yield environments(text, " ".join(options)), run.stdout
        except Error:
            continue


def test_mutants_of_whole_waves_are_caught(cases, llvm, fuzz_scale):
    paths = sorted((cases.parent / "corpus/amdgpu").glob("*.ll"))[:: max(12 // fuzz_scale, 1)]
    by_kind, verdicts, counts = defaultdict(list), {}, defaultdict(Counter)
    for sources, assembly in compiled(paths, llvm / "llc"):
        for name, body in Listing(assembly).bodies.items():
            if name in sources and body.count("\n") < 300:
                for kind, line, mutant in mutations.mutants(body, KINDS):
                    by_kind[kind].append((sources[name], assembly, line, mutant))
    total = sum(map(len, by_kind.values()))
    for kind, mutants in by_kind.items():
        random.Random(0).shuffle(mutants)
        for source, assembly, line, mutant in mutants:
            if counts[kind].total() == 5 * fuzz_scale:
                break
            if source.function not in verdicts:
                verdicts[source.function] = judge(source, Listing(assembly), TRIALS).verdict.value
            if verdicts[source.function] == AGREES:
                output = with_body(assembly, source.function.name, mutant)
                counts[kind][verdict := judge(source, output, TRIALS).verdict.value] += 1
                if verdict != DIFFERS:
                    print(verdict, kind, source.function.name, line, sep=" | ")
    shares = {kind: own[DIFFERS] / own.total() for kind, own in counts.items() if own}
    for kind, share in shares.items():
        print(f"{kind}: {share:.1%} of {counts[kind].total()}, from {len(by_kind[kind])}")
    overall = sum(share * len(by_kind[kind]) / total for kind, share in shares.items())
    print(f"all, weighted by their numbers: {overall:.1%}")
    assert overall >= 0.85
