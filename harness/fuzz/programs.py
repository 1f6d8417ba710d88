"""Seeded random straight-line functions, over arithmetic, memory and the calling conventions."""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence
from random import Random

Shape = tuple[str, int]  # a scalar type, and a number of elements

PROCESSORS = "tahiti gfx700 hawaii tonga fiji gfx810 gfx900 gfx906 gfx908 gfx1010 gfx1100".split()
PROCESSORS += "gfx90a gfx942 gfx1030 gfx1150 gfx1200 gfx904".split()
INTEGERS = ("i1", "i8", "i16", "i24", "i32", "i48", "i64")
FLOATS = ("half", "float", "double")
BITS = {"half": 16, "float": 32, "double": 64} | {name: int(name[1:]) for name in INTEGERS}
_SCALARS = (
    "i1",
    "i8",
    "i16",
    "i24",
    "i48",
    *("i32", "i64", "half", "float", "float", "double") * 2,
)
_NUMBERS = (0.0, -0.0, 0.5, 1.0, -1.0, 2.0, -2.0, 4.0, -4.0, 1.5, 63.0, 0.15915494309189532, 1e-3)
_INTEGER_PREDICATES = "eq ne ugt uge ult ule sgt sge slt sle".split()
_FLOAT_PREDICATES = "oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true false".split()
_UNARY = "fabs fabs canonicalize trunc floor ceil rint nearbyint round arithmetic.fence".split()
_ATTRIBUTES = (
    '"denormal-fp-math-f32"="preserve-sign,preserve-sign"',
    '"denormal-fp-math-f32"="preserve-sign,preserve-sign"',
    '"denormal-fp-math"="preserve-sign,preserve-sign"',
    '"no-signed-zeros-fp-math"="true"',
    '"amdgpu-ieee"="false"',
    "",
    "",
)
_WITHOUT_INTERP = ("gfx90a", "gfx942", "gfx1100", "gfx1150", "gfx1200")
GLOBAL = "ptr addrspace(1)"


def spelled(scalar: str, lanes: int) -> str:
    return f"<{lanes} x {scalar}>" if lanes > 1 else scalar


