"""The functions in a compiler's output, with whitespace evened out as in LLVM's tests."""

from __future__ import annotations

import re
from dataclasses import dataclass

from harness.ir.tokens import unquote

_IR_FUNCTION = re.compile(
    r'^(define [^@\n]*@("[^"]*"|[-\w.$]+)\(.*\{)\n((?:.*\n)*?)\}$', re.MULTILINE
)
_ASM_FUNCTION = re.compile(
    r"^(\S.*:)[ \t]*(?:;|#|//)+[ \t]*@(.+)\n((?:.*\n)*?)(?=\.?Lfunc_end\d+:|\t\.section)",
    re.MULTILINE,
)
_IR_COMMENT = re.compile(r'("[^"]*")|\s*;.*')
_INNER_BLANKS = re.compile(r"(?<=\S)[ \t]+")


@dataclass(frozen=True)
class Listing:
    header: str  # the `define` line, or the label
    lines: tuple[str, ...]


def listings(compiler: str, output: str) -> dict[str, Listing]:
    """Each function of `opt`'s or `llc`'s output, by its name."""
    is_ir, found = compiler == "opt", {}
    pattern = _IR_FUNCTION if is_ir else _ASM_FUNCTION
    for header, name, body in pattern.findall(output.replace("\r\n", "\n")):
        lines = body.split("\n")[:-1]
        if is_ir:
            lines = [_IR_COMMENT.sub(lambda match: match[1] or "", line) for line in lines]
        found[unquote(name)] = Listing(header, tuple(map(_evened, lines)))
    return found


def function_spans(compiler: str, output: str) -> dict[str, slice]:
    pattern = _IR_FUNCTION if compiler == "opt" else _ASM_FUNCTION
    return {unquote(found[2]): slice(*found.span()) for found in pattern.finditer(output)}


def _evened(line: str) -> str:
    text = _INNER_BLANKS.sub(" ", line.strip(" \t"))
    return f"  {text}" if text and line[0] in " \t" else text
