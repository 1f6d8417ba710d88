"""Users' files as text that keeps every byte, and writes that are all or nothing."""

import errno
import os
import stat
from pathlib import Path


def decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def write_atomically(path: Path, data: bytes) -> None:
    """Replace the file's contents, keeping its mode and any symbolic link to it."""
    if is_a_stream(path):
        with path.open("ab") as stream:
            stream.write(data)
        return
    target = path.resolve()
    if is_read_only(target):
        raise PermissionError(errno.EACCES, "the file is read-only", str(path))
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(data)
        if target.exists():
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def is_read_only(path: Path) -> bool:
    """To replace a file takes no leave to write it, and root has that leave anyway."""
    return path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))


def is_a_stream(path: Path) -> bool:
    """A device or a pipe cannot be replaced. Nor may a file behind the likes of /dev/stdout."""
    if not path.exists():
        return False
    while path.is_symlink() and path.parent.resolve().name != "fd":
        path = path.parent / path.readlink()
    folder = path.parent.resolve()
    return not path.is_file() or (folder.name == "fd" and folder.parts[1] in ("proc", "dev"))
