"""Our tools beside LLVM's and beside each other, as ratios of medians from one run.

usage: python benchmarks/speed.py SHARED [PATTERN...]

SHARED has the outside tests, as for .ci/run. The patterns choose rows by their text. Run it with
the Python of an installed package, with LLVM 22 installed.
"""

import ast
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
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

import harness
from harness.backend import all_rules

ROOT, SCRIPTS = Path(__file__).resolve().parents[1], Path(sys.executable).parent
HARNESS, LIT, FILECHECK = (SCRIPTS / name for name in ("harness", "lit", "harness-filecheck"))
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
    warm_up: Callable[[], object] | None = None  # by default, a first round that does not count


def seconds(command: str) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, shell=True, capture_output=True)
    elapsed = time.perf_counter() - start
    if done.returncode:
        sys.exit(f"{command} failed:\n{(done.stdout + done.stderr).decode()[-2000:]}")
    return elapsed


def compare(row: Row) -> bool:
    """The two take turns."""

    def one_round() -> tuple[float, float]:
        row.before_each()
        return seconds(f"exec {row.ours}"), seconds(f"exec {row.beside}")

    (row.warm_up or one_round)()
    times = [one_round() for _ in range(row.rounds)]
    first, second = map(statistics.median, zip(*times))
    is_met = first / second <= row.target
    ratio = f"{first / second:.2f} | {row.target}{'' if is_met else ' (missed)'}"
    print(f"| {row.work} | {row.other} | {first:.3g} s | {second:.3g} s | {ratio} |", flush=True)
    return is_met


def empty_cache() -> None:
    shutil.rmtree(os.environ["HARNESS_CACHE_DIR"], ignore_errors=True)


def edit_function(name: str) -> None:
    """Gives that function of the backend one more line, which alters no output."""
    for path in Path("code/harness/backend").rglob("*.py"):
        lines = path.read_text().splitlines(keepends=True)
        for node in ast.parse("".join(lines)).body:
            if isinstance(node, ast.FunctionDef) and node.name == name:
                lines.insert(node.body[0].end_lineno, f"    assert {time.time_ns()}\n")
                path.write_text("".join(lines))
                compileall.compile_file(path, quiet=1)
                return
    sys.exit(f"the backend has no function {name}")


def gate_rows() -> Iterator[Row]:
    """They run a copy of the installed package, which they can edit."""

    def edit_test() -> None:
        Path(EDITED).write_text((ROOT / EDITED).read_text() + NEW_FUNCTION.format(next(factors)))
        seconds(f"{HARNESS} update --no-verify {EDITED}")

    def row(work: str, target: float, rounds: int, before_each: Callable[[], object]) -> Row:
        first = lit if before_each is empty_cache else gate
        work, warm_up = f"The gate, {work}", partial(seconds, first)
        return Row(work, "`lit tests/`", gate, lit, target, rounds, before_each, warm_up)

    shutil.copytree(Path(harness.__file__).parent, "code/harness")
    compileall.compile_dir("code", quiet=1)
    copy = f"env PYTHONPATH={Path('code').resolve()}"
    gate, lit, factors = f"{copy} {HARNESS} gate", f"{copy} {LIT} -s tests/", count(3)
    rules = sorted(rule.name for rule in all_rules())
    ten = (rules[(2 * n + 1) * len(rules) // 20] for n in range(10))  # evenly spaced
    yield row("empty cache, proofs included", 30, 1, empty_cache)
    yield row("nothing changed", 1.4, 5, lambda: None)
    yield row("after an edit to one rule (ten rules)", 5, 10, lambda: edit_function(next(ten)))
    yield row("after an edit to shared backend code", 18, 3, lambda: edit_function("rewrite"))
    yield row("after an edit to one test", 2, 3, edit_test)


def review_row() -> Row:
    """With every rule off, the output of each test changes. `update` writes to a copy of them."""

    def copy_tests() -> None:
        shutil.rmtree("changed", ignore_errors=True)
        shutil.copytree(ROOT / "tests", "changed", ignore=shutil.ignore_patterns("unit"))

    options = "'--disable-rule=*' --no-cache changed"
    review = f"sh -c {shlex.quote(f'{HARNESS} review {options}; test $? = 1')}"
    work = "`harness review`, after a change to every generated test"
    update = f"{HARNESS} update {options}"
    return Row(work, "`harness update`", review, update, 1.2, 1, copy_tests, lambda: None)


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
        ("llc", "-mtriple=amdgcn -mcpu=fiji -o -", fneg, 2.5),
        ("opt", "-mtriple=amdgcn-amd-amdhsa -S -passes=instcombine", demanded, 5),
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
    shutil.copytree(generated, "generated", copy_function=shutil.copyfile)  # so, writable
    tests, scripts = sorted(Path("generated").glob("*/*")), []
    for test in tests:
        runs = "\n".join(re.findall(r"^\s*[;#]+\s*RUN:(.*)", test.read_text(), re.MULTILINE))
        scripts.append(runs.replace("%s", shlex.quote(str(test))))
    Path("calls").write_text("\0".join(scripts))
    return Row(
        f"`harness update --no-verify` on {len(tests)} published tests",
        "Their RUN lines alone",
        f"{HARNESS} update --no-verify -Dllvm={llvm} {shlex.join(map(str, tests))}",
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
        review_row(),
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
