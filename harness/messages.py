"""Text for people, which may hold any name of the user's."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import TextIO


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def listed(names: "Sequence[object]", most: int = 10) -> str:
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(map(str, names[:most])) + rest


def inert(text: str) -> str:
    """GitHub Actions obeys a line that starts with `::`, or that has `##[` anywhere."""
    import re

    return re.sub(r"(?<![^\r\n])(\s*)::", r"\1./::", text).replace("##[", "##\\[")


def is_on_github() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def show(text: str, stream: "TextIO | None" = None, is_command: bool = False) -> None:
    """Print text that may hold any bytes. Only if it `is_command` may GitHub take it for one."""
    if is_on_github() and not is_command:
        text = inert(text)
    stream = stream or sys.stdout
    stream.flush()
    stream.buffer.write(text.encode("utf-8", "surrogateescape"))
    stream.buffer.flush()
