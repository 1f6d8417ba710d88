"""Small projects for the tests of whole commands, with an `llc` that can be made wrong."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

BIN = Path(sys.executable).parent
LLC = "llc -mtriple=amdgcn -mcpu=gfx900"
RUN = f"; RUN: {LLC} < %s | FileCheck %s\n"
SUM = "define float @sum(float %a, float %b) {\n  %r = fadd float %a, %b\n  ret float %r\n}\n"
PRODUCT = SUM.replace("@sum", "@product").replace("fadd", "fmul")
TRIPLES = """aarch64 aarch64-apple-darwin aarch64-windows-msvc amdgcn armv7-linux-gnueabi avr bpf
    hexagon i686-windows-msvc lanai loongarch64 m68k mips mips64el msp430 nvptx64 powerpc
    powerpc64 powerpc64le powerpc64-ibm-aix r600 riscv32 s390x sparc spirv64 thumbv7-apple-ios
    thumbv7-windows-msvc ve wasm32 x86_64 x86_64-apple-darwin xcore xtensa""".split()


def checked(instruction):
    return SUM.replace("{\n", f"{{\n; CHECK-LABEL: sum:\n; CHECK: {instruction}\n")


def write(name, text):
    """A text that starts with `#!` is a program."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    if text.startswith("#!"):
        path.chmod(0o755)
    return path


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


def tool(name, change="", path=None):
    """Our compiler of that name as a program in bin, with a `sed` script on its output."""
    script = f'#!/bin/sh\n{BIN}/harness-{name} "$@" | sed {shlex.quote(change)}\n'
    return write(path or f"bin/{name}", script).absolute()


def plain_suite(format_="lit.formats.ShTest()", more="", folder="."):
    """One that knows nothing of us, and finds its tools in bin."""
    if not Path("bin/FileCheck").exists():
        write("bin/FileCheck", f'#!/bin/sh\nexec {BIN}/harness-filecheck "$@"\n')
    write(
        f"{folder}/lit.cfg.py",
        f"import lit.formats\nconfig.name = 'plain'\nconfig.suffixes = ['.ll']\n"
        f"config.environment['PATH'] = '{Path('bin').absolute()}:/usr/bin:/bin'\n"
        f"{more}\nconfig.test_format = {format_}\n",
    )


def names(result):
    return re.findall(r": error: .* \[([-a-z]+)\]$", result.stdout, re.MULTILINE)


def commands(result):
    """Those that it printed, as words."""
    lines = re.findall(r"^  (?:\$|replay:) (.*)", result.stdout + result.stderr, re.MULTILINE)
    return list(map(shlex.split, lines))


def report(name):
    return json.loads(Path(name).read_text())


def git(*words):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    subprocess.run(["git", *identity, *words], check=True, capture_output=True)
