"""MLIR in its custom and its generic form, as `mlir-opt` and xDSL print it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, count, pairwise

from harness.dialects.dialect import LABEL, LATER, NEXT, Context, Dialect, Listing, Piece
from harness.dialects.escaping import PATTERN
from harness.dialects.format import CheckFormat
from harness.dialects.names import HOLE, Template, assign_names, filled, read_templates

_STRING = r'"(?:[^"\\]|\\.)*"'
_COMMENT = re.compile(rf"({_STRING})|\s*//.*")
_TOKEN = re.compile(rf"{_STRING}|{PATTERN}|[%^](?:\d+|[-A-Za-z_$.][-\w$.]*)|[{{}}]")
_RESULTS = re.compile(r"\s*(%[^=(]*) = \"?([\w.]*)")
_NAME = rf"({_STRING}|[-\w$.]+)"
_MODULE = re.compile(r'\s*"?([\w.]*[._])?module\b')
_SYMBOL = re.compile(
    rf'\s*(?![\w.]*call)[\w.]+(?: \w+| {_STRING})* @{_NAME}|\s*".*?sym_name"? = {_NAME}'
)
_OPENING = re.compile(
    r'(?:\s*(?://.*|[#!][\w.]+ = .*)?\n)*\s*"?(?:(?:builtin\.)?module\b"?.*\{|func\.func )'
)
_SPLIT = "// -----"


def without_comment(line: str) -> str:
    return _COMMENT.sub(lambda found: found[1] or "", line).rstrip()


def outline(lines: Sequence[str]) -> Iterator[tuple[int, str | None]]:
    """Where each operation of a module starts, with its name if it is a symbol."""
    regions: list[bool] = []  # whether each is a module's
    for index, line in enumerate(map(without_comment, lines)):
        is_module = bool(_MODULE.match(line))
        if line and all(regions):
            symbol = None if is_module else _SYMBOL.match(line)
            yield index, symbol and (symbol[1] or symbol[2]).strip('"')
        for token in _TOKEN.findall(line):
            if token == "{":
                regions.append(is_module)
            elif token == "}" and regions:
                regions.pop()


class MLIR(Dialect):
    name = "mlir"

    def recognises(self, output: str) -> bool:
        return bool(_OPENING.match(output))

    def pieces(self, output: str, format_: CheckFormat, architecture: str) -> Iterator[Piece]:
        """Every line is in one. Those ahead of a module's first symbol make one without a name."""
        lines = output.removesuffix("\n").split("\n")
        starts = {0: ""} | {n: "" for n, line in enumerate(lines) if line.startswith(_SPLIT)}
        starts |= {n: name for n, name in outline(lines) if name}
        templates = _templates(lines)[0]
        last_use = {value: n for n, (_, values) in enumerate(templates) for value in values}
        reach = list(
            accumulate((max(map(last_use.__getitem__, v), default=0) for _, v in templates), max)
        )
        # A block starts anew with its variables, so no value may cross its start.
        cuts = sorted(n for n in starts if not n or reach[n - 1] < n)
        offsets = [0, *accumulate(len(line) + 1 for line in lines)]
        for first, end in pairwise([*cuts, len(lines)]):
            own = [without_comment(line) for line in lines[first:end]]
            header = own.pop(0) if starts[first] else ""
            if header or any(own):
                listing = Listing(header, tuple(format_.filtered(own)))
                yield Piece(starts[first], offsets[first], offsets[end], listing)

    def common(self, listings: Sequence[Listing]) -> Listing | None:
        first, *others = (_templates([each.header, *each.lines])[0] for each in listings)
        return listings[0] if all(each == first for each in others) else None

    def block(self, listing: Listing, context: Context) -> list[str]:
        raw, natural = _templates([listing.header, *listing.lines])
        natural = {value: context.escaper.variable(name) for value, name in natural.items()}
        label = raw[0][0].partition(HOLE)[0].removesuffix("^")
        raw[0] = raw[0][0].removeprefix(label), raw[0][1]
        templates = [(context.escaper.literal(text), values) for text, values in raw]
        names = assign_names(templates, read_templates(context.old), natural, set())
        signature, *lines = filled(templates, names, lambda v: ("%" * (v[0] == "%"), "[^ ,:]+"))
        block = [LABEL + context.escaper.literal(label).rstrip()] if label else []
        block += [f"-SAME:      {signature}"] if signature else []
        for previous, line in pairwise([label, *lines]):
            if line:
                block.append(
                    (NEXT if previous and not context.format.is_filtered else LATER) + line
                )
        return block


def _templates(lines: Sequence[str]) -> tuple[list[Template], dict[str, str]]:
    """Names are used again in other regions, so each value gets a number, and a name for it."""
    scopes: list[dict[str, str]] = [{}]
    templates: list[Template] = []
    natural: dict[str, str] = {}
    stems, serial = Counter[str](), count()
    for line in lines:
        if line.startswith(_SPLIT):
            scopes = [{}]
        line, values, arguments = without_comment(line), [], dict[str, str]()
        results, pieces, done = _RESULTS.match(line), [], 0
        for token in _TOKEN.finditer(line):
            word = token[0]
            if word == "{":
                scopes.append({})
            elif word == "}":
                scopes = scopes[:-1] or [{}]
            elif word[0] in "%^":
                # A block can only be named from its own region.
                visible = [arguments, *(scopes[-1:] if word[0] == "^" else scopes[::-1])]
                value = next((scope[word] for scope in visible if word in scope), "")
                if not value:
                    value = f"{word[0]}{next(serial)}"
                    is_result = results and token.start() < results.end(1)
                    stem = _stem(word, results[2] if results and is_result else "")
                    natural[value] = f"{stem}{stems[stem] or ''}"
                    stems[stem] += 1
                    (scopes[-1] if is_result else arguments)[word] = value
                values.append(value)
                pieces += [line[done : token.start()], "^" * (word[0] == "^"), HOLE]
                done = token.end()
        scopes[-1] |= arguments  # of the region that the line opens, if it opens one
        templates.append(("".join(pieces) + line[done:], values))
    return templates, natural


def _stem(word: str, operation: str) -> str:
    """A value is named for itself or, if it only has a number, for its operation."""
    if word[0] == "^":
        return "BB"
    own = (
        operation.rpartition(".")[2]
        if word[1:].isdigit()
        else re.sub(r"(?<=^%arg)\d+$|_\d+$", "", word)
    )
    stem = re.sub(r"\W", "_", own.lstrip("%") or "arg").upper()
    return f"{'V' * stem[0].isdigit()}{stem}{'_' * stem[-1].isdigit()}"
