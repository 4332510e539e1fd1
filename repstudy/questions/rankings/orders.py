"""How well an order of users finds the most reputable, over resamples of the users.

Users come sorted by name, which breaks ties wherever a list is cut. `counts` say how many times each user
is present, in one row for each resample.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Users = NDArray[np.intp]
CountsOf = Callable[[Users], Floats]
# Of a tie that reaches further than this, the rest count once in every resample. Their mean hardly varies.
RESAMPLED_TIES = 500


def resampled_depth(top: int) -> int:
    """Fewer than `top` of this many users are drawn less than once in a billion resamples."""
    return 2 * top + 40


def summed_discounts(ends: NDArray[Any], top: int) -> Floats:
    """Of the places up to each end."""
    places = np.arange(top + 1)
    return np.interp(ends, places, np.cumsum((places > 0) / np.log2(np.maximum(places, 1) + 1)))


class Order:
    """Users by falling value. A user without one, who is not in the graph, has 0 and stands in no top list."""

    def __init__(self, values: Floats, weights: Floats, top: int) -> None:
        missing = np.isnan(values)
        filled = np.where(missing, 0, values)
        self.top, self._weights, self._users = top, weights, np.argsort(-filled, kind="stable")
        ordered = filled[self._users]
        self._bounds = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1], [True]]))
        depth = min(resampled_depth(top), len(values))
        self.listed = self._users[~missing[self._users]][:depth]
        ties = int(np.searchsorted(self._bounds, depth))
        self._starts, end = self._bounds[:ties], self._bounds[ties]
        self._head, self._rest = self._users[:end][: depth + RESAMPLED_TIES], self._users[depth + RESAMPLED_TIES : end]

    @property
    def resampled(self) -> Users:
        """All the users whose counts are asked for."""
        return np.concatenate([self._head, self.listed])

    def dcg(self, gains: Floats, counts_of: CountsOf) -> Floats:
        """Tied users share their gain, as in scikit-learn."""
        counts, rest = counts_of(self._head), self._weights[self._rest]
        sizes = np.add.reduceat(counts, self._starts, axis=1)
        totals = np.add.reduceat(counts * gains[self._head], self._starts, axis=1)
        sizes[:, -1] += rest.sum()
        totals[:, -1] += (rest * gains[self._rest]).sum()
        ends = sizes.cumsum(axis=1)
        discounts = summed_discounts(ends, self.top) - summed_discounts(ends - sizes, self.top)
        return (totals / np.maximum(sizes, 1) * discounts).sum(axis=1)

    def discounts(self) -> Floats:
        """For each user, the weight of their gain in the DCG when all count once."""
        bounds = self._bounds[: np.searchsorted(self._bounds, self.top) + 1]
        sizes, discounts = np.diff(bounds), np.zeros(len(self._users))
        discounts[self._users[: bounds[-1]]] = np.repeat(np.diff(summed_discounts(bounds, self.top)) / sizes, sizes)
        return discounts

    def copies_in_top(self, counts_of: CountsOf) -> Floats:
        """For each user of `listed`."""
        counts = counts_of(self.listed)
        return np.minimum(np.maximum(self.top - counts.cumsum(axis=1) + counts, 0), counts)

    def centred_ranks(self) -> Floats:
        """Ties share their mean rank. Scaled to run from -1/2 to 1/2."""
        sizes = np.add.reduceat(self._weights[self._users], self._bounds[:-1])
        ranks = np.empty(len(self._users))
        ranks[self._users] = np.repeat(0.5 - (sizes.cumsum() - sizes / 2) / sizes.sum(), np.diff(self._bounds))
        return ranks


def ratio(above: Any, below: Any) -> Floats:
    """NaN where `below` is not positive."""
    return np.asarray(above / np.where(below > 0, below, np.nan))


@dataclass
class Judge:
    """Scores orders against reputation, for one way of counting the users."""

    reputation: Floats
    ideal: Order
    counts_of: CountsOf

    def __post_init__(self) -> None:
        self._gains = np.maximum(self.reputation, 0)
        self._best = self.ideal.dcg(self._gains, self.counts_of)
        self._reputable = self.ideal.copies_in_top(self.counts_of)

    def ndcg(self, order: Order) -> Floats:
        return ratio(order.dcg(self._gains, self.counts_of), self._best)

    def captured(self, order: Order) -> Floats:
        ours, theirs = np.nonzero(order.listed[:, None] == self.ideal.listed)
        return np.minimum(order.copies_in_top(self.counts_of)[:, ours], self._reputable[:, theirs]).sum(axis=1)
