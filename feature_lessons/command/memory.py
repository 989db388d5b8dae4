"""How much memory is free for kernels. psutil reports the host's, even inside a container."""

from pathlib import Path

import psutil

_MEMBERSHIP, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# By Linux control group: the file with its limit, and the name of its use apart from file caches.
_ACCOUNTS = {"": ("memory.max", "anon"), "memory": ("memory.limit_in_bytes", "total_rss")}


def free_bytes() -> int:
    """The least of the host's free memory, and of what each of our control groups has left."""
    free = [psutil.virtual_memory().available]
    for line in _MEMBERSHIP.read_text().splitlines() if _MEMBERSHIP.is_file() else []:
        _, controller, group = line.split(":", 2)
        if controller in _ACCOUNTS:
            own = Path(group.lstrip("/"))
            for folder in (own, *own.parents):
                free += _left_in(_GROUPS / controller / folder, *_ACCOUNTS[controller])
    return min(free)


def _left_in(folder: Path, limit_file: str, used: str) -> list[int]:
    try:
        counts = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
        return [int((folder / limit_file).read_text()) - int(counts.get(used, 0))]
    except (OSError, ValueError):  # no such group here, or its limit is "max"
        return []
