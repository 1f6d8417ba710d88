"""What ten times the size costs in time and in memory, and FileCheck's hard cases beside LLVM's.

usage: python benchmarks/scale.py [BINDIR]
"""

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from speed import SCRIPTS, llvm_folder

GROWTH, FILECHECK_MEGABYTES, BESIDE_LLVM = 12, 500, 3
Command = list[str | Path]

# A child starts with its parent's memory on its account, so a small process must be the parent.
_METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(status, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def measure(command: Command, status: int = 0, rounds: int = 3) -> tuple[float, float]:
    """The median seconds, and the megabytes of the largest process."""
    samples = []
    for _ in range(rounds):
        done = subprocess.run([sys.executable, "-c", _METER, *command], capture_output=True)
        outcome, seconds, kilobytes = map(float, done.stdout.split())
        if outcome != status:
            sys.exit(f"{' '.join(map(str, command))} exited with {outcome:.0f}")
        samples.append((seconds, kilobytes / 1024))
    return statistics.median(seconds for seconds, _ in samples), samples[0][1]


def filecheck(checks: list[str], lines: list[str]) -> Command:
    Path("checks").write_text("\n".join([*checks, ""]))
    Path("input").write_text("\n".join([*lines, ""]))
    return [SCRIPTS / "harness-filecheck", "checks", "--input-file=input"]


def directives(count: int) -> Command:
    checks, lines = [], []
    for n in range(count):
        if n % 20 == 0:
            checks.append(f"; CHECK-LABEL: @f{n}(")
            lines.append(f"define void @f{n}(i32 %x) {{")
        else:
            used = "%x" if n % 20 == 1 else f"[[V{n % 20 - 1}]]"
            checks.append(f"; CHECK-NEXT:    [[V{n % 20}:%.*]] = add i32 {used}, {n}")
            lines.append(f"  %v{n} = add i32 {'%x' if n % 20 == 1 else f'%v{n - 1}'}, {n}")
    return filecheck(checks, lines)


def input_lines(count: int) -> Command:
    lines = [f"\tv_add_f32_e32 v{n % 200}, v{n % 7}, v1" for n in range(count)]
    return filecheck(["CHECK-NOT: v_add_f32_e32 s{{[0-9]+}}", "CHECK: end"], [*lines, "end"])


def module(tool: str, functions: int, length: int) -> Command:
    steps = [
        f"%n{n} = fneg float %v{n}\n%w{n} = insertelement <2 x float> %u, float %n{n}, i32 0\n"
        f"%e{n} = extractelement <2 x float> %w{n}, i32 0\n%v{n + 1} = fmul float %e{n}, %b"
        for n in range(length // 4)
    ]
    body = "\n".join([*steps, f"ret float %v{len(steps)}"])
    header = "define float @f{}(float %v0, float %b, <2 x float> %u)"
    Path("in.ll").write_text(
        "".join(f"{header.format(n)} {{\n{body}\n}}\n" for n in range(functions))
    )
    options = ["-S", "-passes=instcombine"] if tool == "opt" else ["-mcpu=gfx1100"]
    return [SCRIPTS / "harness", tool, "-mtriple=amdgcn", *options, "in.ll", "-o", "-"]


def suite(count: int) -> Command:
    folder = Path(f"suite{count}")
    subprocess.run([SCRIPTS / "harness", "init", folder], check=True, capture_output=True)
    for n in range(1, count):
        (folder / f"test{n}.ll").write_bytes((folder / "first.ll").read_bytes())
    return [SCRIPTS / "lit", "-s", folder]


def dag_group(count: int) -> Command:
    checks = [f"CHECK-DAG: store v{{{{[0-9]+}}}}, offset:{n * 7 % count};" for n in range(count)]
    return filecheck(checks, [f"store v{n % 99}, offset:{n};" for n in range(count)])


def same_dag_group(count: int) -> Command:
    return filecheck(["CHECK-DAG: store"] * count, ["store v0"] * count)


def mismatch(count: int) -> Command:
    wanted = "CHECK: v_add_f32_e32 v{{[0-9]+}}, v1, v2 dst_sel:WORD_1 dst_unused:UNUSED_PAD"
    lines = [f"\tv_add_f32_e32 v{n % 200}, v{n % 7}, v1 dst_sel:DWORD" for n in range(count)]
    return filecheck([wanted], lines)


SIZES: list[tuple[str, int, Callable[[int], Command]]] = [
    ("Directives", 20_000, directives),
    ("Lines of input", 100_000, input_lines),
    ("Functions, `opt`", 500, lambda count: module("opt", count, 8)),
    ("Functions, `llc`", 500, lambda count: module("llc", count, 8)),
    ("Instructions in a function, `opt`", 1_000, lambda count: module("opt", 1, count)),
    ("Instructions in a function, `llc`", 1_000, lambda count: module("llc", 1, count)),
    ("Files in a suite", 300, suite),
]
HARD_CASES = [
    ("5,000 CHECK-DAGs with a regex", dag_group, 5_000, 0),
    ("2,000 equal CHECK-DAGs", same_dag_group, 2_000, 0),
    ("A mismatch in 100,000 lines", mismatch, 100_000, 1),
]


def main(llvm: Path) -> int:
    is_met = []
    print("| Ten times the | From | Time | Memory |\n|---|---|---|---|")
    for name, size, make in SIZES:
        rounds = 1 if make is suite else 3
        small, large = (measure(make(count), rounds=rounds) for count in (size, 10 * size))
        slower, larger = (after / before for before, after in zip(small, large))
        is_met += [max(slower, larger) <= GROWTH]
        is_met += [large[1] < FILECHECK_MEGABYTES] * (make is directives)
        growth = f"{slower:.1f}x ({large[0]:.1f} s) | {larger:.1f}x ({large[1]:.0f} MB)"
        print(f"| {name} | {size:,} | {growth} |", flush=True)
    print("\n| FileCheck on | Ours | LLVM's | Ratio |\n|---|---|---|---|")
    for name, make, size, status in HARD_CASES:
        ours = make(size)
        first, second = (
            measure(each, status)[0] for each in (ours, [llvm / "FileCheck", *ours[1:]])
        )
        is_met += [first / second <= BESIDE_LLVM]
        print(f"| {name} | {first:.2f} s | {second:.2f} s | {first / second:.2f} |", flush=True)
    return int(not all(is_met))


if __name__ == "__main__":
    programs = llvm_folder(sys.argv[1:]).absolute()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.exit(main(programs))
