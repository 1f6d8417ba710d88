"""Properties of the lit suite as a whole."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

TESTS = Path(__file__).parents[2]
# Each transform's rules, and a test that must notice their absence.
TRANSFORMS = {
    "d16_*": "InstCombine/image-d16.ll",
    "demanded_*": "InstCombine/demanded-elts.ll",
    "ubyte_*": "CodeGen/cvt_f32_ubyte.ll",
    "fneg_*": "CodeGen/fneg-combines.ll",
    "mix_*": "CodeGen/mad-mix.ll",
}


def llc_options(path):
    return list(map(shlex.split, re.findall(r"RUN:.* llc (.*?) [<|]", path.read_text())))


@pytest.mark.parametrize("rules", ["", ",".join(TRANSFORMS), "*"], ids=["all", "basic", "none"])
@pytest.mark.parametrize("path", sorted(TESTS.glob("CodeGen/*.ll")), ids=lambda path: path.name)
def test_llvm_assembles_our_code_whichever_rules_are_on(harness, llvm, path, rules):
    assert llc_options(path)
    for options in llc_options(path):
        source = path
        if "RUN: opt" in path.read_text():
            source, target = "out.ll", [o for o in options if o.startswith("-m")]
            harness("opt", *target, "-passes=instcombine", "-S", path, "-o", source)
        compiled = harness("llc", *options, f"--disable-rule={rules}", source, "-o", "out.s")
        assert (compiled.returncode, compiled.stderr) == (0, "")
        target = [o.replace("-mtriple", "-triple") for o in options if o.startswith("-m")]
        command = [llvm / "llvm-mc", *target, "-filetype=obj", "out.s", "-o", "out.o"]
        assert subprocess.run(command, capture_output=True, text=True).stderr == ""


@pytest.mark.parametrize(("rules", "test"), TRANSFORMS.items())
def test_switching_a_transform_off_fails_its_test(lit, rules, test):
    result = lit("-v", f"-Ddisable-rule={rules}", TESTS / test)
    assert result.returncode == 1
    assert re.search(r"# \| --- .* \(expected\)", result.stdout)


def test_the_suite_passes_on_llvm(lit, llvm):
    result = lit(f"-Dllvm={llvm}", "tests")
    assert result.returncode == 0, result.stdout
    assert "PASS: harness :: tests/CodeGen/fneg-combines.ll" in result.stdout


def test_a_mistyped_parameter_is_fatal(lit):
    result = lit("-Dlvm=/usr/bin", "tests")
    assert result.returncode != 0
    assert "unknown parameter -Dlvm" in result.stderr


def test_tool_names_are_mapped_wherever_a_command_starts(lit, root, tmp_path):
    folder = tmp_path / "a folder"
    folder.mkdir()
    (folder / "lit.cfg.py").write_text((root / "lit.cfg.py").read_text())
    (folder / "opt-llc.ll").write_text(
        '; RUN: not llc -mcpu=gfx9000 < "%s" 2>&1 | FileCheck "%s"\n'
        '; RUN: opt -S < "%s"|opt -disable-output\n'
        "; CHECK: unknown processor\n"
    )
    result = lit("-v", ".", cwd=folder)
    assert "Passed: 1 " in result.stdout, result.stdout
