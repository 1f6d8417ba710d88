"""How a change to one function is measured and classed."""

import pytest

from harness.review.changes import Code, Kind, compared
from harness.review.sizes import Size, size_of


def code(text):
    header, *lines = (line.strip() for line in text.split("|"))
    return Code(header, lines)


IR = "define i32 @f(i32 %x, i32 %y) {"
LOOP = "f:|li a2, 0|.LBB0_1:|add a2, a2, a1|addi a1, a1, -1|bnez a1, .LBB0_1|mv a0, a2|ret"
KINDS = {
    "value": (
        f"{IR}|%a = add i32 %x, 1|ret i32 %a",
        f"{IR}|%b = add i32 %x, 1|ret i32 %b",
        "RENAMED",
    ),
    "operands": (f"{IR}|%a = sub i32 %x, %y", f"{IR}|%a = sub i32 %y, %x", "SAME_SIZE"),
    "no signature": ("@f(|%A = sub i32 %X, %Y", "@f(|%A = sub i32 %Y, %X", "SAME_SIZE"),
    "type": (f"{IR}|%a = alloca %big", f"{IR}|%a = alloca %small", "SAME_SIZE"),
    "phi": (
        f"{IR}|l:|%i = phi i32 [ %n, %l ]|%n = add i32 %i, 1|br label %l",
        f"{IR}|k:|%j = phi i32 [ %m, %k ]|%m = add i32 %j, 1|br label %k",
        "RENAMED",
    ),
    "targets": (
        f"{IR}|br i1 %x, label %a, label %b|a:|ret i32 0|b:|ret i32 1",
        f"{IR}|br i1 %x, label %b, label %a|a:|ret i32 0|b:|ret i32 1",
        "SAME_SIZE",
    ),
    "temporary": (
        "f:|slli a1, a0, 2|add a0, a1, a0",
        "f:|slli t0, a0, 2|add a0, t0, a0",
        "RENAMED",
    ),
    "result": ("f:|li a0, 1|ret", "f:|li a1, 1|ret", "SAME_SIZE"),
    "argument": ("f:|addi a0, a1, 1|ret", "f:|addi a0, a2, 1|ret", "SAME_SIZE"),
    "stored": ("f:|sw a1, 0(a0)|mv a0, a1", "f:|sw a2, 0(a0)|mv a0, a2", "SAME_SIZE"),
    "callee": ("f:|call f1", "f:|call f2", "SAME_SIZE"),
    "loop": (LOOP, LOOP.replace("a2", "a3").replace("LBB0", "LBB7"), "RENAMED"),
    "back edge": (LOOP, LOOP.replace("add a2", "add a3").replace("a0, a2", "a0, a3"), "SAME_SIZE"),
    "tuple": (
        "f:|v_lshlrev_b64 v[2:3], 1, v[0:1]|v_or_b32_e32 v0, v2, v3",
        "f:|v_lshlrev_b64 v[4:5], 1, v[0:1]|v_or_b32_e32 v0, v4, v5",
        "RENAMED",
    ),
    "x86": (
        "f:|leal 1(%rdi), %ecx|movl %ecx, %eax",
        "f:|leal 1(%rdi), %edx|movl %edx, %eax",
        "RENAMED",
    ),
    "two addresses": (
        "f:|addl %edi, %ecx|movl %ecx, %eax",
        "f:|addl %edi, %edx|movl %edx, %eax",
        "SAME_SIZE",
    ),
    "width": ("f:|add w8, w0, w1|mov x0, x8", "f:|add x8, x0, x1|mov x0, x8", "SAME_SIZE"),
    "order": ("f:|li a0, 1|li a1, 2", "f:|li a1, 2|li a0, 1", "REORDERED"),
    "dependent": (
        "f:|addi a0, a0, 1|slli a0, a0, 1",
        "f:|slli a0, a0, 1|addi a0, a0, 1",
        "SAME_SIZE",
    ),
    "two loads": ("f:|lw a2, 0(a0)|lw a3, 0(a1)", "f:|lw a3, 0(a1)|lw a2, 0(a0)", "REORDERED"),
    "past a store": ("f:|lw a2, 0(a0)|sw a3, 0(a1)", "f:|sw a3, 0(a1)|lw a2, 0(a0)", "SAME_SIZE"),
    "past a store in IR": (
        f"{IR}|%a = load i8, ptr %x|store i8 0, ptr %y",
        f"{IR}|store i8 0, ptr %y|%a = load i8, ptr %x",
        "SAME_SIZE",
    ),
    "past a call": ("f:|li a0, 1|call g", "f:|call g|li a0, 1", "SAME_SIZE"),
    "past a wait": (
        "f:|s_waitcnt vmcnt(0)|v_mov_b32_e32 v0, v1",
        "f:|v_mov_b32_e32 v0, v1|s_waitcnt vmcnt(0)",
        "SAME_SIZE",
    ),
    "flags": (
        "f:|cmpl $1, %edi|cmovel %esi, %eax",
        "f:|cmovel %esi, %eax|cmpl $1, %edi",
        "SAME_SIZE",
    ),
    "flags on Arm": ("f:|cmp w1, #1|cset w0, eq", "f:|cset w0, eq|cmp w1, #1", "SAME_SIZE"),
    "flags in MIR": (
        "name: f|CMP32ri $edi, 1, implicit-def $eflags|%a = SETCCr 4, implicit $eflags",
        "name: f|%a = SETCCr 4, implicit $eflags|CMP32ri $edi, 1, implicit-def $eflags",
        "SAME_SIZE",
    ),
    "dividend": ("f:|xorl %edx, %edx|divl %esi", "f:|divl %esi|xorl %edx, %edx", "SAME_SIZE"),
    "result that is read": (
        "f:|movl %edi, %eax|movl %eax, (%rsi)|retq",
        "f:|movl %edi, %ecx|movl %ecx, (%rsi)|retq",
        "SAME_SIZE",
    ),
    "conditional": (
        "f:|movwlo r2, #1|mov r0, r2",
        "f:|movwlo r3, #1|mov r0, r3",
        "SAME_SIZE",
    ),
    "callee-saved": ("f:|li a2, 1|add a0, a0, a2", "f:|li s2, 1|add a0, a0, s2", "SAME_SIZE"),
    "longer": ("f:|ret", "f:|nop|ret", "WORSE"),
    "shorter": ("f:|nop|ret", "f:|ret", "BETTER"),
    "frame": ("f:|addi sp, sp, -16|nop", "f:|addi sp, sp, -32", "WORSE"),
}


