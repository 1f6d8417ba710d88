"""Nothing that is proved differs under sampling, and a plain counterexample replays.

The pairs are neighbours of our tests' functions with what `opt` makes of them, and each of those
outputs changed once more. HARNESS_FUZZ_SCALE=100 tries 100 seeds, or 20,000 neighbours.
"""

import os
from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from transcripts import llvm_tools, transcript_of
from verifying import AGREES, DIFFERS, PROVED, environments, judge, proof_of

from harness.cache import Cache
from harness.errors import Error
from harness.files import decode
from harness.fuzz.module import parts_of, renamed
from harness.fuzz.neighbours import neighbour
from harness.fuzz.plans import source_of
from harness.ir.source import Source
from harness.verify.suite.subjects import subjects
from harness.verify.verdicts import Trials

NEIGHBOURS = 200
SAMPLING = Trials(256, is_capped=True, is_patient=False, proof_budget=0)
TARGET = "-mtriple=amdgcn -mcpu=gfx1010"
RUN_LINE = (
    f"; RUN: opt -S {TARGET} -passes='instcombine<no-verify-fixpoint>,simplifycfg,gvn' < %s\n"
)


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", range(int(os.environ.get("HARNESS_FUZZ_SCALE", 1))))


@pytest.fixture(scope="module")
def sources(root, llvm, tmp_path_factory):
    """Each test under LLVM's `opt`, which folds more than ours."""
    folder, found = tmp_path_factory.mktemp("sources"), []
    for path in sorted(root.glob("tests/*/*.ll")):
        lines = [line for line in path.read_text().splitlines(True) if not line.startswith(";")]
        (copy := folder / path.name).write_text(RUN_LINE + "".join(lines))
        for subject in subjects(transcript_of(copy, **llvm_tools(llvm, "opt"))):
            if (source := source_of(subject, 60, Cache())).functions:
                found.append(source)
    return found


def pairs(source, count, chance):
    """The text of a neighbour's module, of its output, and of a mutant of that."""
    bench, names = source.bench, chance.choices(list(source.functions), k=count)
    for name in names:
        text = renamed(neighbour(bench.parts.function(name), bench.parts, bench.call, chance), "f")
        before = bench.parts.around([text])
        if not (call := bench.call.again((), before.encode(), 60)).status:
            parts = parts_of(Source("output", call.output), "amdgcn", "")
            mutant = neighbour(parts.function("f"), parts, call, chance)
            yield before, decode(call.output), parts.around([renamed(mutant, "f")])


def test_what_is_proved_agrees(sources, seed):
    """Only a pair that differs can be wrongly proved. Some others show that there are proofs."""
    counts, chance = Counter(), Random(seed)
    while counts["neighbours"] < NEIGHBOURS:
        for before, *outputs in pairs(chance.choice(sources), 4, chance):
            counts["neighbours"] += 1
            source = environments(before, TARGET)["f"]
            for after in outputs:
                with suppress(Error):  # the mutant is no valid IR
                    sides = source, environments(after, TARGET)["f"]
                    sampled = judge(*sides, SAMPLING)
                    verdict = sampled.verdict.value
                    if verdict == DIFFERS or (verdict == AGREES and counts[PROVED, AGREES] < 5):
                        counts[proof_of(*sides), verdict] += 1
                    assert not counts[PROVED, DIFFERS], f"{before}\n{after}\n{sampled.detail}"
    print(*sorted(counts.items(), key=str), sep="\n")
    assert counts[PROVED, AGREES] == 5 and counts[DIFFERS, DIFFERS] >= 0.2 * NEIGHBOURS
