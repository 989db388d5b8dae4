"""Where the bundled data is, and how to write a file without leaving half of one."""

from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries data/ inside the package; a checkout has it beside the package.
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"


def require_writable(folder: Path) -> None:
    """Refuse a folder that can't take a file, or can't be made. Nothing is left behind."""
    existing = next(path for path in [folder, *folder.absolute().parents] if path.exists())
    try:
        TemporaryFile(dir=existing).close()
    except OSError as error:
        raise OSError(f"Can't write into {folder}: {error.strerror}. Use another folder.") from None


def write_whole(path: Path, content: bytes) -> None:
    """Write under another name, then rename, so that an interruption leaves no half file."""
    require_writable(path.parent)
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=".partial-") as folder:
        draft = Path(folder) / path.name
        draft.write_bytes(content)
        draft.replace(path)
