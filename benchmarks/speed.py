"""Our tools beside LLVM's, as ratios of medians from one run.

usage: python benchmarks/speed.py CASES [BINDIR]

CASES is the folder with LLVM's own test files. Run it with the Python of an installed package.
"""

import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT, SCRIPTS = Path(__file__).parents[1], Path(sys.executable).parent


def seconds(command: str) -> float:
    words, _, stdin = command.partition(" < ")
    with open(shlex.split(stdin or "/dev/null")[0], "rb") as source:
        start = time.perf_counter()
        done = subprocess.run(shlex.split(words), stdin=source, capture_output=True)
        elapsed = time.perf_counter() - start
    if done.returncode:
        sys.exit(f"{command} failed:\n{(done.stdout + done.stderr).decode()[-2000:]}")
    return elapsed


def compare(work: str, ours: str, beside: str, target: float, rounds: int) -> bool:
    """The two take turns, after one round to warm the caches."""
    times = [(seconds(ours), seconds(beside)) for _ in range(rounds + 1)][1:]
    first, second = (1000 * statistics.median(column) for column in zip(*times))
    is_met = first / second <= target
    cells = work, f"{first:.0f} ms", f"{second:.0f} ms", f"{first / second:.2f}", f"{target}"
    print(f"| {' | '.join(cells)}{'' if is_met else ' (missed)'} |", flush=True)
    return is_met


def main(cases: Path, llvm: Path, scratch: Path) -> int:
    demanded = cases / "upstream/InstCombine/amdgcn-demanded-vector-elts.ll"
    fneg = cases / "upstream/CodeGen/fneg-combines.ll"
    opt = f"-S -passes=instcombine -mtriple=amdgcn-amd-amdhsa {demanded}"
    llc = f"-mtriple=amdgcn -mcpu=fiji {fneg} -o -"
    output, one = scratch / "output.ll", scratch / "one.txt"
    subprocess.run([llvm / "opt", *opt.split(), "-o", output], check=True)
    one.write_text("CHECK: text\n")
    tests = sorted((ROOT / "tests").glob("[A-Z]*/*.ll"))
    shared = [str(t) for t in tests if not re.search("REQUIRES:.*harness-backend", t.read_text())]
    lit, everything = f"{SCRIPTS}/lit -s", ROOT / "tests"
    check = f"{SCRIPTS}/harness-filecheck"
    rows = [
        (
            f"`lit` on the {len(shared)} tests that LLVM passes too, beside `-Dllvm`",
            f"{lit} {shlex.join(shared)}",
            f"{lit} -Dllvm={llvm} {shlex.join(shared)}",
            2.5,
            9,
        ),
        (
            "`lit tests/`, beside `-Dspawn=1`",
            f"{lit} {everything}",
            f"{lit} -Dspawn=1 {everything}",
            0.4,
            3,
        ),
        (
            "`harness-filecheck` on `amdgcn-demanded-vector-elts.ll`, beside `FileCheck`",
            f"{check} {demanded} < {output}",
            f"{llvm}/FileCheck {demanded} < {output}",
            1.0,
            31,
        ),
        (
            "`harness-filecheck` on one directive, beside the `filecheck` package",
            f"{check} {one} < {one}",
            f"{SCRIPTS}/filecheck {one} < {one}",
            0.5,
            31,
        ),
        (
            "`harness llc -mcpu=fiji` on `fneg-combines.ll`, beside `llc`",
            f"{SCRIPTS}/harness llc {llc}",
            f"{llvm}/llc {llc}",
            5,
            15,
        ),
        (
            "`harness opt` on `amdgcn-demanded-vector-elts.ll`, beside `opt`",
            f"{SCRIPTS}/harness opt {opt}",
            f"{llvm}/opt {opt}",
            10,
            15,
        ),
    ]
    print("| Work | Ours | Beside | Ratio | At most |\n|---|---|---|---|---|")
    return int(sum(compare(*row) for row in rows) < len(rows))


def llvm_folder(given: list[str]) -> Path:
    found = shutil.which("FileCheck-22")
    if not (given or found):
        sys.exit("this needs LLVM 22: install it, or name its bin folder")
    return Path(given[0]) if given else Path(found or "").resolve().parent


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(sys.argv[1]), llvm_folder(sys.argv[2:]), Path(folder)))
