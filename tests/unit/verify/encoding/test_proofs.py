"""The cases of proofs.txt."""

import re
from pathlib import Path

import pytest
from verifying import environments, proof_of, side

TEXT = Path(__file__).with_name("proofs.txt").read_text(encoding="utf-8")
CASES = re.findall(r"(?ms)^== (\w+): (.*?)\n(.*?)(?=^==|\Z)", TEXT)


@pytest.mark.parametrize("expected, name, case", CASES, ids=[name for _, name, _ in CASES])
def test_outcome(expected, name, case):
    triple = "-mtriple=amdgcn" if "amdgcn" in case else "-mtriple=x86_64"
    sides = (environments(side(case, number), triple)["f"] for number in (1, 2))
    assert proof_of(*sides) == expected
