"""The `harness` command: a table of subcommands, each imported on demand."""

import gc
import os
import sys

from harness import __version__
from harness.errors import Error, unknown_name
from harness.messages import show

INTERNAL_ERROR = 70  # EX_SOFTWARE, which is no command's verdict
COMMANDS = {
    "init": "Start a test suite",
    "update": "Generate the CHECK lines of tests",
    "review": "Rank what changed in the output, and accept it function by function",
    "verify": "Run the compiler's output against its input",
    "fuzz": "Vary the tests, to find the case that they lack",
    "reduce": "Cut a miscompile or a crash down to what it needs",
    "audit": "Find tests that check less than they seem to",
    "gate": "Decide whether a change may be merged",
    "diff": "Show what a rule or a revision changes in the output",
    "filecheck": "Check text against CHECK lines",
    "opt": "Run instcombine on LLVM IR",
    "llc": "Compile LLVM IR to AMDGPU assembly",
    "rules": "List the backend's rules",
}


def main(arguments: list[str] | None = None) -> int:
    name, *rest = (sys.argv[1:] if arguments is None else arguments) or [""]
    if name in COMMANDS:
        return run(name, rest)
    if name in ("--version", "-version", "-h", "--help", "-help"):
        try:
            print(f"harness {__version__}" if "version" in name else _usage(), flush=True)
        except OSError as error:
            _report_os_error("harness", error)
            return 1
        return 0
    problem = unknown_name("command", name, list(COMMANDS)).render("harness") if name else ""
    print(problem + _usage(), file=sys.stderr)
    return 2


def run(name: str, arguments: list[str]) -> int:
    """Run a subcommand, turning each failure into one message."""
    command = None
    try:
        command = __import__(f"harness.commands.{name}", fromlist=["main"])
        status: int = command.main(arguments)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return 130
    except Error as error:
        show(error.render(f"harness {name}"), sys.stderr)
    except OSError as error:
        _report_os_error(f"harness {name}", error)
    except MemoryError:
        show(f"harness {name}: error: out of memory\n", sys.stderr)
        return INTERNAL_ERROR
    except Exception:
        import traceback

        show(
            f"{traceback.format_exc()}harness {name}: internal error; please report it\n",
            sys.stderr,
        )
        return INTERNAL_ERROR
    return getattr(command, "ERROR_STATUS", 1)  # some commands keep 1 for their findings


def _report_os_error(program: str, error: OSError) -> None:
    if not isinstance(error, BrokenPipeError):
        subject = f"{error.filename}: " if error.filename else ""
        show(f"{program}: error: {subject}{error.strerror}\n", sys.stderr)
    # Python flushes once more on exit, and would report a full disk a second time.
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _usage() -> str:
    rows = "".join(f"  {name:11}{summary}\n" for name, summary in COMMANDS.items())
    return f"usage: harness COMMAND [ARGUMENT...]\n\n{rows}\nEvery command takes --help."


def _as_process(name: str, arguments: list[str]) -> int:
    """A compiler or FileCheck makes little garbage, and need not take its objects apart to end."""
    gc.disable()
    status = run(name, arguments)
    sys.stderr.flush()
    if status == INTERNAL_ERROR:
        os.abort()  # `not` takes any other status for the failure that a test expects
    os._exit(status)


def script() -> int:
    if sys.argv[1:2] in (["opt"], ["llc"], ["filecheck"]):
        return _as_process(sys.argv[1], sys.argv[2:])
    import signal

    # A CI system that cancels a job terminates it, and that should clear up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    return main()


def opt() -> int:
    return _as_process("opt", sys.argv[1:])


def llc() -> int:
    return _as_process("llc", sys.argv[1:])


def filecheck() -> int:
    return _as_process("filecheck", sys.argv[1:])
