"""The package as a project installs it, beside the oldest dependencies that we accept."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from projects import git, write

OLDEST = ["lit==18.1.1", "filecheck==1.0.3", "llvmlite==0.47.0", "numpy==2.0.0", "pytest==8.0.0"]
CONFIG = """import lit.formats
config.name = "theirs"
config.suffixes = [".mlir"]
config.excludes = ["parked.mlir"]
config.test_format = lit.formats.ShTest()
config.substitutions.append(("ROUNDTRIP", "xdsl-opt %s | xdsl-opt | filecheck %s"))
lit_config.maxIndividualTestTime = 60
"""
TEST = """// RUN: ROUNDTRIP

%0 = arith.constant 7 : i32
// CHECK: %{{\\d+}} = arith.constant 7
"""


@pytest.fixture(scope="module")
def source(root, package_index, tmp_path_factory):
    """A repository with the working tree's package."""
    copy = tmp_path_factory.mktemp("source")
    shutil.copytree(root / "harness", copy / "harness", ignore=shutil.ignore_patterns("*.pyc"))
    for name in ("setup.cfg", "pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(root / name, copy)
    for words in (["init"], ["add", "."], ["commit", "-m."], ["tag", "v"]):
        git("-C", copy, *words)
    return copy


@pytest.fixture(scope="module")
def run(source, tmp_path_factory):
    """Runs a command in the project's environment."""
    venv = tmp_path_factory.mktemp("venv")
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    variables = {"PATH": f"{venv / 'bin'}:{os.environ['PATH']}"}
    environment = os.environ | variables | {"PRE_COMMIT_HOME": str(venv / "hooks")}

    def run(*words, status=0):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = subprocess.run(list(map(str, words)), env=environment, text=True, **pipes)
        assert done.returncode == status, done.stdout
        return done.stdout

    run("pip", "install", *OLDEST, "xdsl==0.75.0", "pre-commit", source)
    return run


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("tests/filecheck/lit.cfg", CONFIG)
    write("tests/filecheck/a.mlir", TEST)
    git("init")


def test_from_install_to_a_green_gate_to_one_new_finding(run, project):
    write("tests/filecheck/old.mlir", TEST + "// CHECK-NXT: }\n")
    assert "The gate is red: 1 problem" in run("harness", "gate", status=1)
    run("harness", "gate", "--write-baseline=known.txt")
    write("pyproject.toml", '[tool.harness]\nbaseline = "known.txt"\n')
    assert "2 PASS" in run("harness", "gate")

    write("tests/filecheck/new.mlir", "// RUN: ROUNDTRIP\n%0 = arith.constant 8 : i32\n")
    run("harness", "update", "tests/filecheck/new.mlir")
    write("tests/filecheck/a.mlir", TEST + "// CHECK-NEXT }\n")
    report = run("harness", "gate", status=1)
    assert re.findall(r"(\S+): error: .* \[(.*)\]", report) == [
        ("tests/filecheck/a.mlir:5", "missing-colon")
    ]
    assert Path("tests/filecheck/lit.cfg").read_text() == CONFIG


def test_what_needs_llvms_reader_says_so(run, project):
    write("f.ll", "define void @f() {\n  ret void\n}\n")
    assert "needs LLVM 22's reader" in run("harness", "llc", "f.ll", status=1)
    assert "needs LLVM 22's reader" in run("harness", "verify", "--ir=f.ll", "f.ll", status=2)


def test_both_hooks_under_pre_commit(run, project, source):
    hooks = "[{id: harness-audit}, {id: harness-gate}]"
    write(".pre-commit-config.yaml", f"repos: [{{repo: {source}, rev: v, hooks: {hooks}}}]\n")
    write("tests/filecheck/xfail.mlir", TEST.replace("constant 7\n", "constant 8\n// XFAIL: *\n"))
    write("tests/filecheck/parked.mlir", "// RUN: false\n")
    git("add", ".")

    def verdicts(name, status):
        output = run("pre-commit", "run", "--files", f"tests/filecheck/{name}", status=status)
        return re.findall(r"^harness \w+\.+(\w+)", output, re.MULTILINE)

    for name in ("a.mlir", "xfail.mlir", "parked.mlir"):
        assert verdicts(name, 0) == ["Passed", "Passed"]
    write("tests/filecheck/a.mlir", TEST.replace("7 :", "8 :"))
    assert verdicts("a.mlir", 1) == ["Passed", "Failed"]
    write("tests/filecheck/a.mlir", TEST + "// CHECK-NXT: }\n")
    assert verdicts("a.mlir", 1) == ["Failed", "Failed"]


def test_a_new_suites_workflow_has_all_that_it_installs(run, project, actionlint):
    run("harness", "init", "new", "--tool=opt2=xdsl-opt", "--suffix=.mlir", "--github")
    run(actionlint, ".github/workflows/harness.yml")
    (wheel,) = re.findall(r'HARNESS: "(.*)"', Path(".github/workflows/harness.yml").read_text())
    run("pip", "install", "--force-reinstall", "--no-deps", wheel)
    assert "1 PASS" in run("harness", "gate", "--", "new")


def test_our_own_tests_pass_there(run, root, project):
    def tests(*names):
        paths = [next(root.glob(f"tests/unit/*/test_{name}.py")) for name in names]
        run("pytest", "-q", "-p", "no:cacheprovider", *paths)

    tests("adoption", "filecheck_lint")
    run("pip", "install", "llvmlite>=0.50,<0.51")
    tests("lit_adapter", "lit_features", "own_suites")
    run("lit", "-s", root / "tests" / "InstCombine")
