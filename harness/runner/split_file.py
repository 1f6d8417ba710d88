"""usage: split-file [--leading-lines] FILE FOLDER

Write each part of FILE, which starts at a line such as `;--- NAME`, to FOLDER/NAME, as LLVM's does.
"""

import re
import sys
from pathlib import Path

from harness.errors import Error
from harness.files import decode
from harness.options import Option, parse

_OPTIONS = [
    Option("leading-lines", "Start each part with blank lines, so that its line numbers stay"),
    Option("no-leading-lines", "Do not (the default)"),
]
_SEPARATOR = re.compile(rb"^(?:[^\n]|//)--- ([^\r\n]*)\r?(?:\n|\Z)", re.MULTILINE)


def script() -> int:
    try:
        arguments = parse(__doc__, _OPTIONS, sys.argv[1:])
        if len(arguments.positional) != 2:
            raise Error("name the file to split, and the folder for its parts")
        name, folder = arguments.positional
        data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
        for part, content in _parts(name, data, arguments.flag("leading-lines")).items():
            path = Path(folder, part)
            if Path(folder).is_file():
                Path(folder).unlink()
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        return 0
    except Error as error:
        sys.stderr.write(error.render("split-file"))
    except OSError as error:
        sys.stderr.write(f"split-file: error: {error}\n")
    return 1


def part_lines(data: bytes) -> dict[str, range]:
    """The numbers of each part's lines."""
    lines = data.removesuffix(b"\n").split(b"\n")
    starts = [(found, n) for n, found in enumerate(map(_SEPARATOR.match, lines), 1) if found]
    ends = [*(number for _, number in starts[1:]), len(lines) + 1]
    return {decode(found[1]): range(n + 1, end) for (found, n), end in zip(starts, ends)}


def _parts(name: str, data: bytes, keeps_numbers: bool) -> dict[str, bytes]:
    separators, parts = list(_SEPARATOR.finditer(data)), {}
    if not separators:
        raise Error("no part separator was found", name)
    newline = b"\r\n" if b"\r\n" in data else b"\n"
    for found, end in zip(separators, [*(each.start() for each in separators[1:]), len(data)]):
        part, line = decode(found[1]), data.count(b"\n", 0, found.end())
        if not part or part != part.strip():
            raise Error("a part's name is empty, or has a blank at one end", f"{name}:{line}")
        if part in parts:
            raise Error(f"the part '{part}' occurs more than once", f"{name}:{line}")
        parts[part.lstrip("/")] = newline * (line if keeps_numbers else 0) + data[found.end() : end]
    return parts


if __name__ == "__main__":
    sys.exit(script())
