"""Seeded random functions with branches, loops, LDS, images and buffers."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from harness.fuzz.programs import BITS, FLOATS, INTEGERS, Program, Shape, spelled

WORD, SINGLE, BIT = ("i32", 1), ("float", 1), ("i1", 1)
WITHOUT_GRAPHICS = ("gfx90a", "gfx942", "gfx950")
WITHOUT_HALF = ("tahiti", "gfx700", "hawaii")
_COORDINATES = {"1d": 1, "2d": 2, "3d": 3, "cube": 3, "2darray": 3}
LDS = "@shared = addrspace(3) global [2048 x i32] poison\n"


def random_graph(chance: Random) -> tuple[list[list[int]], list[set[int]]]:
    """The successors and the dominators of each block. Only dominators are jumped back to."""
    count = chance.randint(2, 9)
    successors: list[list[int]] = [[] for _ in range(count)]
    for block in range(1, count):
        parent = chance.choice(
            [b for b in range(max(block - 3, 0), block) if len(successors[b]) < 2]
        )
        successors[parent].append(block)
    for block, own in enumerate(successors[:-1]):
        for _ in range(chance.choice([0, 1, 1, 2]) if len(own) < 2 or chance.random() < 0.2 else 0):
            own.append(chance.randrange(block + 1, count))
    dominators = [{0}]
    for block in range(1, count):
        ways = (dominators[b] for b in range(block) if block in successors[b])
        dominators.append(set.intersection(*ways) | {block})
    for block, own in enumerate(successors):
        if block and len(own) == 1 and chance.random() < 0.5:
            own.append(chance.choice(sorted(dominators[block] - {0})))
    return successors, dominators


class Shader(Program):
    """Some variables go through every block. Any value of a dominator may be used as well."""

    def text(self) -> str:
        chance = self.random
        self.convention = chance.choice(
            ["", "amdgpu_kernel", "amdgpu_kernel", "amdgpu_ps", "amdgpu_ps"]
        )
        successors, dominators = random_graph(chance)
        types = [WORD, *chance.sample([SINGLE, BIT, ("i64", 1), ("half", 2), ("i16", 1)], 2)]
        self.uniform = self.fixed_argument("i32", "inreg")
        if self.convention == "amdgpu_kernel":
            self.own = self.used(WORD, self.define(WORD, "call i32 @llvm.amdgcn.workitem.id.x()"))
        else:
            self.own = self.fixed_argument("i32", "")
        self.descriptors: dict[str, str] = {}
        self.lines.insert(0, "b0:")
        self.lines.append("")  # so that no name is made twice
        scopes: dict[int, dict[Shape, list[str]]] = {}
        leaving, phis = {}, []
        for block, targets in enumerate(successors):
            if block:
                self.lines.append(f"b{block}:")
                self.values = {
                    t: list(v) for t, v in scopes[max(dominators[block] - {block})].items()
                }
                variables = [self.define(type_, "phi") for type_ in types]
                self.lines.append(f"%n{block} = phi")
                phis.append((block, len(self.lines) - len(types) - 1))
                self.lines.append(f"%m{block} = add i32 %n{block}, 1")
            else:
                variables = [self.operand(type_, 0.5) for type_ in types]
            self.unused = []
            steps = [self.integer, self.floating, self.cast, self.compare_and_select, self.memory]
            steps += [
                self.bits,
                self.bits,
                self.elementary,
                self.indexed,
                self.resource,
                self.resource,
            ]
            for _ in range(chance.choice([0, 1, 1, 2, 3])):
                chance.choice(steps)()
            leaving[block] = [self.updated(*pair) for pair in zip(types, variables)]
            for type_, name in self.unused[-1:] if chance.random() < 0.6 else ():
                self.store(type_, name)
            if targets:
                self.branch(block, targets)
            else:
                result_type = self.leave(block, list(zip(types, leaving[block])))
            scopes[block] = self.values
        for block, first in phis:
            ways = [b for b, targets in enumerate(successors) for t in targets if t == block]
            for n, type_ in enumerate(types):
                pairs = ", ".join(f"[{leaving[b][n]}, %b{b}]" for b in ways)
                self.lines[first + n] += f" {spelled(*type_)} {pairs}"
            counts = (f"[{f'%m{block}' if b >= block else 0}, %b{b}]" for b in ways)
            self.lines[first + len(types)] += f" i32 {', '.join(counts)}"
        return self.definition(result_type)

    def fixed_argument(self, type_: str, attribute: str) -> str:
        attribute = "" if self.convention == "amdgpu_kernel" else attribute
        self.arguments.append(f"{type_} {attribute} %a{len(self.arguments)}")
        return self.arguments[-1].split()[-1]

    def word(self, instruction: str) -> str:
        return self.used(WORD, self.define(WORD, instruction))

    def small(self, mask: int = 3) -> str:
        """A number that may be uniform, differ between lanes, or come from any earlier block."""
        source = self.random.choice([self.uniform, self.own, *self.values.get(WORD, [])[-2:]])
        return self.word(
            f"and i32 {self.word(f'lshr i32 {source}, {self.random.randrange(3)}')}, {mask}"
        )

    def updated(self, type_: Shape, name: str) -> str:
        if self.random.random() < 0.4:
            return name
        op = "fadd" if type_[0] in FLOATS else self.random.choice(["xor", "add"])
        return self.used(
            type_, self.define(type_, f"{op} {spelled(*type_)} {name}, {self.operand(type_, 0.4)}")
        )

    def branch(self, block: int, targets: Sequence[int]) -> None:
        chance, labels = self.random, [f"label %b{target}" for target in targets]
        if len(targets) == 1:
            self.lines.append(f"br {labels[0]}")
        elif len(targets) > 2:
            cases = " ".join(f"i32 {n}, {label}" for n, label in enumerate(labels[1:]))
            self.lines.append(f"switch i32 {self.small()}, {labels[0]} [{cases}]")
        elif targets[1] <= block:
            limit = chance.choice(["2", self.small(), self.small()])
            again = self.define(BIT, f"icmp ult i32 %n{targets[1]}, {limit}")
            self.lines.append(f"br i1 {again}, {labels[1]}, {labels[0]}")
        else:
            chance.shuffle(labels)
            condition = self.define(
                BIT, f"icmp {chance.choice(['ult', 'eq'])} i32 {self.small()}, 2"
            )
            if chance.random() < 0.3:
                condition = chance.choice(self.values[BIT])
            self.lines.append(f"br i1 {condition}, {labels[0]}, {labels[1]}")

    def leave(self, block: int, results: list[tuple[Shape, str]]) -> str:
        if self.convention == "amdgpu_kernel":
            for type_, name in results:
                self.store(type_, name)
            results = []
        return self.finish(results).removeprefix("zeroext").removeprefix("signext")

    def bits(self) -> None:
        type_, choose = self.type(INTEGERS), self.random.choice
        text, first = spelled(*type_), self.typed(type_, 0.05)
        kind = choose(["divide", "divide", "count", "reverse", "funnel", "saturate", "overflow"])
        if kind == "divide" and type_[0] != "i1":
            divisor = self.splat(type_, choose([2, 7, 16]))
            if self.random.random() < 0.7:
                divisor = self.used(
                    type_, self.define(type_, f"or {self.typed(type_, 0)}, {divisor}")
                )
            self.define(type_, f"{choose(['udiv', 'sdiv', 'urem', 'srem'])} {first}, {divisor}")
        elif kind == "count":
            name = choose(["ctpop", "ctlz", "cttz"])
            self.call(name, type_, first, *["i1 false"] * (name != "ctpop"))
        elif kind == "reverse":
            self.call(choose(["bitreverse", *["bswap"] * (BITS[type_[0]] % 16 == 0)]), type_, first)
        elif kind == "funnel":
            self.call(
                choose(["fshl", "fshr"]), type_, first, self.typed(type_), self.typed(type_, 0.4)
            )
        elif kind == "saturate":
            self.call(
                f"{choose('us')}{choose(['add', 'sub'])}.sat", type_, first, self.typed(type_)
            )
        elif kind == "overflow":
            flag = ("i1", type_[1])
            pair, name = (
                f"{{{text}, {spelled(*flag)}}}",
                f"{choose('us')}{choose(['add', 'sub', 'mul'])}",
            )
            both = self.call_for(pair, f"{name}.with.overflow", first, self.typed(type_))
            self.define(type_, f"extractvalue {pair} {both}, 0")
            self.define(flag, f"extractvalue {pair} {both}, 1")

    def call_for(self, text: str, name: str, *operands: str) -> str:
        """A call whose result is of no type that other steps use."""
        result = f"%v{len(self.lines)}"
        start = "" if text == "void" else f"{result} = "
        self.lines.append(f"{start}call {text} @llvm.{name}({', '.join(operands)})")
        return result

    def elementary(self) -> None:
        type_, choose = self.type(FLOATS), self.random.choice
        kind, first = (
            choose(["root", "ldexp", "class", "median", "extreme", "field"]),
            self.typed(type_, 0),
        )
        if kind == "root":
            self.call(choose(["sqrt", *["exp2", "log2"] * (type_[0] != "double")]), type_, first)
        elif kind == "ldexp":
            self.call("ldexp", type_, first, self.typed(("i32", type_[1])))
        elif kind == "class" and not (type_[0] == "half" and self.cpu in WITHOUT_HALF):
            self.call("is.fpclass", ("i1", type_[1]), first, f"i32 {self.random.randrange(1024)}")
        elif kind == "median":
            self.call("amdgcn.fmed3", SINGLE, *(self.typed(SINGLE) for _ in range(3)))
        elif kind == "extreme":
            self.call(choose(["minimum", "maximum"]), type_, first, self.typed(type_))
        elif kind == "field":
            self.call(f"amdgcn.{choose('us')}bfe", WORD, *(self.typed(WORD) for _ in range(3)))

    def indexed(self) -> None:
        element = self.type(("i16", "i32", "i64", *FLOATS))[0], 1
        whole = element[0], 4
        if self.random.random() < 0.5:
            self.define(element, f"extractelement {self.typed(whole, 0.3)}, i32 {self.small()}")
        else:
            operands = f"{self.typed(whole, 0.3)}, {self.typed(element)}, i32 {self.small()}"
            self.define(whole, f"insertelement {operands}")

    def descriptor(self, type_: str) -> str:
        if type_ not in self.descriptors:
            self.descriptors[type_] = f"{type_} {self.fixed_argument(type_, 'inreg')}"
        return self.descriptors[type_]

    def resource(self) -> None:
        if self.convention == "amdgpu_kernel":
            self.lds()
        elif self.convention and (self.cpu in WITHOUT_GRAPHICS or self.random.random() < 0.5):
            self.buffer()
        elif self.convention:
            self.image()

    def lds(self) -> None:
        """Each work-item keeps to its own eight bytes."""
        type_ = self.random.choice([WORD, ("i16", 1), ("i8", 1), ("i64", 1), ("half", 2)])
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = getelementptr i64, ptr addrspace(3) @shared, i32 {self.own}")
        self.lines.append(f"store {self.typed(type_)}, ptr addrspace(3) {name}")
        if self.random.random() < 0.3:
            self.lines.append('fence syncscope("workgroup") acq_rel')
        self.define(type_, f"load {spelled(*type_)}, ptr addrspace(3) {name}")

    def texel(self) -> Shape:
        has_d16 = self.cpu not in WITHOUT_HALF
        return self.random.choice(["float", "float", *["half"] * has_d16]), self.random.randint(
            1, 4
        )

    def buffer(self) -> None:
        choose = self.random.choice
        family, is_formatted = choose(["raw", "struct", "s"]), self.random.random() < 0.4
        offset = self.word(f"add i32 {self.small(60)}, {choose([0, 4, 8, 4092, 4100])}")
        operands = [self.descriptor("<4 x i32>"), *[f"i32 {self.small()}"] * (family == "struct")]
        operands += [
            f"i32 {choose([offset, offset, 16])}",
            *[f"i32 {choose([0, 8, 256])}"] * (family != "s"),
            "i32 0",
        ]
        suffix = ".format" if is_formatted and family != "s" else ""
        type_ = self.texel() if suffix else (choose(["float", "i32"]), self.random.randint(1, 4))
        if family != "s" and self.random.random() < 0.3:
            self.call_for(
                "void", f"amdgcn.{family}.buffer.store{suffix}", self.typed(type_), *operands
            )
        elif family != "s":
            callee = f"@llvm.amdgcn.{family}.buffer.load{suffix}"
            self.define(type_, f"call {spelled(*type_)} {callee}({', '.join(operands)})")
        else:  # what the scalar unit reads must not be written
            operands[0] = self.descriptor("<4 x i32> noundef")
            self.define(
                type_, f"call {spelled(*type_)} @llvm.amdgcn.s.buffer.load({', '.join(operands)})"
            )

    def image(self) -> None:
        chance, type_ = self.random, self.texel()
        dimension = chance.choice(list(_COORDINATES))
        kind = chance.choice(["load", "store", "sample", "sample", "sample.l", "sample.c.d"])
        count, operands = _COORDINATES[dimension] + (kind == "sample.l"), []
        if kind == "sample.c.d":
            count += 1 + 2 * (3 if dimension == "3d" else min(count, 2))
        is_short = (
            kind != "sample.c.d" and self.cpu.startswith(("gfx9", "gfx1")) and chance.random() < 0.4
        )
        scalar = [["i32", "i16"], ["float", "half"]]["sample" in kind][is_short]
        dmask = sum(chance.sample([1, 2, 4, 8], type_[1]))
        operands += [f"i32 {dmask}", *(self.typed((scalar, 1), 0.3) for _ in range(count))]
        operands.append(self.descriptor("<8 x i32>"))
        operands += [self.descriptor("<4 x i32>"), "i1 false"] * ("sample" in kind) + ["i32 0"] * 2
        name = f"amdgcn.image.{kind}.{dimension}"
        if kind == "store":
            self.call_for("void", name, self.typed(type_), *operands)
        else:
            self.define(type_, f"call {spelled(*type_)} @llvm.{name}({', '.join(operands)})")
