"""What ten times the size costs in time and in memory, and FileCheck's hard cases beside LLVM's.

usage: python benchmarks/scale.py [PATTERN...]

The patterns choose rows by their text. The hard cases, and some rows of `verify`, need LLVM 22,
its MLIR and QEMU.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from speed import FILECHECK, HARNESS, LIT, llvm_folder

GROWTH, FILECHECK_MEGABYTES, BESIDE_LLVM = 12, 500, 3
COMBINED = "opt -S -passes=instcombine"
FOR_GPU, FOR_CPU = "llc -mtriple=amdgcn -mcpu=gfx900", "llc -mtriple=x86_64"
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
        if "--json=coverage.json" in command:  # verifying takes longer, and would hide it
            seconds = json.loads(Path("coverage.json").read_text())["coverage"]["seconds"]
        samples.append((seconds, kilobytes / 1024))
    return statistics.median(seconds for seconds, _ in samples), samples[0][1]


def filecheck(checks: list[str], lines: list[str]) -> Command:
    Path("checks").write_text("\n".join([*checks, ""]))
    Path("input").write_text("\n".join([*lines, ""]))
    return [FILECHECK, "checks", "--input-file=input"]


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


def straight(functions: int, length: int) -> str:
    steps = [
        f"%n{n} = fneg float %v{n}\n%w{n} = insertelement <2 x float> %u, float %n{n}, i32 0\n"
        f"%e{n} = extractelement <2 x float> %w{n}, i32 0\n%v{n + 1} = fmul float %e{n}, %b"
        for n in range(length // 4)
    ]
    body = "\n".join([*steps, f"ret float %v{len(steps)}"])
    header = "define float @f{}(float %v0, float %b, <2 x float> %u)"
    return "".join(f"{header.format(n)} {{\n{body}\n}}\n" for n in range(functions))


def branches(blocks: int) -> str:
    """One `if` after another, on which the lanes differ."""
    steps = [
        f"b{n}:\n%v{n} = phi i32 [%w{n - 1}, %t{n - 1}], [%v{n - 1}, %b{n - 1}]\n"
        f"%c{n} = icmp ult i32 %v{n}, %limit\nbr i1 %c{n}, label %t{n}, label %b{n + 1}\n"
        f"t{n}:\n%w{n} = add i32 %v{n}, {n}\nbr label %b{n + 1}\n"
        for n in range(1, blocks // 2)
    ]
    return (
        "define i32 @f(i32 %v0, i32 %w0, i32 %limit, i1 %c) {\n"
        f"b0:\nbr i1 %c, label %t0, label %b1\nt0:\nbr label %b1\n{''.join(steps)}"
        f"b{blocks // 2}:\nret i32 %v{len(steps)}\n}}\n"
    )


def loops(depth: int) -> str:
    """Each within the last. They share one uniform counter, so that the registers suffice."""
    heads = [
        f"h{n}:\n%i{n} = phi i32 [%i{n - 1}, %h{n - 1}], [%next, %l{n}]\nbr label %h{n + 1}\n"
        for n in range(1, depth + 1)
    ]
    latches = [
        f"l{n}:\n%c{n} = icmp ult i32 %next, {depth + 1 - n}\n"
        f"br i1 %c{n}, label %h{n}, label %l{n - 1}\n"
        for n in range(depth, 0, -1)
    ]
    return (
        f"define i32 @f(i32 inreg %i0) {{\nh0:\nbr label %h1\n{''.join(heads)}"
        f"h{depth + 1}:\n%next = add i32 %i{depth}, 1\nbr label %l{depth}\n"
        f"{''.join(latches)}l0:\nret i32 %next\n}}\n"
    )


def compiled(tool: str, module: str) -> Command:
    Path("in.ll").write_text(module)
    options = ["-S", "-passes=instcombine"] if tool == "opt" else ["-mcpu=gfx1100"]
    return [HARNESS, tool, "-mtriple=amdgcn", *options, "in.ll", "-o", "-"]


def verified(module: str) -> Command:
    Path("in.ll").write_text(module)
    return [HARNESS, "verify", "--no-cache", "--ir=in.ll", "in.ll"]


def verified_under(run_line: str, text: str, name: str = "in.ll") -> Command:
    marker = "//" if name.endswith(".mlir") else ";"
    Path(name).write_text(f"{marker} RUN: {run_line} < %s\n{text}")
    tools = [f"--{tool}-binary={llvm_folder() / tool}" for tool in ("opt", "llc")]
    return [HARNESS, "verify", "--no-cache", "--jobs=1", *tools, name]


def copy_of_array(length: int) -> str:
    array = f"[{length} x i32]"
    return (
        "define void @f(ptr addrspace(1) %from, ptr addrspace(1) %to) {\n"
        f"%v = load {array}, ptr addrspace(1) %from\nstore {array} %v, ptr addrspace(1) %to\n"
        "ret void\n}\n"
    )


def sums(functions: int) -> str:
    """instcombine folds each, and it takes the solver to prove that right."""
    return "".join(
        f"define i32 @f{n}(i32 %x) {{\n%sum = add i32 %x, {n + 1}\n"
        f"%twice = mul i32 %sum, 2\n%r = sub i32 %twice, %x\nret i32 %r\n}}\n"
        for n in range(functions)
    )


def mlir(functions: int) -> Command:
    """Each has a private callee, which is judged through it."""
    text = "".join(
        f"func.func private @g{n}(%x: i32) -> i32 {{\n%c = arith.constant {n} : i32\n"
        "%r = arith.addi %x, %c : i32\nreturn %r : i32\n}\n"
        f"func.func @f{n}(%x: i32) -> i32 {{\n"
        f"%r = call @g{n}(%x) : (i32) -> i32\nreturn %r : i32\n}}\n"
        for n in range(functions // 2)
    )
    return verified_under("mlir-opt-22 --inline", text, "in.mlir")


def suite(files: int) -> Path:
    folder = Path(tempfile.mkdtemp(dir="."))
    subprocess.run([HARNESS, "init", folder], check=True, capture_output=True)
    for n in range(1, files):
        (folder / f"test{n}.ll").write_bytes((folder / "first.ll").read_bytes())
    return folder


def coverage(functions: int) -> Command:
    """It is red, since most rules have no test here."""
    folder, run = suite(1), "; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 < %s | FileCheck %s\n"
    with open(folder / "lit.cfg.py", "w") as configuration:
        print("from harness.litconfig import configure", file=configuration)
        print("configure(config, lit_config, rule_tests='.')", file=configuration)
    (folder / "harness.toml").write_text('skip = ["fuzz"]\n')
    (folder / "first.ll").write_text(run + straight(functions, 4))
    subprocess.run([HARNESS, "update", "--no-verify", folder], check=True, capture_output=True)
    return [HARNESS, "gate", "--no-cache", "--json=coverage.json", folder]


def review(functions: int) -> Command:
    """The code of every function has changed since its checks were written."""
    folder, run = suite(1), "; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 < %s | FileCheck %s\n"
    (test := folder / "first.ll").write_text(run + sums(functions))
    subprocess.run([HARNESS, "update", "--no-verify", folder], check=True, capture_output=True)
    test.write_text(test.read_text().replace("%r = sub i32", "%r = xor i32"))
    return [HARNESS, "review", "--no-cache", "--jobs=1", folder]


def baseline(entries: int) -> Command:
    folder = suite(1)
    with open(folder / "first.ll", "a") as test:
        test.writelines(f"; CHECK-NXT: line {n}\n" for n in range(entries))
    record = [HARNESS, "audit", folder, "--write-baseline=baseline.txt"]
    subprocess.run(record, check=True, capture_output=True)
    return [HARNESS, "audit", folder, "--baseline=baseline.txt"]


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
    ("Functions, `opt`", 500, lambda count: compiled("opt", straight(count, 8))),
    ("Functions, `llc`", 500, lambda count: compiled("llc", straight(count, 8))),
    ("Instructions in a function, `opt`", 1_000, lambda n: compiled("opt", straight(1, n))),
    ("Instructions in a function, `llc`", 1_000, lambda n: compiled("llc", straight(1, n))),
    ("Blocks in a function, `opt`", 500, lambda count: compiled("opt", branches(count))),
    ("Blocks in a function, `llc`", 500, lambda count: compiled("llc", branches(count))),
    ("Blocks in a function, `verify`", 200, lambda count: verified(branches(count))),
    ("Loop depth, `opt`", 50, lambda depth: compiled("opt", loops(depth))),
    ("Loop depth, `llc`", 50, lambda depth: compiled("llc", loops(depth))),
    ("Loop depth, `verify`", 5, lambda depth: verified(loops(depth))),
    ("Elements of an array, IR", 100, lambda length: verified(copy_of_array(length))),
    ("Elements of an array, AMDGPU", 100, lambda n: verified_under(FOR_GPU, copy_of_array(n))),
    ("Functions, proofs", 30, lambda count: verified_under(COMBINED, sums(count))),
    ("Functions, CPU cells", 20, lambda count: verified_under(FOR_CPU, sums(count))),
    ("Functions, MLIR", 50, mlir),
    ("Functions, `review`", 50, review),
    ("Functions under rule coverage", 200, coverage),
    ("Files in a suite, `lit`", 200, lambda files: [LIT, "-s", suite(files)]),
    ("Files in a suite, `audit`", 300, lambda files: [HARNESS, "audit", suite(files)]),
    ("Entries in a baseline", 2_000, baseline),
]
HARD_CASES = [
    ("5,000 CHECK-DAGs with a regex", dag_group, 5_000, 0),
    ("2,000 equal CHECK-DAGs", same_dag_group, 2_000, 0),
    ("A mismatch in 100,000 lines", mismatch, 100_000, 1),
]


def main(pattern: str) -> int:
    is_met = []
    print("| Ten times the | From | Time | Memory |\n|---|---|---|---|")
    for name, size, make in (row for row in SIZES if re.search(pattern, row[0])):
        rounds, status = 1 if "`lit`" in name else 3, int(make in (coverage, review))
        small, large = (measure(make(count), status, rounds) for count in (size, 10 * size))
        slower, larger = (after / before for before, after in zip(small, large))
        is_met += [max(slower, larger) <= GROWTH]
        is_met += [large[1] < FILECHECK_MEGABYTES] * (make is directives)
        growth = f"{slower:.1f}x ({large[0]:.1f} s) | {larger:.1f}x ({large[1]:.0f} MB)"
        print(f"| {name} | {size:,} | {growth} |", flush=True)
    print("\n| FileCheck on | Ours | LLVM's | Ratio |\n|---|---|---|---|")
    for name, make, size, status in (row for row in HARD_CASES if re.search(pattern, row[0])):
        ours = make(size)
        first, second = (
            measure(each, status)[0] for each in (ours, [llvm_folder() / "FileCheck", *ours[1:]])
        )
        is_met += [first / second <= BESIDE_LLVM]
        print(f"| {name} | {first:.2f} s | {second:.2f} s | {first / second:.2f} |", flush=True)
    return int(not all(is_met))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.exit(main("|".join(sys.argv[1:])))
