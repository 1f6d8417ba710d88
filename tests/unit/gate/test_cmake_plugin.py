"""A pass plugin's author follows "A CMake build" in docs/adopting.md, with LLVM 22."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from conftest import missing
from projects import BIN, edit, write

TEST = """; RUN: opt -load-pass-plugin=%plugin -passes=doubling -S %s | FileCheck %s
define i32 @twice(i32 noundef %x) {
  %r = add i32 %x, %x
  ret i32 %r
}
"""


def shell(script, status=0):
    environment = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(["bash", "-ec", script], env=environment, text=True, **pipes)
    assert done.returncode == status, done.stdout
    return done.stdout


def test_from_a_new_test_to_a_miscompile_that_repeats(root, llvm, tmp_path, monkeypatch):
    if not (shutil.which("cmake") and (llvm.parent / "include/llvm").exists()):
        missing("needs CMake, a C++ compiler and LLVM's headers (cmake, g++, llvm-22-dev)")
    section = (root / "docs/adopting.md").read_text().split("## A CMake build")[1].split("\n## ")[0]
    settings, loop = re.findall(r"```sh\n(.*?)```", section, re.DOTALL)
    monkeypatch.chdir(shutil.copytree(root / "tests/unit/Inputs/plugin", tmp_path / "plugin"))
    shell(f"cmake -S . -B build -DLLVM_DIR={llvm.parent}/lib/cmake/llvm")
    write("test/fold.ll", TEST)
    assert "--build DIR" in shell("harness update test/fold.ll", status=1)

    shell(settings)
    assert shell(loop).endswith("The gate is green\n")
    assert "shl i32 [[X]], 1" in (recorded := Path("test/fold.ll").read_text())

    (plugin,) = Path("build").glob("*.so")
    shutil.copy(plugin, "earlier.so")
    edit("Doubling.cpp", "(0), 1)", "(0), 2)")
    assert "nothing was written" in shell(loop, status=1)
    assert Path("test/fold.ll").read_text() == recorded
    compared = shell("harness diff --base-plugin=earlier.so --expect-same", status=1)
    assert compared.startswith("1 miscompiled") and " = shl i32 %x, 2\n" in compared
    shell("harness reduce test/fold.ll", status=1)
    assert (
        next(Path("findings").iterdir())
        .read_text()
        .startswith("; RUN: opt -load-pass-plugin=%plugin ")
    )
    shell("harness update --no-verify test/fold.ll")
    red = shell("harness gate", status=1)
    assert "test/fold.ll:3: error: @twice is miscompiled" in red
    (replay,) = re.findall(r"^  \$ (harness verify .*)", red, re.MULTILINE)
    values = re.findall(r"^  \| (.*)", red, re.MULTILINE)
    assert len(values) >= 3 and "\n".join(values) in shell(replay, status=1)
