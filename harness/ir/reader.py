"""Reads LLVM's canonical text into a `Module`.

Every instruction keeps its text and the place of its operands in it, so whatever we do not
understand is written back as it came.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from harness.errors import Error
from harness.ir import ops, types
from harness.ir.layout import AMDGPU, DataLayout
from harness.ir.source import Source
from harness.ir.tokens import NAME, Structs, Tokens, unquote
from harness.ir.types import I1, LABEL, VOID, Type, VectorType
from harness.ir.values import Argument, Block, Call, Function, Inst, Local, Module, Value

DEFINITION = re.compile(r"^(define .*\{\n(?:.*\n)*?\}\n)", re.M)
STRUCT = re.compile(rf"^(%{NAME}) = type (.*)", re.M)
ATTRIBUTE_GROUP = re.compile(r"^attributes (#\d+) = \{ (.*) \}", re.M)
_ATTRIBUTE = re.compile(r'("[^"]*"|\w+)(?:=("[^"]*"|\w+)|\((.*?)\))?')
_TRIPLE = re.compile(r'^target triple = "(.*)"', re.M)
_LABEL = re.compile(rf"({NAME}):")
_RESULT = re.compile(rf"(%{NAME}) = ")
# switch, invoke, callbr and landingpad go on over further lines.
_LINE_END = re.compile(r"\n(?!    (?!#dbg_)|  \])")
_METADATA = re.compile(r"(?:, ![-\w.$\\]+ !\d+)+$")
_TAIL_MARKERS = ("tail", "musttail", "notail")
_ARGUMENT_ATTRIBUTES = frozenset(
    """zeroext signext noext inreg byval byref preallocated inalloca sret elementtype align noalias
    captures nofree nest returned nonnull dereferenceable dereferenceable_or_null swiftself
    swiftasync swifterror immarg noundef nofpclass alignstack allocalign allocptr readnone
    readonly writeonly writable initializes dead_on_unwind dead_on_return range =""".split()
)


def read_module(text: str, source: Source | None = None, layout: DataLayout = AMDGPU) -> Module:
    """`source` is where the text came from, for the place of a type that is beyond our limits."""
    structs = Structs(dict(STRUCT.findall(text)), layout)
    groups = attribute_groups(text)
    parts: list[str | Function] = []
    for index, part in enumerate(DEFINITION.split(text)):
        try:
            parts.append(_read_function(part, structs, groups) if index % 2 else part)
        except Error as error:
            name = re.findall(rf"@({NAME})", part)[0]
            message = f"in function @{name}: {error.message}"
            raise source.error_in(name, "define", message) if source else error from None
    triple = _TRIPLE.search(text)
    return Module(parts, triple[1] if triple else "")


def read_expression(text: str, structs: Structs) -> Inst:
    """A constant expression, as the instruction that computes the same."""
    head, _, operands = text.removesuffix(")").partition(" (")
    if head.split()[0] in ops.BINARY:  # an instruction names the type only once
        tokens = Tokens(operands, structs)
        tokens.constant(tokens.type())
        start = tokens.matches[tokens.position].end()
        tokens.take(), tokens.type()
        operands = operands[:start] + operands[tokens.matches[tokens.position - 1].end() :]
    inst = Inst("opaque", VOID)
    inst.text = f"{head} {operands}"
    if "inrange" not in head:
        _InstReader(inst, structs, {}).read()
    return inst


def attribute_groups(text: str) -> dict[str, dict[str, str]]:
    """The attributes of each `#N`."""
    return {
        number: {
            unquote(key): unquote(value) or inside
            for key, value, inside in _ATTRIBUTE.findall(body)
        }
        for number, body in ATTRIBUTE_GROUP.findall(text)
    }


def _read_function(text: str, structs: Structs, groups: dict[str, dict[str, str]]) -> Function:
    header, *lines = _LINE_END.split(text.removesuffix("\n}\n"))
    function, names = _read_header(header, structs, groups)

    # Make every local first: a phi or a branch names what comes later.
    body: list[Inst] = []
    records: list[Inst] = []
    for line in filter(None, lines):
        label = _LABEL.match(line)
        if label or not function.blocks:
            unnamed_arguments = sum(not argument.name for argument in function.arguments)
            function.blocks.append(Block())
            _define(function.blocks[-1], f"%{label[1] if label else unnamed_arguments}", names)
            if label:
                continue
        inst = Inst("opaque", VOID)
        inst.text = line.lstrip()
        if inst.text.startswith("#dbg_"):
            records.append(inst)
        else:
            if result := _RESULT.match(inst.text):
                _define(inst, result[1], names)
                inst.text, inst.type = inst.text[result.end() :], types.other("unknown")
            if metadata := ", !" in inst.text and _METADATA.search(inst.text):
                inst.text, inst.metadata = inst.text[: metadata.start()], metadata[0]
            inst.debug_records, records = tuple(records), []
            function.blocks[-1].append(inst)
        body.append(inst)
    for inst in body:
        _InstReader(inst, structs, names).read()
    return function


def _define(local: Local, name: str, names: dict[str, Local]) -> None:
    local.name = "" if name[1:].isdigit() else name[1:]
    names[name] = local


def _read_header(
    header: str, structs: Structs, groups: dict[str, dict[str, str]]
) -> tuple[Function, dict[str, Local]]:
    tokens = Tokens(header, structs)
    tokens.skip_to_type()
    keywords = frozenset(tokens.words[1 : tokens.position])
    result_type, name, _ = tokens.type(), tokens.take()[1:], tokens.take()
    arguments, names = [], dict[str, Local]()
    while not tokens.accept("...") and tokens.peek() != ")":
        argument = Argument(tokens.type())
        start = tokens.position
        while not tokens.peek().startswith("%"):
            tokens.skip()
        argument.attributes = frozenset(tokens.words[start : tokens.position])
        _define(argument, tokens.take(), names)
        arguments.append(argument)
        tokens.accept(",")
    attributes = next((groups[word] for word in tokens.words if word in groups), {})
    return Function(name, header, keywords, result_type, arguments, attributes), names


class _InstReader(Tokens):
    """Fills in one instruction from its text."""

    def __init__(self, inst: Inst, structs: Structs, names: dict[str, Local]) -> None:
        super().__init__(inst.text, structs)
        self.inst = inst
        self.names = names
        self.operands: list[Value] = []
        self.spans: list[tuple[int, int]] = []

    def read(self) -> None:
        inst = self.inst
        tail = self.take() if self.peek() in _TAIL_MARKERS else ""
        op = self.take()
        inst.flags = self._flags()
        if "atomic" in inst.flags:
            op = f"atomic{op}"
        result_type = self._call(tail) if op in ("call", "invoke") else self._operands_of(op)
        if result_type is None:
            self._find_locals()
        else:
            inst.op, inst.type = op, result_type
        inst.spans = self.spans
        if op.startswith("#dbg_"):
            inst.operands = self.operands
        else:
            inst.set_operands(self.operands)

    def _flags(self) -> frozenset[str]:
        flags: set[str] = set()
        while self.peek() in ops.FLAGS or self.peek() == "fast":
            flags |= ops.FAST_MATH if self.take() == "fast" else {self.peek(-1)}
        return frozenset(flags)

    def _operand(self, type_: Type) -> Type:
        start = self.position
        if self.peek().startswith("%"):
            local = self.names[self.take()]
            local.type = type_  # the only place where an opaque instruction's type shows
            self.operands.append(local)
        else:
            self.operands.append(self.constant(type_))
        self.spans.append(self.span_from(start))
        self.accept(",")
        return type_

    def _typed_operands(self) -> list[Type]:
        found = []
        while self.at_type():
            found.append(self._operand(self.type()))
        return found

    def _operands_of(self, op: str) -> Type | None:
        """Read the operands and return the result's type, or None if we lack the grammar."""
        inst = self.inst
        is_shapeless = "vscale" in self.words and not self.structs.layout.vscale
        if (op in ops.COMPARISONS or op == "getelementptr") and is_shapeless:
            return None  # the result takes its shape from an operand, and we have no such shape
        if op in ops.BINARY:
            return self._operand(self._operand(self.type()))
        if op in ops.COMPARISONS:
            inst.predicate = self.take()
            return self._operand(self._operand(self.type())).with_scalar(I1)
        if op in ops.CASTS:
            self._operand(self.type())
            self.accept("to")
            return self.type()
        if op in ops.LISTED:
            return _listed_result(op, self._typed_operands())
        if op in ("extractvalue", "insertvalue"):
            result = self._typed_operands()[0]
            inst.indices = tuple(map(int, self.words[self.position : len(self.matches) : 2]))
            for index in inst.indices if op == "extractvalue" else ():
                result = types.member(result, index)
            return result
        if op == "getelementptr":
            inst.source_type, _ = self.type(), self.take()
            base, *indices = self._typed_operands()
            shape = next((type_ for type_ in indices if isinstance(type_, VectorType)), base)
            return shape.with_scalar(base.scalar)
        if op in ("load", "store", "alloca") or op in ops.ATOMICS:
            return self._memory(op)
        if op == "landingpad":
            return self.type()
        if op == "phi":
            result = self.type()
            while self.accept("["):
                self._operand(result)
                self._operand(LABEL)
                self.position += 2
            return result
        if op == "switch":
            for _ in ("condition", "default"):
                self._operand(self.type())
            self.accept("[")
            self._typed_operands()
            return VOID
        if op in ("ret", "br", "unreachable", "resume"):
            if self.peek() != "void":
                self._typed_operands()
            return VOID
        return None

    def _memory(self, op: str) -> Type | None:
        inst, named = self.inst, VOID
        if op == "atomicrmw":
            inst.predicate = self.take()
        elif op in ("load", "atomicload", "alloca"):
            if not self.at_type():
                return None  # inalloca or swifterror
            named, _ = self.type(), self.accept(",")
        operand_types = self._typed_operands()
        start = self.position
        while self.peek() not in (",", "align", ""):
            self.take()
        inst.ordering = self.text_from(start)
        self.accept(",")
        inst.align = int(self.take()) if self.accept("align") else 0
        if op == "alloca":
            inst.source_type = named
            space = int(self.peek(3)) if self.peek(1) == "addrspace" else 0
            return types.pointer(space, self.structs.layout.pointer_bits(space))
        if op == "cmpxchg":
            return types.struct((operand_types[1], I1), False)
        return operand_types[1] if op == "atomicrmw" else named

    def _call(self, tail: str) -> Type | None:
        start = self.position
        self.skip_to_type()
        result_attributes, result = self.text_from(start), self.type()
        named = None
        if self.accept("("):  # the parameters of a variadic function
            named = 0
            while not self.accept("..."):
                named, _, _ = named + 1, self.type(), self.take()
            self.take()
        start, callee = self.position, ""
        if self.peek() == "asm" or self.peek().startswith("@"):
            while self.peek() != "(":
                self.take()
            callee = self.text_from(start).removeprefix("@")
        elif not self._callee(result_attributes):
            return None
        self.take()
        argument_attributes = []
        while not self.accept(")"):
            if self.peek() == "..." or (self.peek() == "metadata" and self.peek(1)[0] != "!"):
                return None  # the arguments of a thunk, or a value wrapped in metadata
            type_, start = self.type(), self.position
            self._skip_argument_attributes()
            argument_attributes.append(self.text_from(start))
            self._operand(type_)
        function_attributes = self.take() if self.peek().startswith("#") else ""
        bundles = tuple(self._bundles())
        while self.peek() in ("to", "unwind"):
            self.take()
            self._typed_operands()
        self.inst.call = Call(
            callee,
            tail,
            result_attributes,
            tuple(argument_attributes),
            function_attributes,
            bundles,
            named,
        )
        return result

    def _callee(self, attributes: str) -> bool:
        """Read a pointer that is called, unless it is a constant expression."""
        space = int("".join(re.findall(r"addrspace\((\d+)\)", attributes)) or 0)
        type_, word = types.pointer(space, self.structs.layout.pointer_bits(space)), self.take()
        if word.startswith("%"):
            self.names[word].type = type_
        self.operands.append(self.names.get(word) or Tokens(word, self.structs).constant(type_))
        self.spans.append(self.span_from(self.position - 1))
        return word.startswith("%") or word in ("null", "undef", "poison")

    def _bundles(self) -> Iterator[tuple[str, int]]:
        if self.accept("["):
            while not self.accept("]"):
                tag, _ = unquote(self.take()), self.take()
                yield tag, len(self._typed_operands())
                self.take(), self.accept(",")

    def _skip_argument_attributes(self) -> None:
        while self.peek() in _ARGUMENT_ATTRIBUTES or self.peek().startswith('"'):
            if self.take() == "align" or self.peek() == "(":
                self.skip()

    def _find_locals(self) -> None:
        self.operands, self.spans = [], []
        for index, word in enumerate(self.words):
            in_block_address = self.words[max(index - 4, 0)] == "blockaddress"
            if word in self.names and not in_block_address and not self._names_a_type(index):
                self.operands.append(self.names[word])
                self.spans.append(self.matches[index].span())

    def _names_a_type(self, index: int) -> bool:
        """A struct and a value may share a name. A value follows its type; a type leads."""
        before, word, after = self.words[index - 1 : index + 2]
        leads = before in (",", "(", "[", "{", "x", "alloca", "inalloca", "landingpad")
        is_called = self.text.startswith("(", self.matches[index].end())
        ends_operand = is_called or after in ("", ",", ")", "]", "[", "to", "unwind")
        return word in self.structs.bodies and (leads or not ends_operand)


def _listed_result(op: str, operand_types: list[Type]) -> Type | None:
    first, last = operand_types[0], operand_types[-1]
    if op in ("fneg", "freeze", "select"):
        return last
    if not isinstance(first, VectorType):
        return None  # scalable
    if op == "shufflevector":
        return last.with_scalar(first.scalar)
    return first.scalar if op == "extractelement" else first
