"""usage: harness init [OPTION...] [FOLDER]

Start a test suite, by default in tests: write a lit.cfg.py and a first test that passes.
For a suite that exists, --github adds only the workflow. Nothing is overwritten.
"""

import os
import re
import shlex
import sys
from pathlib import Path

from harness.errors import Error
from harness.files import encode, write_atomically
from harness.git import top_level
from harness.messages import show
from harness.options import Arguments, Option, parse
from harness.runner.lit_adapter import CONFIG_NAMES
from harness.runner.testfile import as_argument
from harness.runner.tools import program
from harness.start.suite import configuration, write_first_test
from harness.start.workflow import workflow, workflow_file

OPTIONS = [
    Option("tool", "Test this program, which RUN lines call NAME", "NAME=PROGRAM"),
    Option("suffix", "That of the test files (.ll, or .test for another tool)", ".X"),
    Option("github", "Also write a workflow for GitHub Actions"),
]


def main(words: list[str]) -> int:
    arguments = parse(__doc__, OPTIONS, words)
    if arguments.positional[1:]:
        raise Error("name the one folder for the suite")
    folder, tools = Path(*arguments.positional or ["tests"]), _tools(arguments)
    suffixes = _suffixes(arguments, tools)
    configs, test = [folder / name for name in CONFIG_NAMES], folder / f"first{suffixes[0]}"
    wants_suite = tools or arguments.given["suffix"] or not arguments.flag("github")
    is_new = wants_suite or not any(map(Path.exists, configs))
    root = _repository(folder) if arguments.flag("github") else None
    for path in [*([*configs, test] if is_new else []), *([workflow_file(root)] if root else [])]:
        if path.exists():
            raise Error(f"{os.path.relpath(path)} exists already, so nothing was written")
    if root:
        _write(workflow_file(root), workflow(root, folder))
        written = os.path.relpath(workflow_file(root))
        show(f"Wrote {written}. Commit it, with all that is new in .github.\n")
    if not is_new:
        return 0
    _write(config := folder / "lit.cfg.py", configuration(folder, tools, suffixes))
    if complaint := write_first_test(test, list(tools)):
        show(f"Wrote {config} and {test}, which has no checks yet:\n{complaint}", sys.stderr)
        repair = shlex.join(["harness", "update", as_argument(test)])
        show(
            f"Give it a RUN line and an input that the tool takes. Then run: {repair}\n", sys.stderr
        )
        return 1
    show(f"Wrote {config} and {test}. Now run: lit {shlex.quote(as_argument(folder))}\n")
    return 0


def _tools(arguments: Arguments) -> dict[str, str]:
    tools = dict(text.partition("=")[::2] for text in arguments.given["tool"])
    for name, text in tools.items():
        if not (text and re.fullmatch(r"\w[-+.\w]*", name)):
            raise Error("--tool takes NAME=PROGRAM, where NAME is one word")
        program(text)
    return tools


def _suffixes(arguments: Arguments, tools: dict[str, str]) -> list[str]:
    suffixes = [f".{suffix.removeprefix('.')}" for suffix in arguments.items("suffix")]
    if wrong := next((each for each in suffixes if not re.fullmatch(r"\.[-+\w]+", each)), None):
        raise Error(f"'{wrong}' is no suffix")
    return suffixes or [".ll" if set(tools) <= {"opt", "llc", "FileCheck"} else ".test"]


def _repository(folder: Path) -> Path:
    """The current folder, if there is none yet."""
    try:
        return top_level(next(filter(Path.is_dir, (folder, *folder.parents))))
    except Error:
        return Path.cwd()


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, encode(text))
