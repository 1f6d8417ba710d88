"""Assembly of any target, in ELF, Mach-O or COFF."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from harness.dialects import x86
from harness.dialects.dialect import (
    ANYWHERE,
    LABEL,
    LATER,
    NEXT,
    WHOLE,
    Context,
    Dialect,
    Listing,
    Piece,
    Written,
    evened,
)
from harness.dialects.format import CheckFormat
from harness.ir.tokens import unquote

_SYMBOL = r'"[^"\n]*"|[^\s:",]+'
_BEGIN = re.compile(r"-- Begin function (.+)$", re.M)
# Without LLVM's comments: what ELF and COFF say of a function, or a label that names its IR.
_DECLARED = re.compile(
    rf"^\s*\.type\s+({_SYMBOL}), *[@%#]function"
    rf"|^\s*\.def\s+({_SYMBOL});\s*\.scl\s+\d+;\s*\.type\s+32",
    re.M,
)
_LABEL = re.compile(rf"^({_SYMBOL}):[ \t]*(?:[;#/!@]+[ \t]*(?:@(.+)|.*))?\n", re.M)
_COMMENTED_LABEL = re.compile(rf"^(?=(?:{_SYMBOL}):[ \t]*[;#/!@]+[ \t]*@(.+))", re.M)
_PTX_HEADER = re.compile(r"^\..*\.(?:func|entry)\b.*?[\w$]\([^)]*\).*\n", re.M)

_END_COMMENT = r"[ \t]*[;#/!@]+ -- End function"
_END = rf"(?:\.L|L|\$)func_end\d+:|{_END_COMMENT}|[ \t]*\.size\s"
_START_PROCEDURE = r"(?:\s*\.cfi_startproc\n)?"
_LOCAL_ALIAS = r"(?:\s*\S+\$local:\n)?(?:\s*\.type\s+\S+\$local,.function\n)?"
_OPENING = r"\.?Lfunc_begin\d+:|\.cfi_(?:startproc|personality|lsda)|\.seh_(?:proc|handler)"
_PREAMBLE = rf"(?:[ \t]*(?:{_OPENING}|\S+\$local:|\.type\s+\S+\$local,|\.LFB\d+:).*\n)*"


class _Layout(NamedTuple):
    """Which lines after a function's label LLVM's tests of a target check."""

    skipped: str = ""
    end: str = _END
    trailer: str = "(?!)"  # the lines before the end that are left out too


_X86 = _Layout(
    _PREAMBLE,
    rf"[^:\n]+:\s*\n\s*\.size|{_END_COMMENT}"
    r"|[ \t]*\.(?:cfi_endproc|globl|comm|(?:sub)?section|size)",
)
_MACH_O_ARM = _Layout(_START_PROCEDURE, _END_COMMENT, r"\.cfi_endproc")
_OTHER = _Layout(_PREAMBLE, rf"{_END}|[ \t]*\.cfi_endproc")
_LAYOUTS = {
    x86.ARCHITECTURES: _X86,
    "aarch64|arm64|bpf|lanai|s390|systemz": _Layout(_START_PROCEDURE),
    "amdgcn|r600": _Layout(end=rf"{_END}|[ \t]*\.section"),
    "arm|thumb": _Layout(rf"{_LOCAL_ALIAS}(?:\s*\.fnstart\n)?"),
    "avr|hexagon|msp430|sparc|xcore|xtensa": _Layout(),
    "m68k": _Layout(_LOCAL_ALIAS),
    "mips": _Layout(
        r"(?:(?:(?!# %bb).*\n)*?(?:[ \t]+\.(?:frame|f?mask|set)\b.*\n)+)?",
        trailer=r"\.(?:set|end)\b",
    ),
    "p(?:ower)?pc": _Layout(
        r"(?:[^#\n]*\n)*(?=.*#)|",
        rf"{_END}|L\.\.(?!BB|tmp|C|JTI|func_b)\S+\d:",
        r"\.(?:long|quad|v?byte)\s",
    ),
    "riscv|loongarch|csky|ve$": _Layout(rf"{_PREAMBLE}(?:(?:[^:\n]*\n)*?(?=#+[ \t]+[^:\n]+:))?"),
    "wasm": _Layout(end=rf"{_END}|[ \t]*end_function"),
}
# What escaping and scrubbing make, also in LLVM's script.
_OUR_PATTERN = re.compile(
    r"\{\{(.|\[.\]|(\\.)+|\[l\|q\]|\[sb\]|\.\*#\+|\\\.\??LCPI.*?)\}\}(?!\})"
    r"|\{\{(\[-?0-9\]\+|\.\*)\}\}(?=\(%|/)|\[\[#MC.*?\]\]"
)
_LOOP_COMMENT = re.compile(r"(?<=#) (?:=>This Inner Loop Header|in Loop):.*")


class Assembly(Dialect):
    name = "asm"
    script = "utils/update_llc_test_checks.py"

    def pieces(self, output: str, format_: CheckFormat, architecture: str) -> Iterator[Piece]:
        architecture = architecture or ("x86" if x86.SIGNS.search(output) else "")
        starts = _starts(output)
        for (name, start), (_, limit) in zip(starts, [*starts[1:], ("", len(output))]):
            if found := _function(name, output[start:limit], architecture):
                name, header, span, body = found
                lines = [_scrubbed(line, architecture, format_) for line in format_.filtered(body)]
                yield Piece(name, start + span[0], start + span[1], Listing(header, tuple(lines)))

    def common(self, listings: Sequence[Listing]) -> Listing | None:
        loose = [replace(each, lines=x86.with_any_return(each.lines)) for each in listings]
        return super().common(listings) or super().common(loose)

    def could_write(self, written: Written, format_: CheckFormat) -> bool:
        is_label = written.text.startswith(LABEL.rstrip())
        skips_lines = written.text.startswith(":") and written.previous != "LABEL"
        has_own_patterns = format_.has("scrub") or format_.has("replace-value-regex")
        is_loosened = not has_own_patterns and re.search(
            r"\{\{|\[\[", _OUR_PATTERN.sub("", written.text)
        )
        is_foreign = (skips_lines and not format_.is_filtered) or is_loosened
        return super().could_write(written, format_) and (is_label or not is_foreign)

    def block(self, listing: Listing, context: Context) -> list[str]:
        block = [LABEL + context.escaper.literal(listing.header)]
        for line in listing.lines:
            start = ANYWHERE if context.format.is_filtered else NEXT if block[1:] else LATER
            block.append(start + context.escaper.literal(line) if line else "-EMPTY:")
        return block


def _starts(output: str) -> list[tuple[str, int]]:
    """Each function's symbol, and where the lines about it start."""
    for declaration in (_BEGIN, _DECLARED, _COMMENTED_LABEL):
        found = [
            (unquote(each[each.lastindex or 0]), output.rfind("\n", 0, each.start()) + 1)
            for each in declaration.finditer(output)
        ]
        if found:
            return [each for each in found if not each[0].endswith("$local")]
    return []


