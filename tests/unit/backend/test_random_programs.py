"""Random functions compile, assemble, and compute what their IR says, whichever rules are on."""

import random
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from harness.backend import all_rules
from harness.fuzz.plans import features_for
from harness.fuzz.programs import PROCESSORS, Program
from harness.fuzz.shaders import LDS, Shader

BATCH = 6
RULES = sorted(rule.name for rule in all_rules())


def batch(number, kind):
    """A test file. In every other one, some of the rules are off."""
    chance, cpu = random.Random(number), PROCESSORS[number % len(PROCESSORS)]
    off = [name for name in RULES if number % 2 and chance.random() < 0.3]
    options = [f"-mcpu={cpu}", *[f"--disable-rule={','.join(off)}"] * bool(off)]
    options += features_for(cpu, chance)
    seeds = range(number * BATCH, (number + 1) * BATCH)
    functions = (kind(seed, f"seed{seed}", cpu).text() for seed in seeds)
    return options, "\n".join([LDS, *functions])


@pytest.mark.parametrize("kind", [Program, Shader])
def test_random_programs(harness, llvm, fuzz_scale, kind):
    counts = Counter()
    for number in range(len(PROCESSORS) * fuzz_scale):
        options, functions = batch(number, kind)
        options += ["-mtriple=amdgcn", "-verify-machineinstrs"]
        Path("test.ll").write_text(f"; RUN: llc {' '.join(options)} < %s\n{functions}")
        compiled = harness("llc", *options, "test.ll")
        assert (compiled.returncode, compiled.stderr) == (0, ""), number
        assemble = [llvm / "llvm-mc", "-triple=amdgcn", "-filetype=obj", "test.s"]
        assemble += [option for option in options if option.startswith(("-mcpu", "-mattr"))]
        assert subprocess.run(assemble, capture_output=True).stderr == b"", number
        verified = harness("verify", "test.ll", "--asm=test.s", "--inputs=256")
        assert verified.returncode == 0, verified.stdout + verified.stderr
        agreeing = int(verified.stdout.splitlines()[-1].split()[0])
        counts.update(checked=agreeing, unchecked=BATCH - agreeing)
    print(counts)
    assert counts["checked"] >= (0.95 if kind is Program else 0.85) * counts.total()
