"""LLVM's code agrees, and each edit of it in faults.txt gets the verdict that stands there."""

import re
from pathlib import Path

import pytest
from verifying import compiled_for, said_of

BLOCKS = Path(__file__).with_name("faults.txt").read_text().split("\n== ")[1:]


@pytest.mark.parametrize("block", BLOCKS, ids=[block.partition("\n")[0] for block in BLOCKS])
def test_edits(block, qemu):
    heading, *lines = block.strip("\n").split("\n")
    options = "-mtriple=" + heading.rpartition(": ")[2]
    ir = "\n".join(line for line in lines if " => " not in line)
    listing = re.sub(r"(?<=\S)\t", " ", compiled_for(ir, options))
    assert said_of(ir, listing, options)["f"].startswith("agrees")
    edits = [line for line in lines if " => " in line]
    assert edits
    for edit in edits:
        old, new, verdict = re.fullmatch(r"(.*?) => (.*?) ?\| (.*)", edit).groups()
        edited, count = re.subn(old, new.replace("; ", "\n\t"), listing, count=1, flags=re.M)
        assert count, f"{old} is not in\n{listing}"
        assert said_of(ir, edited, options)["f"].startswith(verdict), edit
