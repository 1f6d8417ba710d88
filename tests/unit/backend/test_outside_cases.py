"""Our tools beside LLVM's, on LLVM's own test files."""

import subprocess

import pytest


@pytest.mark.parametrize("options", [[], ["-mtriple=amdgcn--amdpal", "-mcpu=gfx900"]])
def test_opt_prints_what_llvm_prints(harness, llvm, cases, options):
    paths = sorted(cases.rglob("*.ll"))
    assert paths
    for path in paths:
        words = ["-S", "-passes=verify", *options, path]
        expected = subprocess.check_output([llvm / "opt", *words], text=True)
        assert harness("opt", *words).stdout == expected, path
