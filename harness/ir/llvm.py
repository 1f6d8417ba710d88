"""All that the product asks of llvmlite: to parse, upgrade, verify and print a module."""

from __future__ import annotations

import faulthandler
import os
import pickle
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

import llvmlite
import llvmlite.binding as binding

from harness.errors import Error
from harness.files import encode
from harness.ir.source import Source

# Otherwise an invalid module with debug information ends the process.
binding.set_option("harness", "-disable-auto-upgrade-debug-info")
binding.initialize_all_targets()  # for their data layouts

Answer = TypeVar("Answer")
_TRIPLE = re.compile(r'^[ \t]*target\s+triple\s*=\s*"([^"]*)"', re.M)
_LAYOUT = re.compile(r'^[ \t]*target\s+datalayout\s*=\s*"[^"]*"', re.M)
_PARSE_ERROR = re.compile(r"<string>:(\d+):(\d+): error: (.*)")
_may_abort = not hasattr(os, "fork")


def allow_aborts() -> None:
    """For a process whose parent has another way to learn why it died. It saves a fork a module."""
    global _may_abort
    _may_abort = True


def load(source: Source, triple: str = "", fallback_triple: str = "", layout: str = "") -> str:
    """The verified module as `opt -S` would print it. `triple` and `layout` override its own."""
    if binding.llvm_version_info[0] < 22:
        raise Error(
            f"this needs LLVM 22's reader, and llvmlite {llvmlite.__version__} has an older one; "
            "install llvmlite 0.50"
        )
    work = partial(_load, source, triple, fallback_triple, layout)
    return work() if source.is_valid else apart(work, source)


def are_valid(modules: Sequence[str]) -> list[bool]:
    """Many small ones, at the cost of one child process."""

    def is_valid(text: str) -> bool:
        with suppress(RuntimeError), parsed(_ascii(text)) as module:
            module.verify()
            return True
        return False

    try:
        return apart(lambda: list(map(is_valid, modules)), Source("", b""))
    except Error:
        return [len(modules) > 1 and are_valid([text])[0] for text in modules]


def reprint(text: str, name: str, verify: bool = True) -> str:
    """The canonical form of a module that we wrote ourselves."""
    with parsed(text) as module:
        if verify:
            module.verify()
        module.name = _printable(name)
        return str(module)


def to_bitcode(text: str) -> bytes:
    with parsed(text) as module:
        return bytes(module.as_bitcode())


@contextmanager
def parsed(code: str | bytes) -> Iterator[Any]:
    # A shared context would rename structs, and a module that outlives its context crashes.
    parse = binding.parse_assembly if isinstance(code, str) else binding.parse_bitcode
    with binding.create_context() as context, parse(code, context) as module:
        yield module


def _load(source: Source, triple: str, fallback_triple: str, layout: str) -> str:
    text = source.text
    if source.is_bitcode:
        try:
            with parsed(source.data) as module:
                text = str(module)
        except RuntimeError as error:
            raise Error(f"invalid bitcode: {str(error).splitlines()[-1]}", source.name) from None
    if "\0" in text:  # llvmlite would take it for the end of the module
        raise source.error_at(text.index("\0"), "NUL byte in the IR; is this file UTF-16?")
    own_triple = "".join(_TRIPLE.findall(text)[-1:])
    triple = triple or ("" if own_triple else fallback_triple)
    # LLVM needs the layout before it parses, for default alignments. Staying on the first line
    # keeps its line numbers right, and the module's own statements come later and win.
    prelude = f'source_filename = "{_escaped(source.name)}" '
    if layout:
        text = _LAYOUT.sub(_blanked, text)
    if layout := layout or data_layout(triple or own_triple):
        prelude += f'target datalayout = "{_escaped(layout)}" '
    elif triple and not triple.startswith("unknown-"):
        raise Error(f"unknown architecture in target triple '{triple}'")
    if triple:
        prelude += f'target triple = "{_escaped(_normalized(triple))}" '
        text = _TRIPLE.sub(_blanked, text)
    try:
        return reprint(prelude + _ascii(text), source.name)
    except RuntimeError as error:
        raise _located(str(error), source, len(prelude)) from None


def _blanked(statement: re.Match[str]) -> str:
    return re.sub(".", " ", statement[0])


def _located(report: str, source: Source, prelude_length: int) -> Error:
    if parse_error := _PARSE_ERROR.search(report):
        line, column = int(parse_error[1]), int(parse_error[2])
        column -= prelude_length if line == 1 else 0
        lines = source.text.split("\n")[:line]
        offset = sum(len(text) + 1 for text in lines[:-1]) + min(column - 1, len(lines[-1]))
        hint = "; this line has a no-break space" * ("\xa0" in lines[-1].partition(";")[0])
        return source.error_at(offset, parse_error[3] + hint)
    # The verifier prints a complaint, then the values that it is about, the culprit last.
    complaint, *details = report.splitlines()
    culprit = "".join(details[:1])
    for detail in details:
        if not detail.startswith(" "):
            break
        culprit = detail
    return source.error_in("", culprit.strip(), f"invalid IR: {complaint}")


def data_layout(triple: str) -> str:
    try:
        target = binding.Target.from_triple(_normalized(triple))
    except RuntimeError:
        return ""
    with target.create_target_machine() as machine:
        return str(machine.target_data)


def host_triple() -> str:
    return str(binding.get_default_triple())


def _normalized(triple: str) -> str:
    """The triple with its vendor in place, and `unknown` for each empty part."""
    parts = _ascii(triple).split("-")
    if len(parts) > 1 and binding.get_triple_parts(f"{parts[0]}--{parts[1]}").OS != "unknown":
        parts.insert(1, "")
    return "-".join(part or "unknown" for part in parts)


def _escaped(text: str) -> str:
    return "".join(f"\\{byte:02X}" for byte in encode(text))


def _printable(name: str) -> str:
    return name.encode(errors="replace").decode()


def _ascii(text: str) -> str:
    """llvmlite passes only UTF-8, whereas LLVM allows any byte in a string or a comment."""
    return text if text.isascii() else re.sub(r"[^\0-\x7f]+", lambda run: _escaped(run[0]), text)


def apart(work: Callable[[], Answer], source: Source) -> Answer:
    """Do `work` in a child process, because some malformed modules make LLVM abort."""
    if _may_abort:
        return work()
    reader, writer = os.pipe()
    child = os.fork()
    if not child:
        try:
            faulthandler.disable()  # pytest's would report the crash that we expect
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
            try:
                outcome: Answer | Exception = work()
            except Exception as error:
                outcome = error
            with open(writer, "wb") as pipe:
                pickle.dump(outcome, pipe)
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, "rb") as answer:
        data = answer.read()
    os.waitpid(child, 0)
    if not data:
        raise Error(
            "LLVM's reader crashed on this module; look for an intrinsic with the wrong signature, "
            "or for nesting that is thousands deep",
            source.name,
        )
    received: Answer | Exception = pickle.loads(data)
    if isinstance(received, Exception):
        raise received
    return received
