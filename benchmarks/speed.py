"""Our tools beside LLVM's and beside each other, as ratios of medians from one run.

usage: python benchmarks/speed.py SHARED [PATTERN...]

SHARED has the outside tests, as for .ci/run. The patterns choose rows by their text. Run it with
the Python of an installed package, in a clone that has the first release, with LLVM 22 installed.
"""

import compileall
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

ROOT, SCRIPTS = Path(__file__).resolve().parents[1], Path(sys.executable).parent
HARNESS, LIT, FILECHECK = (SCRIPTS / name for name in ("harness", "lit", "harness-filecheck"))
FIRST_RELEASE = "5399b62"
EDITED = "tests/CodeGen/mad-mix.ll"  # the largest that has generated checks
NEW_FUNCTION = """
define float @edited(float %a) {{
  %product = fmul float %a, {}.0
  %r = fneg float %product
  ret float %r
}}
"""


class Row(NamedTuple):
    work: str
    other: str
    ours: str  # a shell's command
    beside: str
    target: float
    rounds: int
    before_each: Callable[[], object] = lambda: None


def seconds(command: str) -> float:
    start = time.perf_counter()
    done = subprocess.run(f"exec {command}", shell=True, capture_output=True)
    elapsed = time.perf_counter() - start
    if done.returncode:
        sys.exit(f"{command} failed:\n{(done.stdout + done.stderr).decode()[-2000:]}")
    return elapsed


def compare(row: Row) -> bool:
    """The two take turns. A first round warms the caches, unless it is a cold one that counts."""
    times = []
    for _ in range(row.rounds + (row.before_each is not empty_cache)):
        row.before_each()
        times.append((seconds(row.ours), seconds(row.beside)))
    first, second = map(statistics.median, zip(*times[-row.rounds :]))
    is_met = first / second <= row.target
    ratio = f"{first / second:.2f} | {row.target}{'' if is_met else ' (missed)'}"
    print(f"| {row.work} | {row.other} | {first:.3g} s | {second:.3g} s | {ratio} |", flush=True)
    return is_met


def empty_cache() -> None:
    shutil.rmtree(os.environ["HARNESS_CACHE_DIR"], ignore_errors=True)


def gate_rows() -> Iterator[Row]:
    def edit() -> None:
        Path(EDITED).write_text((ROOT / EDITED).read_text() + NEW_FUNCTION.format(next(factors)))
        seconds(f"{HARNESS} update --no-verify {EDITED}")

    gate, lit, factors = f"{HARNESS} gate", f"{LIT} -s tests/", count(3)
    yield Row("`harness gate`, empty cache", "`lit tests/`", gate, lit, 8, 3, empty_cache)
    yield Row("`harness gate`, nothing changed", "`lit tests/`", gate, lit, 1.5, 5)
    yield Row("`harness gate`, one test edited", "`lit tests/`", gate, lit, 2, 5, edit)


def verify_row() -> Row:
    Path("release").mkdir()
    seconds(f"git -C {shlex.quote(str(ROOT))} archive {FIRST_RELEASE} | tar -x -C release")
    Path("code").mkdir()
    compileall.compile_dir(shutil.move("release/harness", "code"), quiet=1)
    return Row(
        f"`harness verify --no-cache` on the tests of {FIRST_RELEASE}",
        "That commit's",
        f"{HARNESS} verify --no-cache release/tests",
        f"env PYTHONPATH={Path('code').resolve()} {sys.executable} -m harness verify release/tests",
        1.25,
        3,
    )


def lit_rows(llvm: Path) -> Iterator[Row]:
    tests = sorted(Path("tests").glob("*/*.ll"))
    both = [str(t) for t in tests if not re.search("REQUIRES:.*harness-backend", t.read_text())]
    command, work = f"{LIT} -s {shlex.join(both)}", f"the {len(both)} tests that LLVM passes too"
    yield Row(f"`lit` on {work}", "`-Dllvm=`", command, f"{command} -Dllvm={llvm}", 1.2, 15)
    command = f"{LIT} -s tests/"
    yield Row("`lit tests/`", "`-Dspawn=1`", command, f"{command} -Dspawn=1", 0.4, 3)


def tool_rows(cases: Path, llvm: Path) -> Iterator[Row]:
    fneg = shutil.copy(cases / "CodeGen/fneg-combines.ll", ".")
    demanded = shutil.copy(cases / "InstCombine/amdgcn-demanded-vector-elts.ll", ".")
    for tool, options, test, target in [
        ("llc", "-mtriple=amdgcn -mcpu=fiji -o -", fneg, 3),
        ("opt", "-mtriple=amdgcn-amd-amdhsa -S -passes=instcombine", demanded, 6),
    ]:
        work, command = f"`harness {tool}` on `{Path(test).name}`", f"{tool} {options} {test}"
        yield Row(work, f"`{tool}-22`", f"{HARNESS} {command}", f"{llvm}/{command}", target, 21)
    seconds(f"{llvm}/{command} -o output.ll")
    Path("one.txt").write_text("CHECK: text\n")
    for what, other, program, words, target in [
        ("that file", "`FileCheck-22`", llvm / "FileCheck", f"{demanded} < output.ll", 0.6),
        ("one directive", "`filecheck`", SCRIPTS / "filecheck", "one.txt < one.txt", 0.5),
    ]:
        work = f"`harness-filecheck` on {what}"
        yield Row(work, other, f"{FILECHECK} {words}", f"{program} {words}", target, 41)


def update_row(generated: Path, llvm: Path) -> Row:
    """Beside the RUN lines in a shell, a file on each core."""
    shutil.copytree(generated, "generated")
    tests, scripts = sorted(Path("generated").glob("*/*")), []
    for test in tests:
        runs = "\n".join(re.findall(r"^\s*[;#]+\s*RUN:(.*)", test.read_text(), re.MULTILINE))
        scripts.append(runs.replace("%s", shlex.quote(str(test))))
    Path("calls").write_text("\0".join(scripts))
    return Row(
        f"`harness update --no-verify` on {len(tests)} published tests",
        "Their RUN lines alone",
        f"{HARNESS} update --no-verify -Dllvm={llvm} generated",
        f'env PATH="{llvm}:$PATH" xargs -0 -n1 -P{os.cpu_count()} sh -ec < calls',
        3,
        3,
    )


def main(shared: Path, patterns: list[str]) -> int:
    llvm = llvm_folder()
    os.environ["HARNESS_CACHE_DIR"] = str(Path("cache").resolve())
    shutil.copytree(ROOT / "tests", "tests", ignore=shutil.ignore_patterns("unit"))
    shutil.copy(ROOT / "lit.cfg.py", ".")
    rows = [
        *gate_rows(),
        verify_row(),
        *lit_rows(llvm),
        *tool_rows(shared / "cases/upstream", llvm),
        update_row(shared / "corpus/generated", llvm),
    ]
    print("| Work | Beside | Ours | The other | Ratio | At most |\n|---|---|---|---|---|---|")
    chosen = [row for row in rows if re.search("|".join(patterns), row.work)]
    return int(sum(map(compare, chosen)) < len(chosen))


def llvm_folder() -> Path:
    if not (found := shutil.which("FileCheck-22")):
        sys.exit("this needs LLVM 22, with FileCheck-22 on PATH")
    return Path(found).resolve().parent


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    data = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.exit(main(data, sys.argv[2:]))
