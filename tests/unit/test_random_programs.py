"""Random functions compile, assemble, and compute what their IR says, whichever rules are on."""

import random
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from programs import PROCESSORS, Program

from harness.backend import all_rules

BATCH = 25
RULES = sorted(rule.name for rule in all_rules())


def batch(number):
    """A test file. In every other one, some of the rules are off."""
    chance, cpu = random.Random(number), PROCESSORS[number % len(PROCESSORS)]
    off = [name for name in RULES if number % 2 and chance.random() < 0.3]
    options = [f"-mcpu={cpu}", *[f"--disable-rule={','.join(off)}"] * bool(off)]
    options += ["-mattr=-flat-for-global"] * (cpu in ("tonga", "gfx700"))
    seeds = range(number * BATCH, (number + 1) * BATCH)
    return cpu, options, "\n".join(Program(seed, f"seed{seed}", cpu).text() for seed in seeds)


@pytest.mark.parametrize("part", range(2))
def test_random_programs(harness, llvm, fuzz_scale, part):
    counts, batches = Counter(), 10 * fuzz_scale
    for number in range(part * batches, (part + 1) * batches):
        cpu, options, functions = batch(number)
        options += ["-mtriple=amdgcn", "-verify-machineinstrs"]
        Path("test.ll").write_text(f"; RUN: llc {' '.join(options)} < %s\n{functions}")
        compiled = harness("llc", *options, "test.ll")
        assert (compiled.returncode, compiled.stderr) == (0, ""), number
        assemble = [llvm / "llvm-mc", "-triple=amdgcn", f"-mcpu={cpu}", "-filetype=obj", "test.s"]
        assert subprocess.run(assemble, capture_output=True).stderr == b"", number
        verified = harness("verify", "test.ll", "--asm=test.s")
        assert verified.returncode == 0, verified.stdout + verified.stderr
        agreeing = int(verified.stdout.splitlines()[-1].split()[0])
        counts.update(checked=agreeing, unchecked=BATCH - agreeing)
    print(counts)
    assert counts["checked"] >= 0.95 * counts.total()
