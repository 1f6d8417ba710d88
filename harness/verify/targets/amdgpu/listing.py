"""A file of assembly: its functions, their labels, and the values of its symbols."""

from __future__ import annotations

import ast
import hashlib
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial, reduce
from typing import Any, NamedTuple

import yaml

from harness.ir.layout import align_up
from harness.ir.tokens import unquote
from harness.verify.targets.amdgpu.directives import Datum, read_data
from harness.verify.targets.amdgpu.syntax import Instruction, instruction
from harness.verify.verdicts import NotChecked

_LABEL = re.compile(r'^("(?:[^"\\]|\\.)*"|[^\s;":]+):(?:[ \t]*;[ \t]*@(.+))?', re.MULTILINE)
_END = re.compile(r"\n\.?Lfunc_end\d+:")
_NOT_CODE = re.compile(r"\.(amdgpu_\w*metadata|amd_kernel_code_t|amdhsa_kernel)\b.*?\.end_\1", re.S)
_MAKES_CODE = re.compile(
    r"\.(long|\d?byte|short|quad|octa|\w?word|int|value|float|single|double|fill|zero|space|skip"
    r"|asci[iz]|string|incbin|include|org|rept|irpc?|macro|if\w*)\b"
)
_KERNEL = re.compile(r"\.amdhsa_kernel ([^\n]*)\n(.*?)\.end_amdhsa_kernel", re.S)
_TARGET = re.compile(r'\.amd(?:gcn_target|_amdgpu_isa) "[^"]*?-(gfx[^"]+)')
_BINDING = re.compile(r'^\s*\.(globl|weak)\s+("[^\n]*"|[^\s;]+)', re.MULTILINE)
_HAS_DATA = re.compile(r"@object|\.l?comm\b|\.(ro)?data\b(?!.*\n.*\n\s*\.amdhsa_kernel)")
_SYMBOL = re.compile(r'"[^"\n]*"|(?<![\w.$])[A-Za-z_.$][\w.$]*(?![\w.$(])')
_OPERATORS: dict[type, Callable[..., int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.Invert: operator.invert,
    ast.USub: operator.neg,
}
_FUNCTIONS: dict[str, Callable[..., int]] = {
    "max": partial(max, 0),
    "any": lambda *values: reduce(operator.or_, values),
    "alignto": align_up,
    # Each of these two is the most that it comes to on any processor.
    "totalnumvgprs": lambda agprs, vgprs: align_up(vgprs, 4) + agprs if agprs else vgprs,
    "extrasgprs": lambda *uses: 6,
}


class Code(NamedTuple):
    """The last instruction is named "end". An inline asm statement is one, named "asm"."""

    instructions: list[Instruction]
    labels: dict[str, int]


class Listing:
    def __init__(self, text: str) -> None:
        self._text = text
        self.bodies: dict[str, str] = {}  # by the name that the IR has for a function
        self.configs: dict[str, str] = {}  # the section before it that sets up a shader
        self.names: dict[str, str] = {}  # by symbol
        self.kernels: dict[str, str] = {}  # the descriptor of each
        self._code: dict[str, Code] = {}
        self._preambles: dict[str, str] = {}
        labels = [each for each in _LABEL.finditer(text) if not each[1].startswith((".", "BB"))]
        labels = [each for each in labels if not each[1].endswith("$local")]
        done = 0
        for found, end in zip(labels, [*(each.start() for each in labels[1:]), len(text)]):
            name = unquote((found[2] or found[1]).strip())
            self.bodies[name] = _END.split(text[found.end() : end])[0]
            preamble, self.names[found[1]] = text[done : found.start()], name
            self._preambles[name] = preamble
            self.configs[name] = preamble.partition(".AMDGPU.config")[2].partition(".text")[0]
            done = found.end() + len(self.bodies[name])
        for symbol, descriptor in reversed(_KERNEL.findall(text)):
            self.kernels[self.names.get(symbol, "")] = descriptor

    def excerpt(self, name: str) -> str:
        """All that can be learnt here from one function; "" if it refers to another symbol.

        Verdicts are kept under this, so it must cover whatever this class is taught to tell.
        """
        own = self.bodies[name], self.configs[name], self.kernels.get(name)
        text = "\n".join(filter(None, own))
        is_alone = "32@" not in text and self._definitions.keys().isdisjoint(_SYMBOL.findall(text))
        shared = self.pal_registers, self.target, self.version, self._data_digest, self.is_whole
        symbol = self.binding(name), self.is_hidden(name), self.alignment(name)
        return repr((own, shared, self.metadata(name), symbol)) if is_alone else ""

    @cached_property
    def target(self) -> str:
        """The processor that it says it is for, with any features as in `gfx90a:xnack-`."""
        return "".join(_TARGET.findall(self._text)[:1])

    @cached_property
    def version(self) -> int:
        """Of HSA's code object."""
        stated = re.findall(r"^\s*\.amdhsa_code_object_version (\d+)", self._text, re.MULTILINE)
        return int(stated[0]) if stated else 6

    @cached_property
    def is_whole(self) -> bool:
        """Rather than just the instructions of some functions."""
        return bool(self.target or self._bindings)

    @cached_property
    def _bindings(self) -> dict[str, str]:
        return {self.name_of(symbol): word for word, symbol in _BINDING.findall(self._text)}

    def binding(self, name: str) -> str:
        """The directive that lets other files see a symbol: "globl", "weak" or none."""
        return self._bindings.get(name, "")

    def is_hidden(self, name: str) -> bool:
        hidden = re.findall(r'\.hidden\s+("[^\n]*"|[^\s;]+)', self._preambles[name])
        return name in map(self.name_of, hidden)

    def alignment(self, name: str) -> int:
        """Of a function's first instruction."""
        return 1 << int(["0", *re.findall(r"\.p2align\s+(\d+)", self._preambles[name])][-1])

    def name_of(self, symbol: str) -> str:
        """As the IR has it, without quotes."""
        symbol = symbol.removesuffix("$local")
        return self.names.get(symbol) or unquote(symbol).removeprefix(".L")

    def refers_to(self, name: str) -> bool:
        return bool(
            re.search(rf"(?<![\w$]){re.escape(name)}\"?(@|$|[-+])", self._text, re.MULTILINE)
        )

    @cached_property
    def data(self) -> dict[str, Datum]:
        """By symbol."""
        return read_data(_NOT_CODE.sub("", self._text)) if _HAS_DATA.search(self._text) else {}

    @cached_property
    def _data_digest(self) -> str:
        return hashlib.sha256(ascii(self.data).encode()).hexdigest()

    def metadata(self, name: str) -> str:
        """A kernel's entry in HSA's note, as YAML."""
        return self._entries.get(name, "")

    @cached_property
    def _entries(self) -> dict[str, str]:
        note = self._text.partition("\namdhsa.kernels:")[2]
        entries = re.split(r"\n(?=  - )", re.split(r"\n(?=\S)", note)[0])
        names = (
            re.search(r"^[ -]{4}\.name: +(?:!str )?(.*)", each, re.MULTILINE) for each in entries
        )
        return {_plain(name[1]): entry for name, entry in zip(names, entries) if name}

    @cached_property
    def pal_registers(self) -> list[tuple[str, str]]:
        return re.findall(r"^\s*'(0x\w+) \(\w+\)': +(\w+)$", self._text, re.MULTILINE)

    def code(self, name: str) -> Code:
        if name not in self._code:
            code = self._code[name] = Code([], {})
            for each in _statements(self.bodies[name]):
                if isinstance(each, str):
                    code.labels[each] = len(code.instructions)
                else:
                    code.instructions.append(each)
            code.instructions.append(Instruction("the end", "end"))
        return self._code[name]

    @cached_property
    def _definitions(self) -> dict[str, str]:
        return dict(re.findall(r'^\s*\.set ("[^"]*"|\S+), (.*)', self._text, re.MULTILINE))

    def evaluate(self, expression: str, known: Mapping[str, int] | None = None) -> int:
        def value(symbol: re.Match[str]) -> str:
            if known and symbol[0] in known:
                return str(known[symbol[0]])
            return f"({self.evaluate(self._definitions[symbol[0]])})"

        try:
            text = _SYMBOL.sub(value, expression.partition(";")[0].strip())
            return _value(ast.parse(re.sub(r"\bor\(", "any(", text), mode="eval").body)
        except (KeyError, SyntaxError, ValueError, ZeroDivisionError):
            raise NotChecked("cannot evaluate '{}'", expression.strip()) from None


def _plain(scalar: str) -> str:
    return str(yaml.load(scalar, yaml.BaseLoader)) if scalar[:1] in "\"'" else scalar


def _value(node: Any) -> int:
    match node:
        case ast.Constant(int(number)):
            return number
        case ast.BinOp(left, op, right):
            return _OPERATORS[type(op)](_value(left), _value(right))
        case ast.UnaryOp(op, operand):
            return _OPERATORS[type(op)](_value(operand))
        case ast.Call(ast.Name(name), arguments):
            return _FUNCTIONS[name](*map(_value, arguments))
    raise ValueError


def _statements(body: str) -> Iterator[Instruction | str]:
    for index, part in enumerate(re.split(r";;#ASM(?:START|END)", _NOT_CODE.sub("", body))):
        if index % 2:
            yield Instruction(part.strip(), "asm")
            continue
        for line in part.splitlines():
            text = " ".join(re.split(";|//", re.sub(r"/\*.*?\*/", "", line))[0].split())
            if _MAKES_CODE.match(text):
                yield Instruction(text, "data")
            elif text.endswith(":"):
                yield text[:-1]
            elif text and not text.startswith("."):
                yield instruction(text)
