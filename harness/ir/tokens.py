"""Types and constants, read from one line of LLVM's canonical text.

LLVM has already accepted the text, so nothing here reports syntax errors.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from harness.errors import Error
from harness.ir import floats, types
from harness.ir.layout import AMDGPU, DataLayout
from harness.ir.types import F16, F32, F64, FloatType, IntType, StructType, Type, VectorType
from harness.ir.values import Aggregate, Const, Undef, Value, Verbatim

MAX_DEPTH, MAX_LANES = 100, 65536
_LONGEST_KEPT = 400  # characters, of a line whose tokens we remember

NAME = r'(?:"[^"]*"|[-\w.$]+)'  # of a value or a block, after its sigil
_TOKEN = re.compile(r'[%@!c]?"[^"]*"|[%@!#]?[-+\w.$\\]+|/\*.*?\*/|\S')
_OPENING, _CLOSING = frozenset("([{<"), frozenset(")]}>")
_ORDERINGS = {"syncscope", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}
_AFTER_CONSTANTS = {"", ",", "to", *_CLOSING, *_ORDERINGS}
_INTEGER_TYPE = re.compile(r"i\d+")
_NAMED_TYPES: dict[str, Type] = {
    **{name: types.other(name) for name in ("void", "label", "metadata", "token", "x86_amx")},
    "half": F16,
    "float": F32,
    "double": F64,
    **types.RARE_FLOATS,
}

Attributes = Mapping[str, str]  # a valueless one maps to ""


def unquote(name: str) -> str:
    """The characters that a possibly quoted name or string stands for."""
    if not name.startswith('"'):
        return name
    escaped = name[1:-1].encode("utf-8", "surrogateescape")
    data = re.sub(
        rb"\\(\\|[0-9A-Fa-f]{2})",
        lambda m: b"\\" if m[1] == b"\\" else bytes([int(m[1], 16)]),
        escaped,
    )
    return data.decode("utf-8", "surrogateescape")


class Structs:
    """A module's named types, each read when it is first needed."""

    def __init__(self, bodies: dict[str, str], layout: DataLayout = AMDGPU) -> None:
        self.bodies = bodies
        self.layout = layout  # for the widths of pointers
        self.open_types = 0  # how many are being read, one within the other
        self._types: dict[str, Type] = {}

    def __getitem__(self, name: str) -> Type:
        if name not in self._types:
            self._types[name] = types.other(name)
            tokens = Tokens(self.bodies[name], self)
            if tokens.at_type() and isinstance(body := tokens.type(), StructType):
                self._types[name] = StructType(name, body.fields, body.packed)
        return self._types[name]


def _split(text: str) -> tuple[Sequence[re.Match[str]], Sequence[str]]:
    matches = list(_TOKEN.finditer(text))
    if "/" in text:
        matches = [match for match in matches if match[0][0] != "/"]
    return matches, (*map(re.Match.group, matches), "", "", "")


# Tests repeat their lines, and a neighbour has most of its function's.
_split_once = lru_cache(maxsize=2048)(_split)


@lru_cache(maxsize=256)
def _common_vector(words: Sequence[str]) -> Type | None:
    """A shortcut for one of integers or floats. The words follow its `<`."""
    lanes, _, element, end = words
    is_common = lanes.isdigit() and int(lanes) <= MAX_LANES and end == ">"
    if is_common and _INTEGER_TYPE.fullmatch(element):
        return types.vector(types.integer(int(element[1:])), int(lanes))
    scalar = _NAMED_TYPES.get(element) if is_common else None
    return scalar and types.vector(scalar, int(lanes))


