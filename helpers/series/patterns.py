"""What a series owes to its seasons and drivers, by one robust, penalised regression."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import median_filter

from ..fitting.penalised import FREE, Sums, tuned
from ..fitting.robust import capped, few_of, trust_within
from .smoothing import level_of, smoothed

FEWEST_TO_FIT, FEWEST_TO_DOUBT = 6, 12  # values
SHORT = 200  # values. With fewer and no spike, a second fit would change little
MOST_FITS, SETTLED = 6, 0.9  # stop once a fit leaves this share of the roughness
FIRST_SPEED = 0.2  # of the level, until the first fit has shown how fast it moves
NEIGHBOURS = 5  # whose median is not moved by a spike of one or two steps
FAR = 3  # typical changes from its neighbours' median, beyond which a value weighs less
MOST_FAR = 0.1  # of the steps that differ from the usual one: frequent peaks are the series itself


@dataclass(frozen=True)
class Block:
    """Features that share a penalty: a row for each, and a column for each step."""

    name: Hashable
    features: np.ndarray
    is_scaled: bool = False  # by the season


@dataclass(frozen=True)
class Patterns:
    """Each block's effect at every step, the future included; and at each known step, the rest.

    `trust` is under 1 where a value is far from its neighbours and no block explains it. There
    `rest` is drawn towards them by as much.
    """

    blocks: list[Block]
    effects: list[np.ndarray]
    rest: np.ndarray
    trust: np.ndarray
    fitted: float  # degrees of freedom


def patterns_in(
    values: np.ndarray, seasons: list[Block], events: list[Block], period: int, half_life: float
) -> Patterns:
    """Fit, and fit again with less weight on what the last fit could not explain."""
    known = np.flatnonzero(~np.isnan(values))
    y, trust, blocks = values[known], np.ones(len(known)), seasons + events
    recency = 0.5 ** ((known[-1] - known) / half_life)
    # A huge spike bends the first fit, which makes the rest rough. Each fit mends some of that.
    speed, roughness = FIRST_SPEED, np.inf
    for fit in range(MOST_FITS):
        effects, fitted = _effects(y, blocks, known, recency, trust, speed)
        rest, trust = _calmed(y - sum(effect[known] for effect in effects), y, known, period)
        before, roughness = roughness, np.abs(np.diff(rest)).sum()
        is_plain = len(known) < SHORT and not events and trust.min() == 1
        if roughness >= SETTLED * before or (is_plain and not fit):
            break
        speed = level_of(rest)[1] / 2  # at the level's own speed, it would chase the season
        if not fit:
            blocks = blocks + _scaled(blocks, effects, len(seasons), known)
    return Patterns(blocks, effects, rest, trust, fitted)


def _scaled(
    blocks: list[Block], effects: list[np.ndarray], seasons: int, known: np.ndarray
) -> list[Block]:
    """An event may scale the season too: a holiday takes more from a busy hour than a quiet one."""
    return [
        Block(block.name, (effect * sum(effects[:seasons]))[None], is_scaled=True)
        for block, effect in zip(blocks[seasons:], effects[seasons:], strict=True)
        if _rows_behind(effect[known]) >= FEWEST_TO_DOUBT
    ]


def _rows_behind(effect: np.ndarray) -> float:
    """About how many steps an effect rests on."""
    return np.sum(effect**2) ** 2 / (np.sum(effect**4) + 1e-300)


def _effects(
    y: np.ndarray,
    blocks: list[Block],
    known: np.ndarray,
    recency: np.ndarray,
    trust: np.ndarray,
    speed: float,
) -> tuple[list[np.ndarray], float]:
    """Series and features are both taken as departures from their own recent mean, so that a
    wandering level is not mistaken for a season."""
    if not blocks or len(known) < FEWEST_TO_FIT:
        return [np.zeros(block.features.shape[1]) for block in blocks], 0
    rows = np.concatenate([y[None], *(block.features[:, known] for block in blocks)])
    behind = smoothed(trust, speed)[:-1]  # the trust in that mean
    rows = rows[:, 1:] - smoothed(rows * trust, speed)[:, :-1] / behind
    weights = (recency * trust)[1:] * behind
    rows = np.concatenate([rows[:1], np.ones((1, len(weights))), rows[1:]]) * np.sqrt(weights)
    gram = rows @ rows.T
    sums = Sums(gram[1:, 1:], gram[0, 1:], gram[0, 0], weights.sum() ** 2 / (weights @ weights))
    owners = np.repeat(np.arange(len(blocks) + 1), [1, *(len(block.features) for block in blocks)])
    ridge = tuned(sums, np.where(owners == 0, FREE, 1.0), owners, owners)
    effects = [
        ridge.coefficients[owners == at] @ block.features for at, block in enumerate(blocks, 1)
    ]
    return effects, ridge.degrees.sum()


def _calmed(
    rest: np.ndarray, y: np.ndarray, known: np.ndarray, period: int
) -> tuple[np.ndarray, np.ndarray]:
    """The rest with its spikes drawn in, and the trust in each value."""
    if len(rest) < FEWEST_TO_DOUBT:
        return rest, np.ones(len(rest))
    jumps = rest - median_filter(rest, NEIGHBOURS, mode="mirror")
    limit = FAR * np.sqrt(np.mean(capped(np.diff(rest), 2 * few_of(rest)) ** 2))  # a spike is two
    if np.abs(jumps).max() <= limit or not np.ptp(y):
        return rest, np.ones(len(rest))
    limit = max(limit, np.quantile(np.abs(jumps[y != np.median(y)]), 1 - MOST_FAR, method="lower"))
    trust = trust_within(jumps, limit)
    if period > 1:  # what comes back in each cycle is a new season, and not a spike
        by_cycle = np.zeros((known[-1] // period + 1, period))
        by_cycle.flat[known] = jumps
        again = median_filter(by_cycle, (NEIGHBOURS, 1), mode="mirror").flat[known]
        trust = (
            np.maximum(trust, trust_within(jumps - again, limit))
            if len(by_cycle) > NEIGHBOURS
            else trust
        )
    return rest - (1 - trust) * jumps, trust