class Program:
    """One function, for AMDGPU."""

    ATTRIBUTES: Sequence[str] = _ATTRIBUTES
    VOLATILITIES: Sequence[str] = ("", "", "volatile")
    LANES: Sequence[int] = (1, 1, 1, 1, 2, 2, 3, 4)
    REGISTERS = 14  # words of arguments

    def __init__(self, seed: int, name: str, cpu: str) -> None:
        self.random = Random(seed)
        self.name, self.cpu = name, cpu
        self.convention = self.random.choice(["", "", "", "amdgpu_kernel", "amdgpu_ps"])
        self.arguments: list[str] = []
        self.lines: list[str] = []
        self.values: dict[Shape, list[str]] = {}
        self.unused: list[tuple[Shape, str]] = []
        self.registers = 0

    def text(self) -> str:
        for _ in range(self.random.randint(1, 9)):
            self.random.choice(self.steps())()
        results = self.unused[-4:]
        if self.convention == "amdgpu_kernel":
            for type_, name in results:
                self.store(type_, name)
            results = []
        return self.definition(self.finish(results))

    def steps(self) -> list[Callable[[], None]]:
        steps = [self.integer, self.floating, self.floating, self.cast, self.compare_and_select]
        return [*steps, self.integer, self.cast, self.lanes, self.idiom, self.idiom, self.memory]

    def definition(self, result_type: str) -> str:
        header = f"define {self.convention} {result_type} @{self.name}({', '.join(self.arguments)})"
        return (
            "\n  ".join([f"{header} {self.random.choice(self.ATTRIBUTES)} {{", *self.lines])
            + "\n}\n"
        )

    def finish(self, results: list[tuple[Shape, str]]) -> str:
        if self.convention == "amdgpu_ps":  # it returns integers only if they are uniform
            for type_, name in results:
                if type_[0] not in ("half", "float"):
                    self.store(type_, name)
            results = [result for result in results if result[0][0] in ("half", "float")]
        types = [spelled(*type_) for type_, _ in results]
        whole, value = "{" + ", ".join(types) + "}", "poison"
        if len(results) < 2:
            whole, value = (types[0], results[0][1]) if results else ("void", "")
            if whole in ("i1", "i8", "i16"):
                self.lines.append(f"ret {whole} {value}")
                return f"{self.random.choice(['', 'zeroext', 'signext'])} {whole}"
        else:
            for n, (type_, name) in enumerate(results):
                step = f"insertvalue {whole} {value}, {spelled(*type_)} {name}, {n}"
                value = f"%r{len(self.lines)}"
                self.lines.append(f"{value} = {step}")
        self.lines.append(f"ret {whole} {value}")
        return whole

    def type(self, scalars: Sequence[str] = _SCALARS) -> Shape:
        """Mostly that of a recent value, so that instructions form chains."""
        recent = [type_ for type_, _ in self.unused if type_[0] in scalars]
        if recent and self.random.random() < 0.7:
            return recent[-1]
        scalar = self.random.choice([scalar for scalar in _SCALARS if scalar in scalars])
        has_vectors = scalar not in ("i1", "i24", "i48")
        return scalar, self.random.choice(self.LANES) if has_vectors else 1

    def define(self, type_: Shape, instruction: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {instruction}")
        self.values.setdefault(type_, []).append(name)
        self.unused.append((type_, name))
        return name

    def argument(self, text: str, attributes: Sequence[str] = ("",)) -> str:
        if self.convention != "amdgpu_kernel":
            attributes = (*attributes, *attributes, "inreg")
        self.arguments.append(f"{text} {self.random.choice(attributes)} %a{len(self.arguments)}")
        return self.arguments[-1].split()[-1]

    def constant(self, type_: Shape) -> str:
        scalar, lanes = type_
        if lanes > 1:
            same = self.random.random() < 0.5 and self.constant((scalar, 1))
            elements = (f"{scalar} {same or self.constant((scalar, 1))}" for _ in range(lanes))
            return f"<{', '.join(elements)}>"
        if scalar in FLOATS:
            code = {"half": "e", "float": "f", "double": "d"}[scalar]
            (number,) = struct.unpack(code, struct.pack(code, self.random.choice(_NUMBERS)))
            return f"0x{struct.pack('>d', number).hex()}"
        bits = BITS[scalar]
        pool = [
            0,
            1,
            -1,
            8,
            16,
            24,
            64,
            65,
            -16,
            -17,
            255,
            0xFF00,
            0xFFFF,
            1 << bits - 1,
            0x3F800000,
        ]
        return str(self.random.choice([*pool, self.random.getrandbits(bits)]) % (1 << bits))

    def operand(self, type_: Shape, constants: float = 0.2) -> str:
        if self.random.random() < constants:
            return self.constant(type_)
        fresh = [name for own, name in self.unused if own == type_]
        words = type_[1] * -(-BITS[type_[0]] // 32)
        if not fresh and (type_ not in self.values or self.random.random() < 0.5):
            if self.registers + words > self.REGISTERS or (
                self.convention and self.random.random() < 0.4
            ):
                return self.used(type_, self.load(type_))
            self.registers += words
            is_small = type_ in (("i1", 1), ("i8", 1), ("i16", 1)) and not self.convention
            name = self.argument(spelled(*type_), ("", "zeroext", "signext") if is_small else ("",))
            self.values.setdefault(type_, []).append(name)
            return name
        return self.used(type_, self.random.choice(fresh or self.values[type_]))

    def used(self, type_: Shape, name: str) -> str:
        # Now and then a value stays among the results although it has a use.
        if (type_, name) in self.unused and self.random.random() < 0.85:
            self.unused.remove((type_, name))
        return name

    def typed(self, type_: Shape, constants: float = 0.2) -> str:
        return f"{spelled(*type_)} {self.operand(type_, constants)}"

    def flags(self) -> str:
        return self.random.choice(
            ["", "", "", "nsz", "contract", "contract nsz", "nnan", "arcp afn"]
        )

    def call(self, name: str, type_: Shape, *operands: str) -> str:
        flags = self.flags() if type_[0] in FLOATS else ""
        return self.define(
            type_, f"call {flags} {spelled(*type_)} @llvm.{name}({', '.join(operands)})"
        )

    def splat(self, type_: Shape, number: object) -> str:
        return f"splat ({type_[0]} {number})" if type_[1] > 1 else str(number)

    def integer(self) -> None:
        type_ = self.type(INTEGERS)
        op = self.random.choice("add sub mul and and or xor shl lshr ashr minmax abs".split())
        first, bits = self.typed(type_, 0.05), BITS[type_[0]]
        if op == "minmax":
            self.call(
                self.random.choice(["smin", "smax", "umin", "umax"]),
                type_,
                first,
                self.typed(type_),
            )
        elif op == "abs":
            self.call(op, type_, first, "i1 false")
        elif op not in ("shl", "lshr", "ashr"):
            self.define(type_, f"{op} {first}, {self.operand(type_, 0.4)}")
        elif self.random.random() < 0.7:
            amount = self.random.choice(
                [self.random.randrange(bits), self.random.randrange(0, bits, 8)]
            )
            self.define(type_, f"{op} {first}, {self.splat(type_, amount)}")
        else:
            mask = self.splat(type_, (1 << bits.bit_length() - 1) - 1)
            masked = self.used(type_, self.define(type_, f"and {self.typed(type_, 0)}, {mask}"))
            self.define(type_, f"{op} {first}, {masked}")

    def floating(self) -> None:
        type_, choose = self.type(FLOATS), self.random.choice
        op = choose(
            "fneg fneg fneg fadd fadd fsub fmul fmul fdiv unary binary ternary target".split()
        )
        first = self.typed(type_, 0.05)
        if op == "fneg":
            self.define(type_, f"fneg {self.flags()} {first}")
        elif op == "unary":
            self.call(choose(_UNARY + ["sin", "cos"] * (type_[0] != "double")), type_, first)
        elif op == "binary":
            self.call(
                choose(["minnum", "maxnum", "copysign"]), type_, first, self.typed(type_, 0.4)
            )
        elif op == "ternary":
            self.call(
                choose(["fma", "fmuladd"]), type_, first, self.typed(type_), self.typed(type_)
            )
        elif op != "target":
            self.define(type_, f"{op} {self.flags()} {first}, {self.operand(type_)}")
        else:
            self.target_specific(type_, first)

    def target_specific(self, type_: Shape, first: str) -> None:
        choose = self.random.choice
        if type_ == ("float", 1) and self.random.random() < 0.5:
            if self.cpu in _WITHOUT_INTERP or self.random.random() < 0.7:
                self.call("amdgcn.fmul.legacy", type_, first, self.typed(type_))
            else:
                p1 = self.call("amdgcn.interp.p1", type_, first, "i32 1, i32 2, i32 0")
                self.call(
                    "amdgcn.interp.p2",
                    type_,
                    f"float {p1}",
                    self.typed(type_),
                    "i32 1, i32 2, i32 0",
                )
        elif type_ in (("float", 1), ("double", 1)):
            self.call(
                choose(["amdgcn.rcp", *["amdgcn.fract"] * (type_[0] == "float")]), type_, first
            )

    def cast(self) -> None:
        scalar, lanes = source = self.type()
        has_vectors = [s for s in _SCALARS if s not in ("i24", "i48")]
        other = self.random.choice(has_vectors if lanes > 1 else _SCALARS)
        target, is_wider = (other, lanes), BITS[other] > BITS[scalar]
        if other == scalar or (other == "i1" and lanes > 1):
            total = BITS[scalar] * lanes
            shapes = [(s, total // BITS[s]) for s in ("i8", "i16", "i32", "i64", *FLOATS)]
            shapes = [(s, n) for s, n in shapes if BITS[s] * n == total and n <= 4]
            op, target = "bitcast", self.random.choice(shapes or [source])
        elif scalar in FLOATS and other in FLOATS:
            op = "fpext" if is_wider else "fptrunc"
        elif scalar in FLOATS or other in FLOATS:
            op = self.random.choice(
                ["fptoui", "fptosi"] if scalar in FLOATS else ["uitofp", "sitofp"]
            )
        else:
            op = self.random.choice(["zext", "sext"]) if is_wider else "trunc"
        self.define(target, f"{op} {self.typed(source, 0.02)} to {spelled(*target)}")

    def compare_and_select(self) -> None:
        scalar, lanes = type_ = self.type()
        op, predicates = (
            ("fcmp", _FLOAT_PREDICATES) if scalar in FLOATS else ("icmp", _INTEGER_PREDICATES)
        )
        operands = f"{self.typed(type_, 0.05)}, {self.operand(type_, 0.4)}"
        mask = ("i1", lanes)
        condition = self.define(mask, f"{op} {self.random.choice(predicates)} {operands}")
        if lanes > 1 or self.random.random() < 0.7:
            self.unused.pop()
            chosen = self.type() if lanes == 1 else type_
            arms = f"{self.typed(chosen, 0.3)}, {self.typed(chosen, 0.3)}"
            self.define(chosen, f"select {spelled(*mask)} {condition}, {arms}")

    def lanes(self) -> None:
        scalar = self.type(("i8", "i16", "i32", "i64", *FLOATS))[0]
        type_ = scalar, self.random.choice([2, 2, 3, 4])
        vector, lane = self.typed(type_, 0.1), self.random.randrange(type_[1])
        op = self.random.choice(["extractelement", "insertelement", "shufflevector"])
        if op == "extractelement":
            self.define((scalar, 1), f"{op} {vector}, i32 {lane}")
        elif op == "insertelement":
            self.define(type_, f"{op} {vector}, {self.typed((scalar, 1))}, i32 {lane}")
        else:
            count = self.random.randint(2, 4)
            mask = ", ".join(f"i32 {self.random.randrange(2 * type_[1])}" for _ in range(count))
            self.define(
                (scalar, count), f"{op} {vector}, {self.typed(type_)}, <{count} x i32> <{mask}>"
            )

    def idiom(self) -> None:
        """The shapes that the five transforms look for, which chance alone would seldom make."""
        choose, lanes = self.random.choice, self.random.choice([1, 1, 2])
        half, single = ("half", lanes), ("float", lanes)

        def step(type_: Shape, instruction: str) -> str:
            return f"{spelled(*type_)} {self.used(type_, self.define(type_, instruction))}"

        def modified(type_: Shape, value: str) -> str:
            for op in self.random.sample(["fneg", "fabs"], choose([0, 0, 1, 2])):
                call = f"call {spelled(*type_)} @llvm.fabs({value})"
                value = step(type_, f"fneg {value}" if op == "fneg" else call)
            return value

        def widened() -> str:
            if self.random.random() < 0.3:
                return self.typed(single, 0.3)
            narrow = modified(half, self.typed(half, 0))
            return modified(single, step(single, f"fpext {narrow} to {spelled(*single)}"))

        def clamped(type_: Shape, value: str) -> str:
            for name, bound in self.random.sample(
                [("maxnum", "0.0"), ("minnum", "1.0")], choose([0, 2])
            ):
                limit = f"{spelled(*type_)} {self.splat(type_, bound)}"
                value = step(type_, f"call {spelled(*type_)} @llvm.{name}({value}, {limit})")
            return value

        kind = choose(["byte", "mix", "fused"])
        if kind == "byte":
            type_ = choose(["i16", "i32", "i32", "i64"]), lanes
            amount = self.splat(type_, choose([0, 7, *range(0, BITS[type_[0]], 8)]))
            value = step(
                type_, f"{choose(['lshr', 'ashr', 'shl'])} {self.typed(type_, 0)}, {amount}"
            )
            value = step(type_, f"and {value}, {self.splat(type_, choose([255, 255, 127, 511]))}")
            result = choose([single, single, half, ("double", lanes)])
            self.define(result, f"{choose(['uitofp', 'sitofp'])} {value} to {spelled(*result)}")
            return
        if kind == "mix":
            operands = ", ".join(widened() for _ in range(3))
            value = step(
                single, f"call {spelled(*single)} @llvm.{choose(['fma', 'fmuladd'])}({operands})"
            )
        else:
            product = step(
                half, f"fmul {choose(['', 'contract'])} {self.typed(half, 0)}, {self.operand(half)}"
            )
            terms = [
                modified(single, step(single, f"fpext {product} to {spelled(*single)}")),
                widened(),
            ]
            self.random.shuffle(terms)
            second = terms[1].removeprefix(spelled(*single))
            value = step(single, f"{choose(['fadd', 'fsub'])} contract {terms[0]},{second}")
        value, type_ = clamped(single, value), single
        if self.random.random() < 0.5:
            value, type_ = clamped(half, step(half, f"fptrunc {value} to {spelled(*half)}")), half
        self.unused.append((type_, value.split()[-1]))

    def address(self, type_: Shape, spaces: Sequence[str]) -> str:
        """A pointer, and its alignment."""
        pointer = self.random.choice([p for p in spaces if p != "ptr" or self.cpu != "tahiti"])
        known = self.values.setdefault((pointer, 1), [])
        if not known or (len(known) < 2 and self.random.random() < 0.3):
            known.append(self.argument(pointer))
        base, size = self.random.choice(known), 1 << (BITS[type_[0]] * type_[1] // 8).bit_length()
        alignment = self.random.choice([1, 2, 4, *[min(size, 16)] * 5])
        offset = self.random.choice([0, 0, 1, 3, -1, 255, 256, 4096, -4096, 1 << 20]) * alignment
        steps = [f"i8, {pointer} %s, i64 {offset}"] * bool(offset)
        if self.convention != "amdgpu_ps" and self.random.random() < 0.4:
            steps.insert(0, f"[16 x i8], {pointer} %s, {self.index()}")
        for step in steps:
            self.lines.append(f"%v{len(self.lines)} = getelementptr {step.replace('%s', base)}")
            base = f"%v{len(self.lines) - 1}"
        return f"{pointer} {base}, align {alignment}"

    def index(self) -> str:
        source = self.random.choice(["workitem.id.x", "workitem.id.y", "workgroup.id.x"])
        self.lines.append(f"%v{len(self.lines)} = call i32 @llvm.amdgcn.{source}()")
        return f"i32 %v{len(self.lines) - 1}"

    def load(self, type_: Shape) -> str:
        address = self.address(type_, [GLOBAL, GLOBAL, GLOBAL, "ptr", "ptr addrspace(4)"])
        volatile = self.random.choice(self.VOLATILITIES)
        return self.define(type_, f"load {volatile} {spelled(*type_)}, {address}")

    def store(self, type_: Shape, value: str) -> None:
        address = self.address(type_, [GLOBAL, GLOBAL, GLOBAL, "ptr"])
        volatile = self.random.choice(self.VOLATILITIES)
        self.lines.append(f"store {volatile} {spelled(*type_)} {value}, {address}")

    def memory(self) -> None:
        type_, kind = self.type(), self.random.choice(["load", "store", "store", "asm"])
        if kind == "load":
            self.load(type_)
        elif kind == "store":
            self.store(type_, self.operand(type_, 0.1))
        elif type_ in (("i32", 1), ("float", 1), ("i64", 1), ("half", 2)):
            self.define(
                type_,
                f'call {spelled(*type_)} asm sideeffect "; $0 of $1", "=v,v"({self.typed(type_)})',
            )
