"""Where the course's own files are, and where results may be written."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries notebooks/ and docs/ inside the package; a checkout has them beside it.
COURSE = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent


def unused(path: Path) -> Path:
    """`path`, or the first of path-2, path-3, ... that does not exist."""
    candidate, number = path, 1
    while os.path.lexists(candidate):
        number += 1
        candidate = path.with_stem(f"{path.stem}-{number}")
    return candidate