@pytest.mark.parametrize("name", KINDS)
def test_kinds(name):
    before, after, kind = KINDS[name]
    assert compared(code(before), code(after), 1).kind is Kind[kind]


@pytest.mark.parametrize(
    "text, size",
    [
        ("f:|# %bb.0:|.cfi_def_cfa_offset 48|subq $40, %rsp|.LBB0_1: # %loop|retq", Size(2, 48)),
        ("f:|stp x29, x30, [sp, #-32]! // 16-byte Folded Spill|ret", Size(2, 32)),
        ("f:|sub sp, sp, #2, lsl #12|sub sp, sp, #16", Size(2, 8208)),
        ("f:|subl $12, %esp|calll g|subl $8, %esp|{{.*}}", Size(4, 12)),
        ("f:|s_endpgm|; NumVgprs: 5|; TotalNumSgprs: 7|; ScratchSize: 12", Size(1, 12, 12)),
        ("f(|{|.reg .b32 %r<5>;|.reg .pred %p<2>;|@%p1 bra $L__BB0_2;|}", Size(1, 0, 7)),
        ("name: f|bb.0:|liveins: $vgpr0|{{ $}}|%COPY:vgpr_32 = COPY $vgpr0", Size(1)),
        (f"{IR}|entry:|#dbg_value(i32 %x)|ret i32 %x", Size(1)),
    ],
)
def test_sizes(text, size):
    assert size_of(code(text).lines) == size


def test_the_same_change_in_other_registers_has_the_same_gist():
    def gist(before, after):
        return compared(code(before), code(after), 1).gist

    one = gist("f:|sh1add a0, a0, a1", "f:|slli a0, a0, 1|add a0, a0, a1")
    assert one == gist("g:|nop|sh1add a2, a3, a1", "g:|nop|slli a2, a3, 1|add a2, a2, a1")
    assert one != gist("f:|sh1add a0, a0, a1", "f:|slli a0, a0, 2|add a0, a0, a1")
    assert one != gist("f:|sh1add a0, a0, a1", "f:|slli a1, a1, 1|add a0, a1, a0")
    swapped = (
        "f:|sh1add a0, a0, a1|sub a0, a0, a2",
        "f:|slli a0, a0, 1|add a0, a0, a1|sub a0, a2, a0",
    )
    assert one != gist(*swapped)
    assert one == gist(swapped[0], swapped[1].replace("a2, a0", "a0, a2"))
