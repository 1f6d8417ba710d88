"""What a module says outside the bodies of its functions: globals, signatures and metadata."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from harness.ir.headers import DEFINE_OR_DECLARE
from harness.ir.layout import DataLayout
from harness.ir.reader import DEFINITION, STRUCT, attribute_groups, read_expression, read_module
from harness.ir.source import Source
from harness.ir.tokens import NAME, Attributes, Structs, Tokens, unquote
from harness.ir.types import Type
from harness.ir.values import Inst, Value, Verbatim

_LAYOUT = re.compile(r'^target datalayout = "(.*)"', re.M)
_VARIABLE = re.compile(rf"^@({NAME}) = (.*)", re.M)
_NODE = re.compile(r"^(!\d+) = (?:distinct )?!\{(.*)\}$", re.M)
_MENTION, _GROUP = re.compile(rf"@({NAME})"), re.compile(r'"[^"]*"|#\d+')
_MENTION_OR_STRING = re.compile(rf'@({NAME})|"[^"]*"')
_REFERENCE = re.compile(r'"[^"]*"|(!\d+)')
_NOT_SHARED = re.compile(r"^(;|source_filename|declare |attributes #).*", re.M)
_REPLACEABLE = {"weak", "linkonce", "common", "extern_weak", "externally_initialized"}
_HAS_COPIES = {"weak_odr", "linkonce_odr", "available_externally"}
LOCAL_LINKAGE = {"internal", "private"}


def mentioned(text: str) -> list[str]:
    """The globals that some IR names, outside its strings."""
    return [name for name in _MENTION_OR_STRING.findall(text) if name] if "@" in text else []


def variable_at(pointer: Value) -> str:
    """The global whose own address it plainly is, or else ""."""
    if isinstance(pointer, Inst) and pointer.callee.startswith("llvm.threadlocal.address"):
        pointer = pointer.operands[0]
    return pointer.text[1:] if isinstance(pointer, Verbatim) and pointer.text[0] == "@" else ""


@dataclass(frozen=True)
class Variable:
    """A global variable, or an alias."""

    kind: str  # "global", "constant", "alias" or "ifunc"
    keywords: Attributes
    type: Type
    initializer: Value | None
    align: int  # or 0
    section: str = ""
    trailer: tuple[str, ...] = ()  # the words after its initializer

    @property
    def is_replaceable(self) -> bool:
        """Whether the program may end up with another definition."""
        return bool(_REPLACEABLE & self.keywords.keys())

    @property
    def is_placed_here(self) -> bool:
        """Whether the linker takes this very definition, and not a copy from another module."""
        is_shared = self.is_replaceable or _HAS_COPIES & self.keywords.keys()
        return bool(self.initializer and not is_shared)


@dataclass(frozen=True)
class Signature:
    keywords: Attributes  # linkage, calling convention, and the attributes of the result
    result: Type
    parameters: tuple[tuple[Type, Attributes], ...]
    is_variadic: bool
    attributes: Attributes
    trailer: tuple[str, ...]  # the words after its parameters

    @property
    def is_replaceable(self) -> bool:
        return bool(_REPLACEABLE & self.keywords.keys())


class Symbols:
    """A module under its own data layout. Each part is read when it is first asked for."""

    def __init__(
        self, text: str, source: Source | None = None, layout: DataLayout | None = None
    ) -> None:
        self.layout = layout or DataLayout("".join(_LAYOUT.findall(text)))
        module = read_module(text, source, self.layout)
        self.triple = module.triple
        self.functions = {function.name: function for function in module.functions}
        self.has_module_asm = "\nmodule asm " in text
        self._structs = Structs(dict(STRUCT.findall(text)), self.layout)
        self._groups = attribute_groups(text)
        groups = " ".join(re.findall(r"^attributes #.*", text, re.M))
        self.quoted_attributes = set(map(unquote, re.findall(r'("[^"]*")(?:="[^"]*")?', groups)))
        self._variables: Mapping[str, str] = dict(_VARIABLE.findall(text))
        self._headers = {
            line[1]: line[0].partition(" ")[2] for line in DEFINE_OR_DECLARE.finditer(text)
        }
        self._nodes: Mapping[str, str] = dict(_NODE.findall(text))
        self._signatures: dict[str, Signature] = {}
        self._read_variables: dict[str, Variable] = {}
        self._expanded: dict[str, str] = {}
        self.text = text

    def mentions(self, plain: str) -> set[str]:
        """The globals that a function names, itself included."""
        return set(_MENTION.findall(self._definitions[self.spelling(plain)]))

    def excerpt(self, plain: str, mentions: Iterable[str]) -> str:
        """All that we can tell of a function and some globals; "" if one leads to another body.

        Verdicts are kept under this, so it must cover whatever this class is taught to tell.
        """
        text = self._definitions[own := self.spelling(plain)]
        for name in sorted(set(mentions) - {own}):
            if name in self.functions or "@" in self._variables.get(name, ""):
                return ""
            text += self._headers.get(name, "")
        return self._surroundings + _GROUP.sub(lambda n: repr(self._groups.get(n[0], n[0])), text)

    @cached_property
    def _definitions(self) -> dict[str, str]:
        return {_MENTION.findall(text)[0]: text for text in DEFINITION.findall(self.text)}

    @cached_property
    def _surroundings(self) -> str:
        """Types, variables, metadata and the like, and what we say of the module as a whole."""
        import hashlib  # which the compilers have no need of

        rest = _NOT_SHARED.sub("", DEFINITION.sub("", self.text)).split("\n")
        facts = sorted(self.quoted_attributes), self.has_one_entry, self.layout.text
        return hashlib.sha256(ascii([*filter(None, rest), facts]).encode()).hexdigest()

    @cached_property
    def has_one_entry(self) -> bool:
        """Just one function has a calling convention of AMDGPU's."""
        return sum("amdgpu_" in " ".join(f.keywords) for f in self.functions.values()) == 1

    @cached_property
    def variables(self) -> dict[str, Variable]:
        return {name: each for name in self._variables if (each := self.variable(name))}

    @property
    def names(self) -> list[str]:
        """Those of all its globals, the variables first."""
        return [*self._variables, *self._headers]

    def heading(self, name: str) -> str:
        """The line that declares a global, without a variable's name; "" if there is none."""
        return self._variables.get(name) or self._headers.get(name, "")

    def keywords(self, name: str) -> Attributes:
        found = self.variable(name) or self.signature(name)
        return found.keywords if found else {}

    def is_local(self, name: str) -> bool:
        return self.heading(name).partition(" ")[0] in LOCAL_LINKAGE

    def defines(self, name: str) -> bool:
        variable = self.variable(name)
        return bool(variable.initializer) if variable else name in self.functions

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {unquote(name): name for name in (*self._variables, *self._headers)}

    def spelling(self, plain: str) -> str:
        """How the IR writes the name of a global, or "" if it has none of that name."""
        return self._spellings.get(plain, "")

    def variable(self, name: str) -> Variable | None:
        if name in self._variables and name not in self._read_variables:
            self._read_variables[name] = _variable(self._tokens(self._variables[name]))
        return self._read_variables.get(name)

    def signature(self, name: str) -> Signature | None:
        if name in self._headers and name not in self._signatures:
            self._signatures[name] = self._signature(self._tokens(self._headers[name]))
        return self._signatures.get(name)

    def attributes(self, text: str) -> Attributes:
        """Those of a group such as `#0`, or those that the text lists."""
        return self._groups.get(text) or self._tokens(text).attributes()

    def node(self, name: str) -> list[str]:
        """The operands of a metadata tuple, as text."""
        return re.findall(r'(?:"[^"]*"|[^,])+(?<! )', self._nodes.get(name, "").replace(", ", ","))

    def expanded(self, name: str) -> str:
        """A digest of a node and those that it names, which is the same in any module."""
        import hashlib

        if name not in self._expanded:
            self._expanded[name] = "itself"
            text = _REFERENCE.sub(
                lambda found: self.expanded(found[1]) if found[1] else found[0],
                self._nodes.get(name, ""),
            )
            self._expanded[name] = hashlib.sha256(ascii(text).encode()).hexdigest()[:16]
        return self._expanded[name]

    def flag(self, name: str) -> int:
        """The value of a module flag, or 0."""
        found = (re.search(rf'!"{name}", i32 (\d+)', text) for text in self._nodes.values())
        return next((int(each[1]) for each in found if each), 0)

    def type(self, text: str) -> Type:
        return self._tokens(text).type()

    def constant(self, text: str) -> Value:
        """One that has its type before it."""
        tokens = self._tokens(text)
        return tokens.constant(tokens.type())

    def expression(self, text: str) -> Inst:
        return read_expression(text, self._structs)

    def _tokens(self, text: str) -> Tokens:
        return Tokens(text, self._structs)

    def _signature(self, tokens: Tokens) -> Signature:
        while tokens.peek().startswith("!"):  # a declaration's metadata
            tokens.position += 2
        keywords, result = tokens.attributes(), tokens.type()
        tokens.position += 2
        parameters = []
        while tokens.peek() not in ("...", ")"):
            parameters.append((tokens.type(), tokens.attributes()))
            tokens.position += tokens.peek().startswith("%")
            tokens.accept(",")
        is_variadic = tokens.peek() == "..."
        rest = tokens.words[tokens.position :]
        attributes = next((self._groups[word] for word in rest if word in self._groups), {})
        code = {word: "" for word in rest if word in ("prefix", "prologue", "gc")}
        trailer = tuple(filter(None, rest[rest.index(")") + 1 :]))
        attributes = {**attributes, **code}
        return Signature(keywords, result, tuple(parameters), is_variadic, attributes, trailer)


def _variable(tokens: Tokens) -> Variable:
    keywords = dict(tokens.attributes())
    kind = next(word for word in ("global", "constant", "alias", "ifunc") if word in keywords)
    type_ = tokens.type()
    if kind in ("alias", "ifunc"):
        tokens.accept(",")
        pointer = tokens.type() if tokens.at_type() else type_
        return Variable(kind, keywords, type_, tokens.constant(pointer), 0)
    has_value = tokens.peek() not in ("", ",") and not tokens.peek().startswith("#")
    initializer = tokens.constant(type_) if has_value else None
    rest = tokens.words[tokens.position :]
    align = int(rest[rest.index("align") + 1]) if "align" in rest else 0
    if "!absolute_symbol" in rest:
        keywords["absolute_symbol"] = ""
    section = unquote(rest[rest.index("section") + 1]) if "section" in rest else ""
    return Variable(kind, keywords, type_, initializer, align, section, tuple(filter(None, rest)))
