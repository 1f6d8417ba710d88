"""The passes that a call of `opt` runs, and the same call with only some of them."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from harness.files import decode, encode
from harness.runner.calls import CompilerCall
from harness.runner.command import Command

_TOKEN = re.compile(r"[(),]|(?:[^(),<]|<(?:[^<>]|<[^<>]*>)*>)+")
_LEVEL = re.compile(r"--?(O[0-3sz])")
_PRESET = re.compile(r"\b(default|(thin|fat)?lto(-pre-link)?)<O")
_DUMP = re.compile(r"^\*\*\* IR Dump After (\S+) on .* \*\*\*\n", re.M)


@dataclass(frozen=True)
class Pipeline:
    call: CompilerCall
    text: str

    @property
    def passes(self) -> list[str]:
        """In their order, without the adaptors such as `function(...)` around them."""
        tokens = pairwise([*_TOKEN.findall(self.text), ""])
        return [word for word, following in tokens if word not in "()," and following != "("]

    def only(self, kept: Collection[int]) -> Pipeline:
        """With the passes that have these indices, each in its adaptors."""
        levels, adaptors, index = [list[str]()], list[str](), 0
        for word, following in pairwise([*_TOKEN.findall(self.text), ""]):
            if following == "(":
                adaptors.append(word)
                levels.append([])
            elif word == ")":
                adaptor, inner = adaptors.pop(), levels.pop()
                levels[-1] += [f"{adaptor}({','.join(inner)})"] if inner else []
            elif word not in "(,":
                levels[-1] += [word] if index in kept else []
                index += 1
        return replace(self, text=",".join(levels[0]))

    def as_call(self) -> CompilerCall:
        """It has yet to be made."""
        command, words, option = self.call.command, list[str](), f"-passes={self.text or 'verify'}"
        for before, word in pairwise(["", *command.words]):
            name = word.lstrip("-").partition("=")[0] if word.startswith("-") else ""
            if name in ("passes", "p") or _LEVEL.fullmatch(word):
                words.append(option)
            elif not re.fullmatch("--?(passes|p)", before):
                words.append(word)
        return replace(self.call, command=replace(command, words=tuple(words)))


def pipeline_of(call: CompilerCall) -> Pipeline | None:
    """With a preset such as `-O2` spelt out, if `opt` can do that."""
    if call.command.program != "opt" or call.is_ours or call.is_given:
        return None
    levels = [f"default<{m[1]}>" for m in map(_LEVEL.fullmatch, call.command.words) if m]
    text = call.command.option("passes") or call.command.option("p") or "".join(levels[-1:])
    if _PRESET.search(text):
        asked = _with(call, "-S", "-print-pipeline-passes").again()
        printed = decode(asked.output or b"").strip()
        text = printed if re.fullmatch(r"\S+", printed) else text
    return Pipeline(call, text) if text and text.count("(") == text.count(")") else None


def is_preset(name: str) -> bool:
    return bool(_PRESET.match(name))


def stages(call: CompilerCall) -> Iterator[tuple[str, bytes]]:
    """The module after each pass that changes it, by the name of the pass's class."""
    options = ("-print-changed=quiet", "-print-module-scope", "-o", os.devnull)
    _, *parts = _DUMP.split(decode(call.messages(options)))
    return zip(parts[::2], map(encode, parts[1::2]))


def _with(call: CompilerCall, *options: str) -> CompilerCall:
    new = (each for each in options if each not in call.command.words)
    return replace(call, command=Command((*call.command.words, *new)))
