"""Records `-mcpu` and `-mattr` as function attributes, the way `opt` does."""

import re

from harness.ir import llvm
from harness.ir.headers import DEFINE_OR_DECLARE
from harness.ir.reader import ATTRIBUTE_GROUP, attribute_groups
from harness.ir.tokens import NAME, Structs, Tokens

_UNKNOWN_INTRINSIC = re.compile(rf"^; Unknown intrinsic\n[^@]*@({NAME})", re.M)
_DISGUISE = "@llvm-disguised."


def function_names(text: str) -> set[str]:
    return set(DEFINE_OR_DECLARE.findall(text))


def add_target_attributes(
    text: str, name: str, functions: set[str], cpu: str, features: str
) -> str:
    """A function's own processor wins, and its own features come first."""
    groups = attribute_groups(text)
    new_groups: list[str] = []
    bodies = dict(ATTRIBUTE_GROUP.findall(text))

    def with_target(header: re.Match[str]) -> str:
        if header[1] not in functions:
            return header[0]
        start, end = _group_span(header[0])
        number = header[0][start:end]
        own = groups.get(number, {})
        added = {
            "target-cpu": own.get("target-cpu", cpu),
            "target-features": ",".join(filter(None, (own.get("target-features"), features))),
        }
        additions = " ".join(f'"{key}"="{value}"' for key, value in added.items() if value)
        new_number = f"#{len(groups) + len(new_groups)}"
        new_groups.append(f"attributes {new_number} = {{ {bodies.get(number, '')} {additions} }}\n")
        return f"{header[0][:start]} {new_number} {header[0][end:]}"

    text = DEFINE_OR_DECLARE.sub(with_target, text) + "".join(new_groups)
    # The parser resets the attributes of each intrinsic that it recognises.
    hidden = functions - set(_UNKNOWN_INTRINSIC.findall(text))
    disguised = re.sub(
        rf"@({NAME})",
        lambda use: use[0].replace("@llvm.", _DISGUISE) if use[1] in hidden else use[0],
        text,
    )
    return llvm.reprint(disguised, name, verify=False).replace(_DISGUISE, "@llvm.")


def _group_span(header: str) -> tuple[int, int]:
    """Where the header names its attribute group, or would."""
    tokens = Tokens(header, Structs({}))
    while not tokens.take().startswith("@"):
        pass
    tokens.skip()
    while tokens.peek() in ("unnamed_addr", "local_unnamed_addr", "addrspace", "("):
        tokens.skip()
    if tokens.peek().startswith("#"):
        return tokens.matches[tokens.position].span()
    end = tokens.matches[tokens.position - 1].end()
    return end, end
