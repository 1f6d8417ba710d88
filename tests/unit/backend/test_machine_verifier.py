"""-verify-machineinstrs must reject each kind of broken code that a pass could leave."""

import pytest

from harness.backend.amdgpu.machine.mir import MBlock, MFunction, MInst
from harness.backend.amdgpu.machine.opcodes import OPCODES
from harness.backend.amdgpu.machine.registers import SGPRS, VGPRS, Imm, Modified, Ref, Register
from harness.backend.amdgpu.machine.verifier import Form, Verifier
from harness.backend.amdgpu.target.unit import Unit
from harness.backend.target import Target
from harness.ir.layout import AMDGPU
from harness.ir.symbols import Symbols


def v(index, size=1):
    return Ref(VGPRS, index, size)


def s(index, size=1):
    return Ref(SGPRS, index, size)


def complaints(cpu, name, result, *sources, **properties):
    text = "define void @f() {\n  ret void\n}\n"
    module = Symbols(text, layout=AMDGPU)
    sources = [x if isinstance(x, Modified) else Modified(x) for x in sources]
    inst = MInst(OPCODES[name], [result], sources, **properties)
    code = MFunction(
        Unit(module.functions["f"], module, Target("amdgcn", cpu)), [MBlock("", [inst])]
    )
    return [message for _, message in Verifier(code).problems(Form.ALLOCATED)]


@pytest.mark.parametrize(
    ("instruction", "properties", "complaint"),
    [
        (("v_add_f32", v(0), s(4), s(5)), {}, "the constant bus is full"),
        (("v_add_f32", v(0), Imm(1000), v(1)), {}, "no room for this literal"),
        (("v_add_f32", v(0), v(1), s(4)), {"encoding": "e32"}, "needs a VGPR"),
        (("v_add_f32", v(0), Modified(v(1), neg=True), v(1)), {"encoding": "e32"}, "no modifiers"),
        (("v_and_b32", v(0), Modified(v(1), neg=True), v(1)), {}, "takes no source modifier"),
        (("v_cmp_eq_u32", s(4, 2), v(0), v(1)), {"encoding": "e32"}, "lane mask in vcc"),
        (("v_cmp_eq_u32", s(5, 2), v(0), v(1)), {}, "misaligned"),
        (("v_add_f64", v(0), v(2, 2), v(4, 2)), {}, "1 words stands for double"),
        (("v_add_f32", v(0), v(1)), {}, "number of operands"),
        (("v_add_f32", s(4), v(0), v(1)), {}, "wrong bank"),
        (("s_and_b32", s(4), s(5), v(0)), {}, "scalar unit"),
        (("v_mac_f32", v(0), v(1), v(2), v(3)), {}, "tied source differs"),
        (("v_mov_b32", v(40), v(0)), {}, "v40 is not the function's to overwrite"),
        (("s_mov_b32", s(30), s(4)), {}, "s30 is not the function's to overwrite"),
        (("v_mov_b32", v(0), Register("v", 1).whole), {}, "read before it is written"),
        (("v_mov_b32", Register("v", 1).whole, v(0)), {}, "virtual register is left"),
    ],
)
def test_broken_code_is_rejected(instruction, properties, complaint):
    assert any(complaint in found for found in complaints("fiji", *instruction, **properties))


def test_limits_depend_on_the_subtarget():
    assert complaints("gfx1010", "v_add_f32", v(0), s(4), s(5)) == []
    assert complaints("gfx1010", "v_add_f32", v(0), Imm(1000), v(1)) == []
