"""Compilers that a RUN line does not show, output that is no code, and code that is not judged."""

from pathlib import Path

import pytest
from projects import (
    BIN,
    LLC,
    PRODUCT,
    RUN,
    SUM,
    TRIPLES,
    checked,
    commands,
    edit,
    names,
    plain_suite,
    tool,
    write,
)

from harness.runner import streams

SUBCLASS = """
class Own(lit.formats.ShTest):
    def execute(self, test, lit_config):
        self.extra_substitutions = [("%own", "{llc}")]
        return super().execute(test, lit_config)
"""
FORMS = {
    "script": "%S/compile.sh %s | FileCheck %s",
    "script_with_checker": "%S/check.sh %s",
    "script_given_the_tool": "%S/with.sh %tool %s | FileCheck %s",
    "shell": f"sh -c '{LLC} < %s' | FileCheck %s",
    "shell_with_a_path": 'sh -c "true; %tool -mtriple=amdgcn < %s | FileCheck %s"',
    "through_a_file": "%S/compile.sh %s > %t\n; RUN: FileCheck %s < %t",
    "response_file": "llc @%S/options.rsp < %s | FileCheck %s",
    "made_response_file": "echo -mtriple=amdgcn %s -o - > %t\n; RUN: llc @%t | FileCheck %s",
}


@pytest.fixture(autouse=True)
def suite(harness):
    plain_suite(more=f"config.substitutions.append(('%tool', '{Path('bin/llc').absolute()}'))")
    write("compile.sh", f'#!/bin/sh\n{LLC} <"$1"\n')
    write("check.sh", f'#!/bin/sh\n{LLC} <"$1" | FileCheck "$1"\n')
    write("with.sh", '#!/bin/sh\n"$1" -mtriple=amdgcn <"$2"\n')
    write("options.rsp", "-mtriple=amdgcn\n'-mcpu=gfx900'\n")


@pytest.mark.parametrize("form", FORMS)
def test_the_compiler_is_judged(harness, form):
    tool("llc")
    write("t.ll", f"; RUN: {FORMS[form]}\n{checked('v_add_f32')}")
    assert "1 agree, 0 differ, 0 not checked" in harness("gate", "--strict").stdout
    tool("llc", "s/v_add/v_sub/")
    write("t.ll", f"; RUN: {FORMS[form]}\n{checked('v_sub_f32')}")
    assert names(result := harness("gate")) == ["differs"]
    assert harness(*commands(result)[0][1:]).returncode == 1


def test_update_refuses_the_miscompile_of_a_script(harness):
    tool("llc", "s/v_add/v_sub/")
    write("t.ll", f"; RUN: {FORMS['script']}\n{SUM}")
    assert "does not compute what the IR says" in harness("update", "t.ll").stderr


def test_a_wrapper_is_judged_and_not_what_it_calls(harness):
    tool("llc", path="bin/llc-9")
    write("bin/llc", '#!/bin/sh\nllc-9 "$@" | sed s/v_add/v_sub/\n')
    write("t.ll", f"; RUN: {FORMS['script']}\n{checked('v_sub_f32')}")
    assert "0 agree, 1 differ" in harness("gate").stdout


def test_a_compiler_that_no_name_leads_to_is_not_checked(harness):
    write("compile.sh", f'#!/bin/sh\n{BIN}/harness-llc <"$1"\n')
    write("t.ll", f"; RUN: {FORMS['script']}\n{checked('v_add_f32')}")
    assert names(harness("gate", "--strict")) == ["not-checked"]


@pytest.mark.parametrize("llc", [LLC, "%own"])
def test_a_subclass_of_shtest(harness, llc):
    plain_suite("Own()", SUBCLASS.format(llc=LLC))
    tool("llc", "s/v_add/v_sub/")
    write("t.ll", f"; RUN: {llc} < %s | FileCheck %s\n{checked('v_sub_f32')}")
    assert names(result := harness("gate")) == ["differs"]
    assert harness(*commands(result)[0][1:]).returncode == 1


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("opt", "s/fadd/fnord/", "is no valid IR"),
        ("opt", "s/fadd float %a/fadd float %r/", "is no valid IR"),
        ("llc", "s/v_add_f32_e32/v_fnord/", "does not assemble"),
        ("llc", "s/.p2align/.fnord/", "does not assemble"),
    ],
)
def test_output_that_is_no_code_differs(harness, llvm, name, change, cause):
    tool(name, change)
    run = RUN if name == "llc" else "; RUN: opt -S < %s | FileCheck %s\n"
    test = write("t.ll", run + SUM)
    assert cause in harness("update", test).stderr and test.read_text() == run + SUM
    harness("update", "--no-verify", test)
    assert names(harness("gate")) == ["differs"]


