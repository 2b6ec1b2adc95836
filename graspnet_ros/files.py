"""Writing that survives an interruption."""

import os
import shutil
import tempfile
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """Whenever this is cut short, `path` holds either all that it held before or all of this.

    A link stays a link, and a file keeps its permissions. A pipe or a device is just written to.
    """
    if path.exists() and not path.is_file():
        path.write_bytes(content)
        return
    target = Path(os.path.realpath(path))
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".saving-") as folder:
            draft = Path(folder) / "draft"
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:  # which names the draft
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None
