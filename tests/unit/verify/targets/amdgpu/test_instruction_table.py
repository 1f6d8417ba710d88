"""The table of which processors have which instructions, against LLVM's assembler.

After adding a name to the table, `python THIS-FILE LLVM-MC`
prints it anew.
"""

import re
import subprocess
import sys
import textwrap
from collections import defaultdict
from itertools import groupby

from harness.verify.targets.amdgpu.encodings import availability
from harness.verify.targets.amdgpu.processors import FAMILIES
from harness.verify.targets.amdgpu.syntax import instruction

ENCODINGS = ("e32", "sdwa", "dpp", "e64_dpp")  # all have the long one
HEADING = (
    "# The families of processors that have each instruction, in the order of processors.py.\n"
)


def accepted(assembler, processor, names):
    """Given no operands, it says of one that it knows that it wants some."""
    command = [assembler, "-triple=amdgcn", f"-mcpu={processor}"]
    errors = subprocess.run(command, input="\n".join(names), capture_output=True, text=True).stderr
    lacks = r"invalid instruction|instruction not supp|\w+ variant of this"
    refused = re.findall(rf":(\d+):\d+: error: (?:{lacks})", errors)
    return set(names) - {names[int(line) - 1] for line in refused}


def table(assembler, names):
    known = {family: accepted(assembler, family, names) for family, *_ in FAMILIES}
    groups = defaultdict(list)
    for name in names:
        runs = (list(run) for has, run in groupby(known, lambda f, n=name: n in known[f]) if has)
        groups[" ".join("..".join(dict.fromkeys((run[0], run[-1]))) for run in runs)].append(name)
    fill = textwrap.TextWrapper(100, initial_indent="  ", subsequent_indent="  ").fill
    return HEADING + "".join(
        f"{heading}:\n{fill(' '.join(own))}\n" for heading, own in sorted(groups.items()) if heading
    )


def test_the_assembler_knows_the_same(llvm):
    names = sorted(availability())
    for family, *others in FAMILIES:
        expected = {name for name in names if family in availability()[name]}
        assert accepted(llvm / "llvm-mc", family, names) == expected, family
        for other in others[-1:]:
            if "generic" not in other:
                assert accepted(llvm / "llvm-mc", other, names) == expected, other


if __name__ == "__main__":
    plain = {instruction(name).name for name in availability()}
    encoded = {f"{name}_{each}" for name in plain if name.startswith("v_") for each in ENCODINGS}
    print(table(sys.argv[1], sorted(plain | encoded)), end="")
