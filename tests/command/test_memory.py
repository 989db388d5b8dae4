from types import SimpleNamespace

import pytest

from feature_lessons.command import memory

HOST = 64_000


@pytest.mark.parametrize(
    ("membership", "files", "free"),
    [
        ("0::/", {"memory.max": "2000", "memory.stat": "anon 500\nfile 1400"}, 1500),
        ("0::/", {"memory.max": "max", "memory.stat": "anon 500"}, HOST),
        ("0::/hub/ann", {"hub/memory.max": "900", "hub/memory.stat": "anon 100"}, 800),
        (
            "5:cpu:/x\n4:memory:/docker/abc",
            {"memory/memory.limit_in_bytes": "3000", "memory/memory.stat": "total_rss 1000"},
            2000,
        ),
        (None, {}, HOST),
    ],
)
def test_a_containers_limit_counts(tmp_path, monkeypatch, membership, files, free):
    for name, text in (files | ({"cgroup": membership} if membership else {})).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(memory, "_MEMBERSHIP", tmp_path / "cgroup")
    monkeypatch.setattr(memory, "_GROUPS", tmp_path)
    monkeypatch.setattr(memory.psutil, "virtual_memory", lambda: SimpleNamespace(available=HOST))
    assert memory.free_bytes() == free
