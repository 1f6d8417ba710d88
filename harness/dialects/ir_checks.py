"""LLVM IR as `opt` prints it: the checks for a function, and for what stands around functions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.dialects import llvm_ir
from harness.dialects.dialect import (
    ANYWHERE,
    LABEL,
    LATER,
    NEXT,
    SAME,
    Context,
    Dialect,
    Listing,
    Piece,
    Written,
    evened,
)
from harness.dialects.escaping import PATTERN, pattern
from harness.dialects.format import CheckFormat
from harness.dialects.ir_variables import VALUE, globals_in, with_variables
from harness.ir.headers import DEFINE
from harness.ir.tokens import unquote

VARIABLES, ATTRIBUTES, METADATA = "the global variables", "the attributes", "the metadata"

_FUNCTION = re.compile(
    rf"^(?:; (Function Attrs: .*)\n)?({DEFINE}\(.*\{{)\n((?:.*\n)*?)\}}$",
    re.M,
)
# Instructions keep their indentation, which labels, brackets and comments do not have.
_UNINDENTED = re.compile(r"-NEXT:  (\S+ = |[a-z]+( |$))")
_HEADER = re.compile(rf'(define [^@]*)(@(?:"[^"]*"|(?:[-\w$.]|{PATTERN})+))\((.*)')
_SECTIONS = {
    VARIABLES: re.compile(r"^(@\S+) = .*", re.M),
    ATTRIBUTES: re.compile(r"^attributes (#\d+) = .*", re.M),
    METADATA: re.compile(r"^(!\d+) = .*", re.M),
}
_PRODUCER = re.compile(r'(?<=")(?:[^"]+ )?(\w+ version )[\d.]+[^" ]*(?: \([^)]+\))?')
_DIRECTORY = re.compile(r'(!DIFile\(filename: "[^"]+", directory: )"[^"]+"')


class LLVMIR(Dialect):
    name = "ir"
    script = "utils/update_test_checks.py"
    ends_each_block = True

    def recognises(self, output: str) -> bool:
        return output.startswith("; ModuleID") or super().recognises(output)

    def pieces(self, output: str, format_: CheckFormat, architecture: str) -> Iterator[Piece]:
        for found in _FUNCTION.finditer(output):
            attributes, header, name, body = found.groups()
            lines = [
                llvm_ir.without_comment(line) for line in format_.filtered(body.split("\n")[:-1])
            ]
            if format_.has("scrub-attributes"):
                lines = [re.sub(r"( #\d+)+$", "", line) for line in lines]
            if not format_.has_signatures:
                header = f"define @{name}("
            extras = (attributes,) if attributes and format_.has("check-attributes") else ()
            listing = Listing(header, tuple(map(evened, lines)), extras)
            yield Piece(unquote(name), found.start(2), found.end(), listing)

    def common(self, listings: Sequence[Listing]) -> Listing | None:
        alike = super().common(listings) or super().common(list(map(_anonymous, listings)))
        return alike and listings[-1]

    def block(self, listing: Listing, context: Context) -> list[str]:
        format_, literal = context.format, context.escaper.literal
        header = _HEADER.match(listing.header)
        assert header
        start, name, signature = header.groups()
        if not format_.has_signatures:
            label = f"{name}("
        else:
            label = (start if format_.version >= 2 else f"define {pattern('[^@]+')}") + name
            label, signature = (
                (label, f"({signature}") if format_.version < 3 else (f"{label}(", signature)
            )
        signature, *lines = with_variables([signature, *listing.lines], context, in_function=True)
        block = [f": {literal(line)}" for line in listing.extras] + [LABEL + literal(label)]
        if "[[" in signature:
            block.append(SAME + signature)
        else:
            block[-1] += signature
        following = ANYWHERE if format_.is_filtered else NEXT
        for previous, line in zip(["header", *lines], lines):
            if line:
                block.append((following if previous else LATER) + line)
        return block

    def could_write(self, written: Written, format_: CheckFormat) -> bool:
        text = written.text
        if (written.in_section and text.startswith(": ")) or text.startswith(": Function Attrs:"):
            return True
        # Only a block's label follows a blank line.
        skips_lines = text.startswith(":") and not (text.endswith(":") or format_.is_filtered)
        is_stray = text.startswith("-SAME:") and written.previous != "LABEL"
        is_foreign = skips_lines or is_stray or _UNINDENTED.match(text)
        return super().could_write(written, format_) and not is_foreign

    def sections(
        self, output: str, functions: Sequence[Listing], format_: CheckFormat
    ) -> dict[str, Listing]:
        """What is to be checked outside these functions."""
        found = {
            name: {each[1]: evened(each[0]) for each in regex.finditer(output)}
            for name, regex in _SECTIONS.items()
        }
        if format_.checked_globals == "none":
            return {}
        if format_.checked_globals == "smart":
            found = {METADATA: _referenced(found[METADATA], functions)}
        wanted = re.compile(f"[@!](?:{'|'.join(format_.values('global-value-regex')) or '.*'})")
        lines = {
            name: tuple(
                _portable(line)
                for value, line in own.items()
                if wanted.fullmatch(value) or not format_.has("global-value-regex")
            )
            for name, own in found.items()
        }
        return {name: Listing("", own) for name, own in lines.items() if own}

    def section(self, listing: Listing, context: Context) -> list[str]:
        return [f": {line}" for line in with_variables(listing.lines, context, in_function=False)]


def _anonymous(listing: Listing) -> Listing:
    """With numbers for the names of its arguments."""
    arguments = [value for _, value in VALUE.findall(listing.header) if value[:1] == "%"]

    def renamed(line: str) -> str:
        return VALUE.sub(
            lambda x: f"<{arguments.index(x[2])}>" if x[2] in arguments else x[0], line
        )

    return replace(
        listing, header=renamed(listing.header), lines=tuple(map(renamed, listing.lines))
    )


def _referenced(definitions: dict[str, str], functions: Sequence[Listing]) -> dict[str, str]:
    """Those that the functions refer to, directly or not."""
    pending, wanted = [line for each in functions for line in (each.header, *each.lines)], set()
    while pending:
        for value in globals_in([pending.pop()]):
            if value in definitions and value not in wanted:
                wanted.add(value)
                pending.append(definitions[value])
    return {value: line for value, line in definitions.items() if value in wanted}


def _portable(line: str) -> str:
    anything = pattern(".*")
    line = _PRODUCER.sub(rf"{anything}\1{anything}", line) if line[0] == "!" else line
    return _DIRECTORY.sub(rf"\1{anything}", line)
