"""Find the pairs of columns that act together, and keep those that left-out rows bear out."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata

from .bases import look_up, shares
from .effects import Effect, Fit, spans_of
from .shapes import Kind

LEADERS = 14  # pairs are sought among this many of the strongest columns, to bound the time
AT_ONCE = 12  # pairs tried in one round
SHAPES = 24  # of one column in a pair: enough for the hours of a day
PROMISING = 2  # standard deviations by which a pair must follow the errors, to be tried
CAP = 4  # standard deviations, on each side of a pair, so that two extremes don't multiply
WELL_KNOWN = 20  # rows. A rarer level's effect holds its own rows' noise, which a pair would reuse
FALSE_ALARM = 0.01  # the chance that luck gets one of all the possible pairs in


Pair = tuple[int, ...]  # the places of two columns, in order


class _Form(NamedTuple):
    """The shapes of column `of`, times one `side` of column `by`."""

    surprise: float
    gain: float
    of: int
    by: int
    side: np.ndarray


def pairs_in(fit: Fit) -> list[Pair]:
    return sorted({effect.columns for effect in fit.layout.effects if effect.by is not None})


def _tamed(shapes: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Capped, and averaging zero over the rows, so that a pair holds no column's own effect."""
    shapes = shapes.clip(-CAP, CAP)
    return shapes - (shapes @ rows)[..., None]


def _sides(fit: Fit) -> dict[int, list[np.ndarray]]:
    """What each column may multiply another by: its curve and its line. The strongest first."""
    sizes, sides = {}, {}
    for effect, span in spans_of(fit.layout.effects):
        if effect.by is not None:
            continue
        rows = shares(fit.layout.places[effect.of], effect.shapes.shape[1])
        weights, first = fit.ridge.coefficients[span], effect.shapes[0]
        sizes[effect.of] = rows @ (weights @ effect.shapes) ** 2
        if effect.kinds[0] == Kind.LEVEL:
            weights = weights * (rows[:-1] * len(fit.target) >= WELL_KNOWN)
        own = [weights @ effect.shapes] if weights[1:].any() and np.sum(rows > 0) > 2 else []
        own += [first] if effect.kinds[0] == Kind.LINE or not own else []
        sides[effect.of] = [_tamed(side / (np.sqrt(rows @ side**2) or 1), rows) for side in own]
    return {at: sides[at] for at in sorted(sizes, key=sizes.__getitem__, reverse=True)}


def promising(fit: Fit, among: Collection[Pair] | None = None) -> list[Effect]:
    """Pairs in which one column's curve, times another's shapes, follows the errors.

    With `among`, the best form of each of those pairs, however little it promises.
    """
    layout, sides = fit.layout, _sides(fit)
    leaders = list(sides)[:LEADERS] if among is None else sorted(set().union(*among))
    factors = [(at, side) for at in leaders for side in sides[at]]
    if len(leaders) < 2:
        return []
    values = np.array([look_up(side, layout.places[at]) for at, side in factors])
    errors = fit.errors * layout.weights
    with_errors, chance = (values * errors).T, (values**2 * _variances(errors)).T
    mains, forms = list(spans_of(layout.effects)), dict[Pair, list[_Form]]()
    for of in leaders:
        own = [at == of for at, _ in factors]
        shapes = np.concatenate([values[own][:1], layout.design[mains[of][1][:SHAPES]]])
        z_squared = (shapes @ with_errors) ** 2 / (shapes**2 @ chance + 1e-300)
        gains = np.cumsum(z_squared[1:] - 2, axis=0).max(axis=0)  # as AIC counts them
        for surprise, gain, (by, side) in zip(_surprise(z_squared), gains, factors, strict=True):
            if by != of:
                form = _Form(surprise, gain, of, by, side)
                forms.setdefault((min(of, by), max(of, by)), []).append(form)
    if among is None:
        surprises = {pair: max(form.surprise for form in forms[pair]) for pair in forms}
        new = (pair for pair in forms.keys() - pairs_in(fit) if surprises[pair] > PROMISING)
        among = sorted(new, key=surprises.__getitem__, reverse=True)[:AT_ONCE]
    effects = []
    for pair in sorted(among):
        _, _, of, by, best_side = max(forms[pair], key=lambda form: form.gain)
        products = np.array([Kind.PRODUCT, Kind.SECOND_PRODUCT][: len(sides[of])])
        effects += [Effect(of, np.array(sides[of]), products, by, side) for side in sides[by]]
        if len(shapes := mains[of][0].shapes[:SHAPES]) > 2:
            shapes = _tamed(shapes, shares(layout.places[of], shapes.shape[1]))
            effects.append(Effect(of, shapes, np.full(len(shapes), Kind.PAIR), by, best_side))
    return effects


