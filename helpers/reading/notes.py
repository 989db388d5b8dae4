"""What reading assumed or changed. Columns that were treated alike share a sentence."""

from collections.abc import Hashable
from typing import Any

from ..arguments import listed


class Notes:
    def __init__(self) -> None:
        self._columns: dict[str, list[Hashable]] = {}
        self.settled: dict[str, Any] = {}  # options that would read a sister file the same way

    def add(self, sentence: str, column: Hashable = None) -> None:
        """With a column, the sentence goes on from "In 'price', "."""
        columns = self._columns.setdefault(sentence, [])
        if column is not None:
            columns.append(column)

    def sentences(self) -> list[str]:
        return [
            f"In {listed(columns, 30)}, {sentence}" if columns else sentence
            for sentence, columns in self._columns.items()
        ]
