"""Suites that a build configures: their two kinds of path, and configurations that do not load."""

from pathlib import Path

import pytest
from projects import LLC, RUN, SUM, checked, commands, edit, names, plain_suite, tool, write

SOURCE = """import lit.formats, os
config.name = "built"
config.suffixes = [".ll"]
config.excludes = ["parked.ll"]
config.test_format = lit.formats.ShTest()
config.test_source_root = os.path.dirname(__file__)
config.substitutions += [(rf"\\b{n}\\b", f"{config.bin}/{n}") for n in ("llc", "FileCheck")]
"""
SITE = """config.bin = {bin!r}
config.test_exec_root = {out!r}
lit_config.load_config(config, {source!r})
"""
BUILT = "out/tests/deep/t.ll"
COMMANDS = {
    "gate": 1,
    "verify": 1,
    "update --force": 1,
    "fuzz --count=8": 1,
    "reduce": 1,
    "audit": 0,
    "diff --base-llc-binary=bin/right --expect-same": 1,
}


@pytest.fixture(autouse=True)
def project(harness):
    """Its llc subtracts where it should add, and the test has recorded that."""
    plain_suite(folder="src/test")
    tool("llc", "s/v_add/v_sub/"), tool("llc", path="bin/right")
    paths = {"bin": "bin", "out": "out/tests", "source": "src/test/lit.cfg.py"}
    write("src/test/lit.cfg.py", SOURCE)
    write("src/test/deep/t.ll", RUN + checked("v_sub_f32"))
    write("src/test/parked.ll", "; RUN: false\n")
    site = SITE.format(**{name: str(Path(path).absolute()) for name, path in paths.items()})
    write("out/tests/lit.site.cfg.py", site)


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("path", ["out/tests", BUILT, "src/test/deep/t.ll --build=out"])
def test_every_command_uses_the_builds_compiler(harness, command, path):
    result = harness(*command.split(), *path.split())
    assert result.returncode == COMMANDS[command], result.stderr
    assert "error: lit" not in result.stderr and "No such file" not in result.stderr
    assert "parked" not in result.stdout + result.stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_a_source_path_without_its_build_is_refused(harness, command):
    result = harness(*command.split(), "src/test/deep/t.ll")
    assert result.returncode and not result.stdout
    assert result.stderr.startswith("src/test/lit.cfg.py:7: error: ")
    assert "'bin'" in result.stderr and "--build DIR" in result.stderr


@pytest.mark.parametrize("path", [[], ["src"], ["src/test/deep"], [BUILT]])
def test_the_setting_serves_any_path(harness, monkeypatch, path):
    write("harness.toml", 'build = "out"')
    assert names(harness("gate", *path)) == ["differs"]


def test_the_settings_of_the_sources_hold_in_the_build(harness):
    write("src/harness.toml", 'skip = ["verify"]')
    assert harness("gate", "out/tests").returncode == 0


def test_each_printed_command_repeats_the_run(harness, lit):
    write("src/test/failing.ll", RUN + checked("v_mul_f32"))
    printed = commands(harness("gate", "src/test", "--build=out"))
    assert {words[1] for words in printed} == {"verify", "-v"}
    for program, *words in printed:
        again = harness(*words) if program == "harness" else lit(*words, cwd=".")
        assert again.returncode == 1 and ("differs" in again.stdout or "FAIL" in again.stdout)


def test_lit_is_not_asked_to_repeat_a_run_with_another_binary(harness):
    (words,) = commands(harness("gate", BUILT, "--llc-binary=bin/right"))
    assert names(harness(*words[1:])) == ["mismatch"]


def test_sources_that_have_only_a_template_are_no_strays(harness):
    Path("src/test/lit.cfg.py").rename("src/test/lit.cfg.py.in")
    assert "--build DIR" in harness("verify", "src/test/deep/t.ll").stderr
    root = f"config.test_source_root = {str(Path('src/test').absolute())!r}"
    site = Path("out/tests/lit.site.cfg.py").read_text().rpartition("lit_config")[0]
    write("out/tests/lit.site.cfg.py", f"{site}{SOURCE}{root}")
    assert harness("verify", "src/test/deep/t.ll", "--build=out").returncode == 1


@pytest.mark.parametrize(("build", "complaint"), [("none", "no such"), ("bin", "no lit.site.cfg")])
def test_a_folder_that_is_no_build(harness, build, complaint):
    assert complaint in harness("gate", "src/test", f"--build={build}").stderr


def test_an_external_shell_names_the_pin(harness):
    edit("src/test/lit.cfg.py", "ShTest()", "ShTest(True)")
    result = harness("gate", "out/tests")
    assert result.returncode == 2 and result.stderr.startswith("src/test/lit.cfg.py:5: error: ")
    assert "pip install 'lit<23'" in result.stderr and "Traceback" not in result.stderr


def test_our_tools_never_stand_in_within_a_suite(harness):
    plain_suite(folder="other", more="config.substitutions.append(('llc', 'llc-0'))")
    test = write("other/t.ll", f"; RUN: {LLC} < %s | FileCheck %s\n{SUM}")
    assert "llc-0" in harness("update", test).stderr and "CHECK" not in test.read_text()


def test_a_parameter_that_the_suite_ignores_is_refused(harness):
    result = harness("gate", "out/tests", "-Dllvm=/usr/bin")
    assert result.returncode == 2 and "-Dllvm would have no effect" in result.stderr
