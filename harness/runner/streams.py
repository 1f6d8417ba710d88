"""Reads what a program prints, up to a limit, so that an endless one cannot fill the memory."""

from __future__ import annotations

import os
import select
import selectors
import subprocess
import time
from typing import IO, Any

MOST_OUTPUT = 128 << 20  # bytes
TOO_MUCH = f"its output was stopped at the limit of {MOST_OUTPUT >> 20} MiB\n".encode()
_CHUNK, _POLL_SECONDS = 1 << 16, 0.1


class TooMuchOutput(Exception):
    pass


def read_all(stream: IO[bytes]) -> bytes:
    data = bytearray()
    while chunk := stream.read(_CHUNK):
        data += chunk
        if len(data) > MOST_OUTPUT:
            raise TooMuchOutput
    return bytes(data)


def communicate(
    process: subprocess.Popen[Any],
    stdin: bytes | None = None,
    timeout: float | None = None,
    output_file: str = "",
) -> tuple[bytes, bytes]:
    """Like `Popen.communicate`. What the process writes to `output_file` counts as output too."""
    start, unsent = time.monotonic(), memoryview(stdin or b"")
    received = {stream: bytearray() for stream in (process.stdout, process.stderr) if stream}

    def check_limits() -> None:
        written = os.path.getsize(output_file) if os.path.isfile(output_file) else 0
        if written + sum(map(len, received.values())) > MOST_OUTPUT:
            raise TooMuchOutput
        if timeout and time.monotonic() - start > timeout:
            raise subprocess.TimeoutExpired(process.args, timeout)

    with selectors.PollSelector() as selector:
        for stream in received:
            selector.register(stream, selectors.EVENT_READ, stream)
        if process.stdin:
            selector.register(process.stdin, selectors.EVENT_WRITE, process.stdin)
        while selector.get_map():
            for key, _ in selector.select(_POLL_SECONDS):
                if key.data is process.stdin:
                    is_open = bool(unsent := _send(key.fd, unsent))
                else:
                    received[key.data] += (chunk := os.read(key.fd, _CHUNK))
                    is_open = bool(chunk)
                if not is_open:
                    selector.unregister(key.data)
                    key.data.close()
            check_limits()
    process.wait(timeout and max(timeout - (time.monotonic() - start), _POLL_SECONDS))
    stdout, stderr = (bytes(received[s]) if s else b"" for s in (process.stdout, process.stderr))
    return stdout, stderr


def _send(descriptor: int, data: memoryview) -> memoryview:
    """Gives what is left. A pipe that is ready takes so many bytes without blocking."""
    try:
        return data[os.write(descriptor, data[: select.PIPE_BUF]) :]
    except BrokenPipeError:
        return data[:0]
