"""A module taken apart, so that new functions can be put among just what they need."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from harness.files import encode
from harness.ir import llvm
from harness.ir.layout import DataLayout
from harness.ir.reader import DEFINITION, read_module
from harness.ir.source import Source
from harness.ir.tokens import NAME, unquote
from harness.ir.writer import write_function

_REFERENCE = re.compile(rf"[@%$]{NAME}|[#!]\d+")
_DEFINED = re.compile(rf"(?:attributes |declare [^@]*)?({_REFERENCE.pattern})")
_OPERATION = re.compile(r"(?<= = )[a-z]+|(?<=@llvm)(?:\.(?!v?\d*[fip]\d)\w+)+")
_NOT_KEPT = (";", "source_filename", "!llvm.dbg", "!llvm.ident")
# These tie a function to its place in the module.
_TIES = re.compile(
    r"\b(?:internal|private|linkonce(?:_odr)?|available_externally) "
    r"| comdat(?:\(\S+\))?|,? !dbg !\d+"
)


class Parts:
    def __init__(self, canonical: str) -> None:
        self.layout = DataLayout(
            "".join(re.findall(r'^target datalayout = "(.*)"', canonical, re.M))
        )
        self.is_for_gpu = 'target triple = "amdgcn' in canonical
        self._groups = dict(re.findall(r"^attributes (#\d+) = \{ (.*) \}", canonical, re.M))
        self._spellings: dict[str, str] = {}  # of the functions
        self._entities: dict[str, str] = {}  # by the name that refers to each, in their order
        self._always: list[str] = []
        for index, part in enumerate(DEFINITION.split(canonical)):
            if index % 2:
                name = re.findall(rf"@{NAME}", part)[0]
                self._spellings[unquote(name[1:])], self._entities[name] = name, part
                continue
            for line in part.splitlines():
                defined = _DEFINED.match(line)
                # LLVM declares an intrinsic by itself, for whatever types it is called with.
                if defined and not (line.startswith("declare") and defined[1].startswith("@llvm.")):
                    self._entities[defined[1]] = f"{line}\n"
                elif line and not (defined or line.startswith(_NOT_KEPT)):
                    self._always.append(f"{line}\n")
        # A type that has a number is spelt like a local, so `function` renames both.
        for name in [each for each in self._entities if re.fullmatch(r"%\d+", each)]:
            self._entities[_named(name)] = _named(self._entities[name])
        self.types = "".join(text for name, text in self._entities.items() if name[0] == "%")

    @property
    def names(self) -> list[str]:
        return list(self._spellings)

    def definition(self, name: str) -> str:
        return self._entities[self._spellings[name]]

    def size(self, name: str) -> int:
        return len(re.findall(r"(?m)^  [^\s\]]", self.definition(name)))

    def kind(self, name: str) -> str:
        """Its opcodes and callees, whatever their types."""
        return " ".join(sorted(set(_OPERATION.findall(self.definition(name).partition("\n")[2]))))

    def function(self, name: str) -> str:
        """On its own feet: every local has a name, and its attributes stand in its first line."""
        module = read_module(self.types + self.definition(name), layout=self.layout)
        text = _TIES.sub("", write_function(module.functions[0]))
        text = re.sub(r"(?m)^ +#dbg_.*\n", "", text)
        header, _, body = _named(text).partition("\n")
        header = re.sub(r"(?<= )#\d+(?= )", lambda group: self._groups[group[0]], header)
        return f"{header}\n{body}"

    def around(self, functions: Iterable[str]) -> str:
        """A module with these functions, and with all that they refer to."""
        own = list(functions)
        defined = {name for text in own for name in re.findall(rf"@{NAME}", text)[:1]}
        needed, work = set(defined), [*own, *self._always]
        while work:
            names = set(_REFERENCE.findall(work.pop())) - needed
            needed |= names
            work += (self._entities[name] for name in names if name in self._entities)
        needed -= defined
        support = "".join(text for name, text in self._entities.items() if name in needed)
        return "\n".join(filter(None, ["".join(self._always), support, *own]))


def _named(text: str) -> str:
    return re.sub(r"(?m)(%|^)(\d+)\b", r"\1_\2", text)


@lru_cache(maxsize=8)
def parts_of(module: Source, triple: str, layout: str) -> Parts:
    return Parts(llvm.load(module, triple, layout=layout))


def renamed(function: str, name: str) -> str:
    is_plain = re.fullmatch(r"[-A-Za-z_.$][-\w.$]*|\d+", name, re.ASCII)
    spelt = name if is_plain else '"' + "".join(f"\\{byte:02X}" for byte in encode(name)) + '"'
    return re.sub(rf"@{NAME}\(", lambda _: f"@{spelt}(", function, count=1)
