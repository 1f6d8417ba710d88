"""What a cell of CPU code costs beside one of AMDGPU code, as a ratio of medians from one run.

usage: python benchmarks/cells.py SHARED [EVERY]

SHARED has the outside tests, as for .ci/run; EVERY takes only each so-manieth file. A cell costs
its file's time over the cells that are judged there, so it has its share of assembling, linking and
starting QEMU. The two kinds of file take turns in one process, without the cache.
"""

import os
import re
import shlex
import statistics
import subprocess
import sys
import time
from pathlib import Path

from harness.ir.source import Source
from harness.runner.command import Command
from harness.verify.suite.modules import Request, judgements
from harness.verify.toolchain import Toolchain
from harness.verify.verdicts import Verdict

TARGET = 2


def costs(path: Path) -> list[float]:
    data = path.read_bytes()
    options = shlex.split(re.findall(r"; RUN: llc (.*)< %s", data.decode())[0])
    compiled = subprocess.run(["llc-22", *options], input=data, capture_output=True)
    if compiled.returncode:
        return []
    sides = Source(str(path), data), Source("output", compiled.stdout)
    request, start = Request(toolchain=Toolchain(os.environ["PATH"])), time.perf_counter()
    found = judgements(*sides, Command(("llc", *options)), request).values()
    judged = sum(each.verdict is not Verdict.NOT_CHECKED for each in found)
    return [(time.perf_counter() - start) / judged] * judged if judged else []


def main(shared: str, every: str = "1") -> int:
    work = []
    for kind in ("cpus", "amdgpu"):
        files = sorted(Path(shared, "corpus", kind).rglob("*.ll"))[:: int(every)]
        work += [(number / len(files), kind, path) for number, path in enumerate(files)]
    times: dict[str, list[float]] = {"cpus": [], "amdgpu": []}
    for _, kind, path in sorted(work):
        times[kind] += costs(path)
    medians = {kind: statistics.median(own) for kind, own in times.items()}
    for kind, median in medians.items():
        print(f"{kind}: {1000 * median:.1f} ms, the median of {len(times[kind])} cells")
    ratio = medians["cpus"] / medians["amdgpu"]
    print(f"ratio {ratio:.2f}, at most {TARGET}")
    return ratio > TARGET


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
