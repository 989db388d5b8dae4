"""Where the course's own files are, and how to write a file without harming another."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries notebooks/, data/ and docs/ inside the package; a checkout has them beside it.
COURSE = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent


def write_whole(path: Path, content: bytes) -> None:
    """Write under another name, then rename, so that an interruption leaves no half file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=".partial-") as folder:
        draft = Path(folder) / path.name
        draft.write_bytes(content)
        draft.replace(path)


def unused(path: Path) -> Path:
    """`path`, or the first of path-2, path-3, ... that does not exist."""
    candidate, number = path, 1
    while os.path.lexists(candidate):
        number += 1
        candidate = path.with_stem(f"{path.stem}-{number}")
    return candidate