def _function(
    symbol: str, text: str, architecture: str
) -> tuple[str, str, tuple[int, int], list[str]] | None:
    """Its name, the pattern for its label, where it stands in the text, and the checked lines."""
    labels = (
        each for each in _LABEL.finditer(text) if each[2] or _is_mangled(unquote(each[1]), symbol)
    )
    if label := next(labels, None):
        name, start, body = unquote(label[2] or symbol), label.start(), label.end()
        header = f"{name if label[1].endswith(name) else label[1]}:"
        layouts = (each for names, each in _LAYOUTS.items() if re.match(names, architecture))
        layout = next(layouts, _OTHER)
        if label[1] == f"_{name}" and re.match("aarch64|arm|thumb", architecture):
            layout = _MACH_O_ARM
    elif ptx := _PTX_HEADER.search(text):
        name, header, start, body, layout = symbol, f"{symbol}(", ptx.start(), ptx.end(), _Layout()
    elif "OpFunction" in text:  # SPIR-V has no labels
        name, header, layout = symbol, f"Begin function {symbol}", _Layout()
        start, body = 0, text.index("\n") + 1
    else:
        return None
    found = re.compile(f"^(?:{layout.end})", re.M).search(text, body)
    end = found.start() if found else len(text)
    lines = re.sub(rf"\A(?:{layout.skipped})", "", text[body:end]).split("\n")
    while lines and re.match(rf"\s*(?:$|{layout.trailer})", lines[-1]):
        lines.pop()
    return name, header, (start, end), lines


def _is_mangled(label: str, symbol: str) -> bool:
    return label.endswith(symbol) and label.removesuffix(symbol) in ("", "_", ".", ".L", "L", "l_")


def _scrubbed(line: str, architecture: str, format_: CheckFormat) -> str:
    # LLVM's script keeps the first blank of a line, and makes one of the others.
    line = evened(re.sub(r"^([ \t])[ \t]+", r"\1 ", line))
    if format_ is WHOLE:
        return line
    if re.match(x86.ARCHITECTURES, architecture):
        return x86.scrubbed(line, format_)
    if re.match("p(ower)?pc", architecture):
        return re.sub(r"(?<=\S) ?#$", "", _LOOP_COMMENT.sub("", line))
    return line
