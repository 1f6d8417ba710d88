"""Splits the source of our compilers into each rule's own code, and the code that all share.

A rule's own code is its body, and the bodies of the functions in its file that only rules lead to.
That code runs only while the rule is tried, so an edit to it can reach no other compilation.
"""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from harness import sources
from harness.cache import digest
from harness.files import decode
from harness.sources import SourceFile

_COMMANDS = ("harness.cli", "harness.commands.llc", "harness.commands.opt")
_READS_THE_ENVIRONMENT = re.compile(r"\b(environb?|getenvb?)\b")
_WORD = re.compile(r"\w+")
_DEFINITION = re.compile(r"^def (\w+)", re.MULTILINE)
# With these, a function can be reached without its name, or leave something behind for others.
_HIDDEN_LINKS = re.compile(r"^\s*global \w|\b(globals|eval|exec)\(|^__all__", re.MULTILINE)


class RuleCode(NamedTuple):
    shared: str  # a digest, like each rule's
    rules: Mapping[str, str]

    def of(self, tried: Iterable[str] | None) -> str:
        """A digest of all the code that ran, if these rules were tried. None stands for any."""
        names = sorted(self.rules if tried is None else tried)
        return digest(self.shared, [self.rules.get(name) for name in names])


def compiler_files() -> list[SourceFile]:
    backend = sources.below(sources.PACKAGE / "backend")  # no file imports those of the rules
    modules = (sources.module_of(each.path) for each in backend)
    return sorted({*backend, *sources.needed_by(*_COMMANDS, *modules)})


def rule_code(files: Sequence[SourceFile], rules: Collection[str]) -> RuleCode:
    texts = [decode(each.content) for each in files]
    shared, own_code = [], dict[str, str]()
    for file, text in zip(files, texts):
        here = [name for name in _DEFINITION.findall(text) if name in rules]
        if here and not _HIDDEN_LINKS.search(text):
            with suppress(SyntaxError, ValueError):  # a draft, which nothing loads
                text, found = _split(text, here, _used_elsewhere(file.path, text, texts))
                own_code |= {rule: digest(own_code.get(rule), own) for rule, own in found.items()}
        shared.append((file.path.name, text))
    if any(map(_READS_THE_ENVIRONMENT.search, texts)):  # then any run may differ from the last
        shared.append(("", uuid4().hex))
    return RuleCode(digest(shared, sorted(rules)), own_code)


def _used_elsewhere(path: Path, text: str, texts: Sequence[str]) -> set[str]:
    """The words of the other files that may import this one."""
    module = path.parent.name if path.stem == "__init__" else path.stem
    imports = re.compile(rf"^\s*(from|import) [^()\n]*(\([^)]*)?\b{module}\b", re.MULTILINE)
    others = (each for each in texts if each is not text and module in each)
    return {word for each in others if imports.search(each) for word in _WORD.findall(each)}


def _split(text: str, rules: Sequence[str], public: set[str]) -> tuple[str, dict[str, list[str]]]:
    """Gives the file without the rules' own code, and that code for each rule."""
    lines: list[str] = re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))
    bodies, rest = dict[str, str](), list(lines)
    nodes = [node for node in ast.parse("\n".join(lines)).body if isinstance(node, ast.FunctionDef)]
    counts, places = Counter(node.name for node in nodes), dict[str, slice]()
    for node in nodes:
        first = node.body[0]
        starts_a_line = not lines[first.lineno - 1][: first.col_offset].strip()
        # Any other decorator may keep the function, or call it.
        is_plain = len(node.decorator_list) == (node.name in rules)
        if starts_a_line and is_plain and counts[node.name] == 1:
            place = places[node.name] = slice(first.lineno - 1, node.end_lineno)
            bodies[node.name] = "\n".join(lines[place])
            rest[place] = [""] * len(lines[place])

    def reached(names: Iterable[str]) -> list[str]:
        found = [name for name in names if name in bodies]
        for name in found:
            found += sorted((bodies.keys() & _WORD.findall(bodies[name])) - {*found})
        return found

    named_outside = _WORD.findall(_DEFINITION.sub("", "\n".join(rest)))
    shared = set(reached({*public, *named_outside}))
    for name in sorted(bodies.keys() - shared, key=lambda name: -places[name].start):
        del lines[places[name]]
    own = {rule: [bodies[name] for name in reached([rule])] for rule in rules}
    return "\n".join(lines), own
