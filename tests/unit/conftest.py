import multiprocessing
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from harness import cli
from harness.files import decode

ROOT = Path(__file__).parents[2]
collect_ignore = ["Inputs"]  # it has lit suites, which the tests build first


def pytest_configure():
    os.environ.pop("PYTEST_ADDOPTS", None)  # they are not for the pytests that our tests start
    os.environ["HARNESS_CHECK_SOLVER"] = "1"  # a counterexample that does not replay is an error


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    """Each test has its own, and the user's is left alone."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("HARNESS_CACHE_DIR", str(folder))
    return folder


@pytest.fixture(autouse=True)
def away_from_github(monkeypatch):
    """There the gate prints annotations too. A test that is about them sets this again."""
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)


def missing(reason):
    """Skip, except in CI, where a test that did not run must not look like one that passed."""
    (pytest.fail if os.environ.get("HARNESS_NO_SKIPS") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def llvm():
    """The folder of LLVM 22's programs."""
    program = shutil.which("FileCheck-22") or missing("needs LLVM 22 (llvm-22, llvm-22-tools)")
    return Path(program).resolve().parent


@pytest.fixture(scope="session")
def qemu(llvm):
    """With all else that it takes to run a CPU's code."""
    programs = ("qemu-x86_64", "qemu-aarch64", "qemu-riscv64", "qemu-riscv32", "ld.lld-22")
    all(map(shutil.which, programs)) or missing("needs QEMU and lld (qemu-user, lld-22)")


@pytest.fixture(scope="session")
def mlir_opt():
    return shutil.which("mlir-opt-22") or missing("needs mlir-opt-22 (mlir-22-tools)")


@pytest.fixture(scope="session")
def actionlint():
    return shutil.which("actionlint") or missing("needs actionlint")


@pytest.fixture(scope="session")
def cases():
    """LLVM's own test files, which are not part of this repository."""
    return Path(os.environ.get("HARNESS_CASES") or missing("needs HARNESS_CASES")).resolve()


@pytest.fixture(scope="session")
def package_index():
    """Leave to download packages, which takes a minute or two."""
    os.environ.get("HARNESS_INSTALL") or missing("needs HARNESS_INSTALL=1, to use pip")


@pytest.fixture(scope="session")
def fuzz_scale():
    """How many times more cases than in CI a seeded test should try."""
    return int(os.environ.get("HARNESS_FUZZ_SCALE", 1))


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture
def harness(capfdbinary, tmp_path, monkeypatch):
    """Runs a subcommand in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        try:
            status = cli.main(list(map(str, words)))
        except SystemExit as stop:
            status = stop.code
        assert not multiprocessing.active_children()
        return subprocess.CompletedProcess(words, status, *map(decode, capfdbinary.readouterr()))

    return run


@pytest.fixture(scope="session")
def lit():
    """Runs lit with nothing on PATH but the system's own folders."""

    def run(*words, cwd=ROOT):
        command = [sys.executable, "-c", "from lit.main import main; main()", *map(str, words)]
        environment = os.environ | {"PATH": os.defpath}
        return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)

    return run
