"""Whether two functions are the same in all that they say and refer to. That needs no solver."""

from __future__ import annotations

import re

from harness.ir.reader import STRUCT
from harness.ir.tokens import NAME
from harness.verify.langref.environment import Environment
from harness.verify.langref.modules import reachable

_REFERENCE = re.compile(rf'%(?:{NAME})|"[^"]*"|#\d+|!\d+')


def is_unchanged(source: Environment, output: Environment) -> bool:
    return _description(source) == _description(output)


def _description(side: Environment) -> list[str]:
    """With its metadata numbered in the order in which it comes."""
    module, own, nodes = side.module, side.function.name, dict[str, int]()
    lines = []
    for name in reachable(module, [own]):
        heading = module.heading(name)
        lines.append(heading.replace(f"@{own}(", "@(", 1) if name == own else f"{name} {heading}")
        for block in module.functions[name].blocks if name in module.functions else ():
            lines += [
                f"{block.name}:",
                *(f"{inst.name} = {inst.text}{inst.metadata}" for inst in block),
            ]
    structs = dict(STRUCT.findall(module.text))

    def resolved(found: re.Match[str]) -> str:
        word = found[0]
        if word[0] == "#":
            return str(module.attributes(word))
        if word in structs:
            lines.append(f"{word} = {structs.pop(word)}")
        if word[0] != "!":
            return word
        if word not in nodes:
            nodes[word] = len(nodes)
            lines.append(", ".join(module.node(word)))
        return f"!{nodes[word]}"

    return [_REFERENCE.sub(resolved, line) for line in lines]  # which grow
