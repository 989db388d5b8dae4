"""The ways to hold rows out of a table. Each answers its own question."""

import re
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold, TimeSeriesSplit

from helpers.fitting.folds import Split, of_whole_groups
from helpers.fitting.terms import is_factor

from .screening import SUBJECTS, could_be_years, is_whole, share_repeated

FEWEST_SUBJECTS = 10
_NAMED_AS_TIME = re.compile(r"(?i)year|yr|date|time|season|period|visit|wave|jahr|ann[eé]e|año")
_NAMED_AS_AGE = re.compile(r"(?i)birth|born|dob|bui?lt|mfg|manufact|model|remod|found|construct")
_NAMED_AS_SUBJECT = re.compile(rf"(?i:(^|[_ .-])id$|^({SUBJECTS})([_ .-]?n\w*)?$)|[a-z](Id|ID)$")


class Question(Enum):
    NEW_SUBJECT = auto()
    LATER_TIME = auto()
    SAME_KIND = auto()


@dataclass(frozen=True)
class Scheme:
    """Rows with the same one of `units` are not independent evidence."""

    question: Question
    column: str | None
    splits: list[Split]
    units: np.ndarray


def time_column(X: pd.DataFrame) -> str | None:
    """The dates or years at which the rows were recorded. When a thing was made is only its age."""
    found = [
        name
        for name, column in X.items()
        if (column.dtype.kind == "M" or _holds_years(column))
        and not _NAMED_AS_AGE.search(name)
        and column.nunique() > 2
    ]
    return max(found, key=lambda name: (X[name].count(), X[name].nunique()), default=None)


def _holds_years(column: pd.Series) -> bool:
    name = str(column.name)
    if name.casefold() == "year" and is_whole(column) and column.dropna().between(50, 99).all():
        return True
    return bool(_NAMED_AS_TIME.search(name)) and could_be_years(column)


def subject_column(X: pd.DataFrame, time: str | None) -> str | None:
    """The column that says whose row it is, if rows repeat by patient, firm or the like."""
    found = {}
    clocks = {name: X[name].nunique() for name in X if name == time or _NAMED_AS_TIME.search(name)}
    for name, column in X.items():
        if name in clocks or not (is_factor(column) or _comes_in_blocks(column)):
            continue
        count = column.nunique()
        if count < FEWEST_SUBJECTS or share_repeated(column) < 0.5:
            continue
        is_panel = any(
            len(X) > count * times / 4 and X.duplicated([name, clock]).mean() < 0.01
            for clock, times in clocks.items()
        )
        if is_panel or _NAMED_AS_SUBJECT.search(name):
            found[name] = True, is_factor(column), count
        elif is_factor(column):
            traits = fixed_by(column, X.select_dtypes("number"))
            if (X[traits].nunique() > count / 2).sum() > 1:  # enough to know each one by
                found[name] = False, True, count
    return max(found, key=found.__getitem__, default=None)


def _comes_in_blocks(column: pd.Series) -> bool:
    """Whole numbers, with all the rows of each together."""
    head = column.head(5_000)
    return is_whole(head) and (head != head.shift()).sum() == head.nunique()


def fixed_by(subjects: pd.Series, X: pd.DataFrame) -> list[str]:
    """The columns that never change within a subject."""
    rows = subjects.isin(subjects[subjects.duplicated()].dropna().unique()[:500])
    rows &= subjects[rows].groupby(subjects).cumcount().reindex(rows.index) < 40
    most = X[rows].groupby(subjects[rows].to_numpy()).nunique().max()
    return [name for name in most.index[most == 1] if name != subjects.name]


def schemes(
    X: pd.DataFrame, copies: np.ndarray, subjects: pd.Series | None, time: str | None, lead: bool
) -> list[Scheme]:
    """Each way that applies. Subjects come first if they `lead`, or outnumber the rows of each."""
    found = []
    if time is not None:
        order = X[time].rank(method="dense").fillna(1).to_numpy()  # undated rows only ever train
        found.append(Scheme(Question.LATER_TIME, time, _folds(order, in_time=True), copies))
    if subjects is not None:
        codes = pd.factorize(subjects, use_na_sentinel=False)[0][copies]
        scheme = Scheme(Question.NEW_SUBJECT, str(subjects.name), _folds(codes), codes)
        found.insert(0 if lead or subjects.nunique() ** 2 > len(X) else 1, scheme)
    found.append(Scheme(Question.SAME_KIND, None, _folds(copies), copies))
    return [scheme for scheme in found if scheme.splits]


def _folds(units: np.ndarray, *, in_time: bool = False) -> list[Split]:
    """Five folds of whole units, shuffled or else forwards in time (the latest first)."""
    distinct, codes = np.unique(units, return_inverse=True)
    if in_time:
        splits = [*of_whole_groups(TimeSeriesSplit(min(5, len(distinct) - 1)), codes)][::-1]
    else:
        splitter = KFold(min(5, len(distinct)), shuffle=True, random_state=0)
        splits = [*of_whole_groups(splitter, codes)]
    return [(train, test) for train, test in splits if len(train) > 1]


def first_copies(frame: pd.DataFrame, target: np.ndarray) -> np.ndarray:
    """For each row, the place of its first copy. Rows that agree only by chance are not copies."""
    places, target_hash = np.arange(len(target)), pd.util.hash_array(target)
    if len(pd.unique(target_hash)) == len(target) or not frame.shape[1]:
        return places
    rows = pd.util.hash_pandas_object(frame, index=False).to_numpy()
    codes, distinct = pd.factorize(rows ^ target_hash)
    by_chance = len(target) - len(
        pd.unique(rows ^ np.random.default_rng(0).permutation(target_hash))
    )
    if len(distinct) < 15 or len(target) - len(distinct) <= 2 * by_chance:
        return places
    return np.unique(codes, return_index=True)[1][codes]
