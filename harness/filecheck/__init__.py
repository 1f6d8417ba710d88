"""FileCheck, with LLVM 22's verdicts and diagnostics. Only the names in `__all__` are public.

FileCheck works on bytes. Inside, they are Latin-1 strings, one character for each byte. Starting up
is a large part of a run, so what the command loads imports neither `typing` nor `dataclasses`.
"""

__all__ = ["Diagnostic", "Result", "check"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from harness.filecheck.api import Diagnostic, Result, check
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from harness.filecheck import api

        return getattr(api, name)