class Tokens:
    """A cursor over a line. Past the end, every token is the empty string."""

    def __init__(self, text: str, structs: Structs) -> None:
        self.text = text
        self.structs = structs
        self.matches, self.words = (_split if len(text) > _LONGEST_KEPT else _split_once)(text)
        self.position = 0

    def peek(self, ahead: int = 0) -> str:
        return self.words[self.position + ahead]

    def take(self) -> str:
        self.position += 1
        return self.words[self.position - 1]

    def accept(self, word: str) -> bool:
        found = self.words[self.position] == word
        self.position += found
        return found

    def skip(self) -> None:
        """Pass one token, or a whole bracketed group."""
        depth = 1 if self.take() in _OPENING else 0
        while depth:
            word = self.take()
            depth += (word in _OPENING) - (word in _CLOSING)

    def span_from(self, start: int) -> tuple[int, int]:
        return self.matches[start].start(), self.matches[self.position - 1].end()

    def text_from(self, start: int) -> str:
        return self.text[slice(*self.span_from(start))] if start < self.position else ""

    def at_type(self) -> bool:
        word = self.peek()
        return (
            word in _NAMED_TYPES
            or word in ("ptr", "<", "[", "{", "target")
            or word in self.structs.bodies
            or bool(_INTEGER_TYPE.fullmatch(word))
        )

    def skip_to_type(self) -> None:
        while not self.at_type():
            self.skip()

    def attributes(self) -> Attributes:
        """The words up to a type, a name or a comma. A quoted one keeps its opening quote."""
        found = {}
        while self.peek() and self.peek()[0] not in "%,)" and not self.at_type():
            name, value = self.take().removesuffix('"'), ""
            if self.peek() == "(":
                start = self.position
                self.skip()
                value = self.text_from(start)[1:-1]
            elif name in ("align", "cc") or self.accept("="):
                value = unquote(self.take())
            found[name] = value
        return found

    def type(self) -> Type:
        word = self.take()
        if word in _NAMED_TYPES:
            return _NAMED_TYPES[word]
        if word[0] == "i":
            return types.integer(int(word[1:]))
        if word == "<" and (
            common := _common_vector(self.words[self.position : self.position + 4])
        ):
            self.position += 4
            return common
        # A named struct is two steps down: its name, then its body.
        self.structs.open_types += 1
        found = self._compound_type(word) if self.structs.open_types < 2 * MAX_DEPTH + 3 else None
        self.structs.open_types -= 1
        if found is None or found.depth > MAX_DEPTH:
            raise Error(f"a type is nested more than {MAX_DEPTH} deep")
        if found.lanes > MAX_LANES:
            raise Error(f"a vector has more than {MAX_LANES} lanes")
        return found

    def _compound_type(self, word: str) -> Type:
        start = self.position - 1
        if word == "ptr":
            space = 0
            if self.accept("addrspace"):
                space = int(self.peek(1))
                self.skip()
            return types.pointer(space, self.structs.layout.pointer_bits(space))
        if word[0] == "%":
            return self.structs[word]
        if word == "{" or (word == "<" and self.accept("{")):
            fields = []
            while not self.accept("}"):
                fields.append(self.type())
                self.accept(",")
            return types.struct(tuple(fields), word == "<" and self.accept(">"))
        if (vscale := self.structs.layout.vscale) and self.accept("vscale"):
            _, least, _ = self.take(), int(self.take()), self.take()
            element, _ = self.type(), self.take()
            return types.scalable(element, least, vscale)
        if word == "target" or self.peek() == "vscale":
            self.position = start + (word == "target")
            self.skip()
            return types.other(self.text_from(start))
        length, _ = int(self.take()), self.take()
        element, _ = self.type(), self.take()
        return types.vector(element, length) if word == "<" else types.array(element, length)

    def constant(self, type_: Type) -> Value:
        start, word = self.position, self.peek()
        if word in ("undef", "poison"):
            return Undef(type_, self.take() == "poison")
        if (bits := _scalar_bits(word, type_)) is not None:
            self.take()
            return Const(type_, bits)
        if isinstance(type_, VectorType):
            if isinstance(type_.scalar, IntType | FloatType) and self.accept("zeroinitializer"):
                return Aggregate(type_, (Const(type_.scalar, 0),) * type_.lanes)
            if self.accept("splat"):
                return Aggregate(type_, self._elements() * type_.lanes)
        if word in _OPENING:
            packed = self.peek(1) == "{" and self.accept("<")
            elements = self._elements()
            self.position += packed
            return Aggregate(type_, elements)
        while self.peek() not in _AFTER_CONSTANTS and not self.peek().startswith("#"):
            self.skip()
        return Verbatim(type_, self.text_from(start))

    def _elements(self) -> tuple[Value, ...]:
        """The typed constants between a pair of brackets."""
        elements = []
        self.take()
        while self.peek() not in _CLOSING:
            elements.append(self.constant(self.type()))
            self.accept(",")
        self.take()
        return tuple(elements)


def _scalar_bits(word: str, type_: Type) -> int | None:
    if word in ("true", "false", "null") and type_.bits:
        return int(word == "true")
    if word[0] not in "-0123456789":
        return None
    if isinstance(type_, IntType):
        return int(word) & (1 << type_.bits) - 1
    if not isinstance(type_, FloatType):
        return None
    if word.startswith("0xH"):
        return int(word[3:], 16)
    if word.startswith("0x"):
        return floats.convert(int(word, 16), F64, type_)
    return floats.from_number(float(word), type_)
