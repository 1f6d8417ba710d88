"""The file that a module came from, for pointing at the place that an error is about."""

from __future__ import annotations

import re
from dataclasses import dataclass

from harness.errors import Error
from harness.files import decode
from harness.ir.headers import DEFINE
from harness.ir.tokens import unquote

_COMPARED = 300  # characters of a statement
_BITCODE_MAGIC = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
_DEFINE = re.compile(rf"^[ \t]*({DEFINE})", re.M)
_COMMENT = re.compile(r'("[^"\n]*")|;.*')


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes
    is_valid: bool = False  # LLVM has verified it before

    @property
    def is_bitcode(self) -> bool:
        return self.data.startswith(_BITCODE_MAGIC)

    @property
    def text(self) -> str:
        return "" if self.is_bitcode else decode(self.data).removeprefix("\ufeff")

    def error_at(self, offset: int, message: str) -> Error:
        text = self.text
        start = text.rfind("\n", 0, offset) + 1
        line = text[start:].partition("\n")[0].rstrip()
        caret = re.sub(r"[^\t]", " ", text[start:offset]) + "^"
        number = text.count("\n", 0, offset) + 1
        return Error(message, f"{self.name}:{number}:{offset - start + 1}", f"{line}\n{caret}")

    def error_in(self, function: str, instruction: str, message: str) -> Error:
        """An error about an instruction as LLVM prints it. Either name may be empty.

        LLVM keeps no positions, so this finds the statement that is most like the instruction.
        """
        from difflib import SequenceMatcher

        code = _COMMENT.sub(lambda match: match[1] or " " * len(match[0]), self.text)
        start, end = 0, len(code)
        for define in _DEFINE.finditer(code):
            if unquote(define[2]) == unquote(function):
                start = define.start(1)
            elif start:
                end = define.start()
                break
        statements = list(re.compile(r"\S.*\S").finditer(code, start, end))
        if not statements:
            return Error(message, self.name)
        result = instruction.partition(" = ")[0]
        defining = [s for s in statements if s[0].partition("=")[0].strip() == result]
        likeliest = max(
            defining or statements,
            key=lambda s: SequenceMatcher(None, s[0][:_COMPARED], instruction[:_COMPARED]).ratio(),
        )
        return self.error_at(likeliest.start(), message)
