"""Reading within the size limit, and writing all or nothing."""

import os
import shutil
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ballbowl_gui.errors import MAX_FILE_BYTES, InputError


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"this is {size / 1e6:,.1f} MB, and the limit is {MAX_FILE_BYTES // 10**6} MB")


def read_bytes(path: Path) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError("this is not a file")
        check_size(status.st_size)
        return path.read_bytes()
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"can't be read: {getattr(error, 'strerror', error)}") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a file to write, which takes `path`'s place only if the block finishes."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:100]}.{uuid.uuid4().hex[:8]}.part")
    try:
        if target.is_dir():
            raise InputError(f"{path}: can't be written: it is a folder")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"{path}: can't be written: it is read-only")
        draft.touch(exist_ok=False)
        try:
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        reason = "there is no such folder" if isinstance(error, FileNotFoundError) else error.strerror or error
        raise InputError(f"{path}: can't be written: {reason}") from None