def _variances(errors: np.ndarray) -> np.ndarray:
    """Each row's noise: its own error, since rows differ, but no less than the usual."""
    return np.maximum(errors**2, np.mean(errors**2))


def _surprise(z_squared: np.ndarray) -> np.ndarray:
    """How far beyond chance the first few shapes are, for the best number of them."""
    count = np.arange(1, len(z_squared) + 1)[:, None]
    # Wilson and Hilferty's cube root makes chi-squares of different sizes comparable.
    means = np.cumsum(z_squared, axis=0) / count
    return ((np.cbrt(means) - 1 + 2 / 9 / count) * np.sqrt(4.5 * count)).max(axis=0)


class _Takeaway:
    """What taking a pair out would do to the left-out errors, worked out with no new fit."""

    def __init__(self, fit: Fit) -> None:
        ridge, self.weights = fit.ridge, fit.layout.weights
        spans = spans_of(fit.layout.effects)
        owners = [e.columns for e, span in spans for at in span if ridge.freedom[at]]
        inside = 1 + np.flatnonzero([len(columns) == 2 for columns in owners])
        self.owners, root = [owners[at - 1] for at in inside], ridge.root[:, inside]
        self.covariance, self.coefficients = root.T @ root, ridge.coefficients[ridge.used[inside]]
        self.pull = (root.T @ ridge.root) @ fit.layout.design[ridge.used]
        self.misses, self.leverage = fit.errors * (1 - fit.leverage), fit.leverage

    def _without(self, pair: Pair) -> tuple[np.ndarray, ...]:
        own = np.array([owner == pair for owner in self.owners], bool)
        inverse, pull = np.linalg.inv(self.covariance[np.ix_(own, own)]), self.pull[own]
        moves = inverse @ pull
        leverage = self.leverage - self.weights * np.einsum("ij,ij->j", moves, pull)
        return self.misses + self.coefficients[own] @ moves, leverage.clip(0), own, inverse

    def worth(self, pair: Pair) -> float:
        """By how many standard errors its left-out predictions follow what the others miss."""
        misses, leverage, *_ = self._without(pair)
        before = misses / (1 - leverage) * np.sqrt(self.weights)
        after = self.misses / (1 - self.leverage) * np.sqrt(self.weights)
        if after @ after >= before @ before:
            return 0.0
        change = before - after
        return float(change @ before / np.sqrt(change**2 @ _variances(after) + 1e-300))

    def take(self, pair: Pair) -> None:
        self.misses, self.leverage, own, inverse = self._without(pair)
        spill = self.covariance[np.ix_(~own, own)] @ inverse
        self.coefficients = self.coefficients[~own] - spill @ self.coefficients[own]
        self.pull = self.pull[~own] - spill @ self.pull[own]
        self.covariance = (self.covariance[~own] - spill @ self.covariance[own])[:, ~own]
        self.owners = [owner for owner in self.owners if owner != pair]


def unearned(fit: Fit, most: int) -> set[Pair]:
    """From the weakest up, take out each pair that doesn't clearly help, given those still in."""
    pairs, takeaway = pairs_in(fit), _Takeaway(fit)
    columns = min(sum(effect.by is None for effect in fit.layout.effects), LEADERS)
    hurdle = -ndtri(FALSE_ALARM / 2 / (columns * (columns - 1)))
    earned = {}
    for pair in sorted(pairs, key=takeaway.worth):
        if (worth := takeaway.worth(pair)) > hurdle:
            earned[pair] = worth
        else:
            takeaway.take(pair)
    return set(pairs) - set(sorted(earned, key=earned.__getitem__, reverse=True)[:most])


def due_to_the_scale(fit: Fit, y: np.ndarray) -> set[Pair]:
    """Pairs that vanish once the target is ranked, and its sum is allowed one bend.

    If the target is the cube of a sum, say, every two columns seem to act together. One pair
    alone can nearly always be written as a bend, so it takes two or more to tell.
    """
    if len(pairs := pairs_in(fit)) < 2:
        return set()
    ranked, mains = ndtri(rankdata(y) / (len(y) + 1)), fit.layout.without(set(pairs))
    sums = mains.fit(ranked).fitted(ranked)
    points = np.unique(np.quantile(sums, np.linspace(0, 1, SHAPES)))
    powers = ((points - sums.mean()) / (sums.std() or 1)) ** np.array([[2], [3]])
    bend = Effect(len(mains.places), powers, np.full(2, Kind.BOWL))
    places = [*mains.places, np.interp(sums, points, np.arange(len(points)))]
    vanished = unearned(fit.layout.plus([bend], places).fit(ranked), len(pairs))
    return vanished if len(vanished) > 1 else set()
