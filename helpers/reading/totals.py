"""Rows that are the sums of other rows. The evidence is the arithmetic, never a word alone."""

import re

import numpy as np
import pandas as pd

_SUMMARY_WORD = re.compile(r"(?i)total|\b(sum|summe|gesamt|all|average|mean|avg)\b")
_LONGEST_GROUP = 5_000


def summary_rows(values: pd.DataFrame, cells: pd.DataFrame) -> pd.Index:
    """Totals, subtotals and closing averages. `values` has the numbers among the `cells`."""
    if values.empty or len(values) < 3:
        return values.index[:0]
    table = _Table(values, cells)
    found = table.subtotals()
    found |= table.closing_rows(~found)
    found |= table.grand_total(~found)
    return values.index[found]


class _Table:
    def __init__(self, values: pd.DataFrame, cells: pd.DataFrame) -> None:
        self.values, self.cells = values.to_numpy(dtype=float), cells
        self.count = len(values)
        # Each column's last written digit. Whole numbers must add up exactly.
        sample = np.nan_to_num(self.values[:: self.count // 200 + 1], posinf=0, neginf=0)
        exact = np.array([(sample.round(digits) == sample).all(axis=0) for digits in range(10)])
        self.unit = np.where(exact.any(axis=0), 10.0 ** -exact.argmax(axis=0), 1e-9)

    def _adds_up(self, rows: np.ndarray, sums: np.ndarray, terms: np.ndarray | int) -> np.ndarray:
        rounding = np.where(self.unit < 1, self.unit * np.sqrt(terms), 0)
        with np.errstate(invalid="ignore"):
            return np.abs(rows - sums) <= rounding + 1e-13 * np.abs(rows)

    def _is_named(self, row: int) -> bool:
        """Whether the row is called a total, or lacks a label that its neighbour has."""
        own, neighbour = (self.cells.iloc[place] for place in (row, row - 1 if row else 1))
        return (
            any(_SUMMARY_WORD.search(str(cell)) for cell in own)
            or own.iloc[0] == "" != neighbour.iloc[0]
        )

    def grand_total(self, among: np.ndarray) -> np.ndarray:
        """A row, anywhere, that is larger than all the others and equals their sum."""
        found, places = np.zeros(self.count, dtype=bool), np.flatnonzero(among)
        values = np.nan_to_num(
            self.values if among.all() else self.values[places], posinf=0, neginf=0
        )
        sums, largest = values.sum(axis=0), values.argmax(axis=0)
        tops = values[largest, np.arange(len(sums))]
        # A total that calls itself one may be a little off, as when it counts visitors once each.
        is_near = (np.abs(sums - 2 * tops) <= 0.15 * tops) & (tops > 0)
        for row in np.unique(largest[is_near]).tolist():
            cells, others = values[row], sums - values[row]
            terms = np.count_nonzero(values, axis=0) - 1
            exact = terms[self._adds_up(cells, others, len(places)) & (cells != 0)]
            is_broad = 2 * (exact >= 2).sum() >= np.count_nonzero(cells)
            is_proven = is_broad and ((exact >= 5).any() or (exact >= 3).sum() >= 2)
            towers = is_near & (largest == row) & (cells > 4 * np.sort(values, axis=0)[-2])
            is_likely = (exact >= 2).any() or 2 * towers.sum() >= np.count_nonzero(cells)
            found[places[row]] = is_proven or (is_likely and self._is_named(int(places[row])))
        return found

    def closing_rows(self, among: np.ndarray) -> np.ndarray:
        """Last rows that are named as summaries, and do hold the others' sums or means."""
        found, places = np.zeros(self.count, dtype=bool), np.flatnonzero(among)
        for length in (3, 2, 1):
            closing, others = places[-length:], places[:-length]
            if len(others) < 2 or not all(map(self._is_named, closing)):
                continue
            data, rows = pd.DataFrame(self.values[others]), self.values[closing]
            is_sum = self._adds_up(rows, data.sum().to_numpy(), len(others)) & (rows != 0)
            is_mean = np.abs(rows - data.mean().to_numpy()) <= np.minimum(self.unit / 2, 0.05)
            if (2 * (is_sum | is_mean).sum(axis=1) >= np.isfinite(rows).sum(axis=1).clip(1)).all():
                found[closing] = True
                break
        return found

    def subtotals(self) -> np.ndarray:
        """Below their groups or above them, perhaps with a grand total at the other end."""
        rows, found = np.arange(self.count), np.zeros(self.count, dtype=bool)
        for order in (rows, rows[1:], rows[::-1], rows[-2::-1]):
            if chain := self._chain(order):
                found[chain] = True
                break
        return found

    def _chain(self, order: np.ndarray) -> list[int]:
        """Groups that each end in their sum, one straight after another."""
        chain: list[int] = []
        levels: list[np.ndarray] = []  # the running sum of the groups, at each earlier subtotal
        start, proofs, total = 0, [], np.zeros(len(self.unit))
        while start < len(order):
            levels.append(total)
            row = self.values[order[start]]
            earlier = np.reshape(levels[:-2][-200:], (-1, len(total)))
            if (self._share(row, total - earlier, start) > 0.5).any():
                length = 0  # a total of several groups
            elif end := self._group_end(order[start : start + _LONGEST_GROUP]):
                length, proof = end
                proofs.append(proof)
                total = total + np.nan_to_num(self.values[order[start + length]])
            else:
                break
            chain.append(int(order[start + length]))
            start += length + 1
        covers_all = start >= len(order) - 1 and sum(proof > 0 for proof in proofs) >= 2
        return chain if covers_all or sum(proof > 1 for proof in proofs) >= 3 else []

    def _share(self, rows: np.ndarray, sums: np.ndarray, terms: np.ndarray | int) -> np.ndarray:
        """Of each row's numbers, the share that equal those sums."""
        matches = self._adds_up(rows, sums, terms) & (rows != 0)
        return matches.sum(axis=-1) / np.count_nonzero(np.nan_to_num(rows), axis=-1).clip(1)

    def _group_end(self, places: np.ndarray) -> tuple[int, int] | None:
        """The first row that sums those before it, and in how many columns it is the largest."""
        for size in (32, 512, _LONGEST_GROUP):
            rows = self.values[places[:size]]
            filled, terms = np.nan_to_num(rows[:-1], posinf=0, neginf=0), np.arange(1, len(rows))
            sums = filled.cumsum(axis=0)
            shares = self._share(rows[1:], sums, terms[:, None])
            proofs = self._adds_up(rows[1:], sums, terms[:, None])
            proofs &= np.abs(rows[1:]) > np.maximum.accumulate(np.abs(filled)) + self.unit
            enough = 1 if size == 32 else 0.5  # one column can match by chance, so look further
            best_first = np.argsort(-shares, kind="stable")[:5]
            for end in best_first[shares[best_first] >= enough].tolist():
                if proofs[end].any() or self._is_named(places[end + 1]):
                    return end + 1, int(proofs[end].sum())
        return None
