"""A new suite's configuration, and a first test that passes."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from harness.dialects.sources import COMMENT_MARKERS
from harness.files import encode, write_atomically
from harness.runner.command import CHECKER, COMPILERS
from harness.runner.lit_adapter import Lit
from harness.runner.tools import split
from harness.update.updater import State, UpdateRequest, propose_settled, write

_FOR_OUR_BACKEND = """\
# To test a compiler of your own, map the names in RUN lines to it:
# configure(config, lit_config, tools={"llc": "/path/to/my-llc"})
configure(config, lit_config)
"""
_IR = """define float @negated_product(float %a, float %b) {
  %product = fmul float %a, %b
  %result = fneg float %product
  ret float %result
}
"""
_MLIR = """func.func @twice(%x: i32) -> i32 {
  %sum = arith.addi %x, %x : i32
  func.return %sum : i32
}
"""
_C = "int twice(int x) { return x + x; }\n"
_SAMPLES = {".ll": _IR, ".mlir": _MLIR, ".c": _C, ".cpp": _C, ".py": "print(1 + 1)\n"}
_MARKERS = COMMENT_MARKERS | {".c": "//", ".cpp": "//", ".sql": "--"}
_USUAL_LINES = {
    "llc": "llc -mtriple=amdgcn -mcpu=gfx900 < %s",
    "opt": "opt -S -passes=instcombine < %s",
}


def configuration(folder: Path, tools: Mapping[str, str], suffixes: Sequence[str]) -> str:
    text = f"from harness.litconfig import configure\n\nconfig.name = {folder.resolve().name!a}\n"
    if programs := {name: _seen_from(folder, program) for name, program in tools.items()}:
        text += "# The program for each name in RUN lines. A relative path starts in this folder.\n"
        text += f"configure(config, lit_config, tools={programs!a})\n"
    else:
        text += _FOR_OUR_BACKEND
    if ".py" in suffixes:
        text += "config.excludes.append('lit.cfg.py')\n"
    return text + (f"config.suffixes = {list(suffixes)!a}\n" if list(suffixes) != [".ll"] else "")


def _seen_from(folder: Path, program: str) -> str:
    """The command, with paths that hold in every checkout and wherever lit is run."""

    def moved(word: str, is_program: bool) -> str:
        is_path = os.path.isfile(word) and (os.path.dirname(word) or not is_program)
        if not is_path or os.path.isabs(word):
            return word
        path = os.path.relpath(word, folder)
        return path if os.path.dirname(path) else os.path.join(".", path)

    words = [program] if os.path.isfile(program) else split(program)
    return shlex.join(moved(word, not index) for index, word in enumerate(words))


def write_first_test(path: Path, tools: Sequence[str]) -> str:
    """If the tool takes none of our drafts, the first stays without checks, and we say why."""
    complaints, drafts = [], list(_drafts(path.suffix, tools))
    for draft in drafts:
        write_atomically(path, encode(draft))
        test = Lit(timeout=10).test_for(path)
        outcome = write(propose_settled(test, UpdateRequest()))
        if outcome.state is State.UPDATED:
            return ""
        complaints.append(outcome.detail)
    write_atomically(path, encode(drafts[0]))
    return complaints[0]


def _drafts(suffix: str, tools: Sequence[str]) -> Iterator[str]:
    """We know neither what the tool reads, nor how. So we try the usual ways."""
    tool = next((name for name in tools if name != CHECKER), "llc")
    marker, known = _MARKERS.get(suffix, "#"), _SAMPLES.get(suffix)

    def draft(sample: str, *commands: str) -> str:
        runs = "".join(f"{marker} RUN: {command}\n" for command in commands)
        return f"{runs.rstrip()} | {CHECKER} %s\n\n{sample}"

    if tool in COMPILERS:
        yield draft(_IR, _USUAL_LINES[tool])
    samples = [known] if known else ["1 + 1\n", "1\n", ""]
    yield from (draft(sample, f"{tool} %s") for sample in samples)
    code = f"sed -e '/^{re.sub('/', '[/]', marker)}/d' -e '/^$/d' %s"
    remark = f"{marker} The sed keeps the comments, and so the checks, from the tool.\n"
    for sample in samples:
        yield remark + draft(sample, f"{code} > %t{suffix}", f"{tool} %t{suffix}")
        yield remark + draft(sample, f"{code} | {tool}")
