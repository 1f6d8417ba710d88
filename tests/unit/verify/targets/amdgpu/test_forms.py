"""Operands and modifiers of LLVM's instructions are edited, and the judge is held to llvm-mc."""

import random
import re
import subprocess
from collections import defaultdict

import pytest
from verifying import environments

from harness.verify.targets.amdgpu import encodings
from harness.verify.targets.amdgpu.environment import GpuEnvironment
from harness.verify.targets.amdgpu.listing import Code, Listing
from harness.verify.targets.amdgpu.processors import Processor
from harness.verify.targets.amdgpu.syntax import instruction
from harness.verify.verdicts import NotChecked

PROCESSORS = "tahiti hawaii gfx803 gfx900 gfx90a gfx942 gfx1010 gfx1030 gfx1100 gfx1200".split()
FILES = "control-flow everyday float half integer lds mad-mix memory resources".split()
OPERANDS = """v1 v2 v255 v256 v[2:3] v[3:4] v[4:6] v[4:7] v1.l v1.h a1
    s1 s5 s103 s[4:5] s[5:6] s[4:7]
    s[8:15] vcc vcc_lo exec exec_lo m0 null off flat_scratch ttmp3 0 1 -1 64 65 -17 0x1234 0x12345
    0x123456789 1.0 0.3 0.15915494 -v1 |v1| -s1 sext(v1) neg(1.0)""".split()
MODIFIERS = """glc slc dlc sc0 sc1 nt clamp mul:2 mul:3 div:2 offset:4 offset:-4 offset:4096
    offset:70000 offset0:1 offset1:256 offen idxen addr64 tfe lwe lds gds unorm da a16 d16 done vm
    compr op_sel:[1,0] op_sel:[1,0,0] op_sel:[0,0,0,1] op_sel_hi:[0,1] neg_lo:[1,0] dst_sel:WORD_1
    src0_sel:BYTE_4 src1_sel:BYTE_0 row_shl:1 row_shl:16 row_mask:0x1f bound_ctrl:1 fi:1 dmask:0x3
    th:TH_LOAD_NT th:TH_STORE_NT th:TH_ATOMIC_RETURN scope:SCOPE_SE scope:SCOPE_X vmcnt(70)
    lgkmcnt(20) expcnt(1)""".split()


def edited(text, chance):
    """With one thing changed."""
    inst = instruction(text)
    name, _, rest = text.partition(" ")
    words = re.split(r"(, | :: | (?![^(]*\)))", rest)
    place = 2 * chance.randrange((len(words) + 1) // 2)
    match chance.choice(["operand"] * 4 + ["added", "added", "dropped", "number", "encoding"]):
        case "operand" if inst.operands:
            words[place] = chance.choice(MODIFIERS if words[place - 1] == " " else OPERANDS)
        case "dropped":
            del words[max(place - 1, 0) : place + 1 + (place == 0)]
        case "number":
            number = str(chance.choice([0, 3, 16, 64, 300, 70000]))
            words[place] = re.sub(r"(?<=[:(])-?\w*\d(?![:\]\w])", number, words[place], count=1)
        case "encoding":
            name = inst.name + chance.choice(["", "_e32", "_e64", "_sdwa", "_dpp"])
        case _:
            words.append(" " + chance.choice(MODIFIERS))
    return f"{name} {''.join(words)}".strip()


def verdict(text, processor):
    try:
        code = Code([instruction(text)], {})
        if next(encodings.faults(code, processor, {}), None):
            return "wrong"
        return "unknown" if encodings.unknown_form(code, processor) else "right"
    except NotChecked:
        return "unknown"


def refused(llvm, cpu, lines):
    command = [llvm / "llvm-mc", "-triple=amdgcn", f"-mcpu={cpu}"]
    errors = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True).stderr
    return {lines[int(n) - 1] for n in re.findall(r"^<stdin>:(\d+):\d+: error", errors, re.M)}


def instructions_of(listings):
    """A few of each name."""
    by_name = defaultdict(dict)
    for listing in map(Listing, listings):
        for inst in (each for name in listing.bodies for each in listing.code(name).instructions):
            if inst.name not in ("end", "asm") and not re.search(r"@|\.L|SCRATCH", inst.text):
                by_name[inst.name, inst.encoding, *inst.modifiers][inst.text] = None
    return [text for texts in by_name.values() for text in list(texts)[:3]]


def compared(llvm, cpu, originals, edits):
    """The edits that only llvm-mc refuses, those that only we do, and how many both do."""
    source = environments("define void @f() { ret void }", f"-mcpu={cpu}")["f"]
    processor, chance = Processor(GpuEnvironment.of(source)), random.Random(cpu)
    known = [text for text in originals if verdict(text, processor) == "right"]
    lines = sorted({edited(text, chance) for text in known for _ in range(edits)})
    wrong, ours = refused(llvm, cpu, lines), {text: verdict(text, processor) for text in lines}
    missed = [text for text in lines if text in wrong and ours[text] == "right"]
    alarms = [text for text in lines if text not in wrong and ours[text] == "wrong"]
    # It takes a buffer's offset that is too large for its field, and drops the high bits.
    alarms = [text for text in alarms if not re.search(r"buffer_.* offset:\d{4,}", text)]
    return missed, alarms, len(wrong) - len(missed)


@pytest.mark.parametrize("cpu", PROCESSORS)
def test_what_the_assembler_refuses_does_not_agree(llvm, root, fuzz_scale, cpu):
    command = [llvm / "llc", "-mtriple=amdgcn", f"-mcpu={cpu}", "-o", "-"]
    suite_files = [root / f"tests/CodeGen/{name}.ll" for name in FILES]
    runs = (
        subprocess.run([*command, path], capture_output=True, text=True) for path in suite_files
    )
    originals = instructions_of(run.stdout for run in runs if not run.returncode)
    missed, alarms, caught = compared(llvm, cpu, originals, 10 * fuzz_scale)
    assert (missed, alarms) == ([], [])
    assert caught > 1000