def test_only_the_function_that_does_not_assemble_differs(harness, llvm):
    write("bin/llc", f'#!/bin/sh\n{llvm}/llc "$@" | sed s/mulss/fnord/\n')
    write("t.ll", f"; RUN: llc -mtriple=x86_64 < %s\n{SUM}{PRODUCT}")
    assert harness("verify", "t.ll").stdout.count("differs: ") == 1


def test_llvms_own_assembly_raises_no_alarm(harness, llvm, qemu):
    runs = "".join(f"; RUN: {llvm}/llc -mtriple={triple} < %s\n" for triple in TRIPLES)
    write("t.ll", f"{runs}define i32 @f(i32 %a) {{\n  %r = add i32 %a, 3\n  ret i32 %r\n}}\n")
    assert f"4 agree, 0 differ, {len(TRIPLES) - 4} not" in harness("verify", "t.ll").stdout


@pytest.mark.parametrize("options", ["-S", "-disable-output"])
def test_what_a_pass_prints_beside_the_code_is_no_part_of_it(harness, llvm, options):
    write("bin/opt", f'#!/bin/sh\necho Visiting sum\nexec {llvm}/opt "$@"\n')
    write("t.ll", f"; RUN: opt {options} < %s | FileCheck %s\n; CHECK: Visiting\n{SUM}")
    assert harness("verify", "t.ll").stdout.splitlines()[1:] == ["1 agree, 0 differ, 0 not checked"]


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("t.mlir", "func.func @sum() {\n  return\n}\n", "mlir-opt, or a tool that verify-as names"),
        ("t.c", "float sum(float, float);\n", "the compilers of .c files"),
    ],
)
def test_a_function_in_another_language_is_not_checked(harness, name, text, reason):
    plain_suite(more="config.suffixes = ['.mlir', '.c']")
    write("output", text if name == "t.mlir" else SUM)
    write(name, f"// RUN: cat %S/output | FileCheck %s\n// CHECK: @sum\n{text}")
    assert names(result := harness("gate", "--strict")) == ["not-checked"]
    assert reason in harness(*commands(result)[0][1:]).stdout


@pytest.mark.parametrize(
    "line", ["llc < %s | FileCheck %s", "llc %s -o %t", "yes | FileCheck %s", "yes"]
)
def test_endless_output_is_stopped(harness, monkeypatch, line):
    monkeypatch.setattr(streams, "MOST_OUTPUT", 1 << 20)
    write("bin/llc", '#!/bin/sh\n[ -z "$3" ] || exec >"$3"\nwhile seq 9999; do :; done\n')
    write("t.ll", f"; RUN: {line}\n{checked('v_add_f32')}")
    assert "endless-output" in names(harness("gate"))


@pytest.mark.parametrize("form", ["script", "script_with_checker", "shell_with_a_path"])
def test_a_function_without_checks_is_found_behind_a_script(harness, form):
    tool("llc")
    write("t.ll", f"; RUN: {FORMS[form]}\n{checked('v_add_f32')}{PRODUCT}")
    assert names(harness("gate")) == ["unchecked-function"]


def test_code_that_another_program_makes_of_opts_is_not_checked(harness):
    tool("opt"), tool("llc", path="bin/generator")
    run = "; RUN: opt -S %s -o %t\n; RUN: generator -mtriple=amdgcn < %t | FileCheck %s\n"
    write("t.ll", run + checked("v_add_f32"))
    assert "1 agree, 0 differ, 1 not checked" in harness("gate").stdout


@pytest.mark.parametrize(
    "lines",
    [
        ["opt-22 -S -time-passes -info-output-file=- %s | grep fadd"],
        [
            "rm -f %t",
            "opt-22 -disable-output -passes=dce -time-passes -info-output-file=%t %s",
            "test `grep -c 'Pass execution' %t` = 1",
        ],
        ["llc-22 -mtriple=x86_64 -output-asm-variant=1 < %s | grep addss"],
        ["llc-22 -mtriple=mipsel -mattr=mips16 < %s | grep sum"],
    ],
)
def test_a_sound_use_of_llvms_options_stays_green(harness, llvm, lines):
    script = write("run.sh", "#!/bin/sh -e\n" + "\n".join(lines).replace("%t", "out"))
    edit(script, "%s", "t.ll")
    write("t.ll", f"; RUN: %S/run.sh\n{SUM}")
    assert names(harness("gate")) == []


def test_update_refuses_a_miscompile_that_reaches_the_checker_through_a_file(harness):
    tool("llc", "s/v_add/v_sub/")
    write("bin/show", '#!/bin/sh\ncat "$1"\n')
    test = write("t.ll", text := f"; RUN: {LLC} < %s > %t\n; RUN: show %t | FileCheck %s\n{SUM}")
    assert harness("update", test).returncode == 1 and test.read_text() == text
