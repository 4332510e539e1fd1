"""How well each order of users finds the most reputable, in many communities at once.

Most of a corpus's communities have a handful of users, and one by one their time would go to setting up arrays.
"""

import numpy as np

from repstudy.questions.rankings.orders import Floats, Users, ratio, summed_discounts


class Communities:
    """Users by community and then by name, which breaks ties wherever a list is cut. `sizes` counts each one's rows.

    A user's weight is the number of users that they stand for: 1, unless the community was sampled.
    """

    def __init__(self, sizes: Users, reputation: Floats, weights: Floats, top: int) -> None:
        self.starts, self._community = sizes.cumsum() - sizes, np.repeat(np.arange(len(sizes)), sizes)
        self._weights, self._top = weights, top
        self.users = self._totals(weights)
        discounts, self._reputable, self._ranks = self._standing(reputation)
        self._gains = weights * np.maximum(reputation, 0)
        self._best, self._spread = self._totals(self._gains * discounts), self._totals(weights * self._ranks**2)
        self._has_top = (self._spread > 0) | (self._best > 0)

    def _totals(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts)

    def _so_far(self, counts: Floats) -> Floats:
        """Running totals within each community. They are whole numbers, so the others' leave no trace."""
        totals = self._totals(counts)
        return counts.cumsum() - (totals.cumsum() - totals)[self._community]

    def _standing(self, values: Floats) -> Floats:
        """Three rows: each user's discount in the DCG, their copies in the top list, and their centred rank.

        Tied users share their discounts and ranks. One without a value has 0, and stands in no top list.
        """
        filled = np.where(np.isnan(values), 0, values)
        order = np.lexsort((-filled, self._community))
        ordered, weights = filled[order], self._weights[order]
        opens_tie = np.append(True, ordered[1:] != ordered[:-1])
        opens_tie[self.starts] = True
        firsts, tie = np.flatnonzero(opens_tie), opens_tie.cumsum() - 1
        sizes, ahead = np.add.reduceat(weights, firsts), (self._so_far(weights) - weights)[firsts]
        discounts = (summed_discounts(ahead + sizes, self._top) - summed_discounts(ahead, self._top)) / sizes
        ranks = 0.5 - (ahead + sizes / 2) / self.users[self._community[firsts]]
        listed = np.where(np.isnan(values[order]), 0, weights)
        found = np.empty((3, len(values)))
        found[:, order] = discounts[tie], np.clip(self._top - self._so_far(listed) + listed, 0, listed), ranks[tie]
        return found

    def scores(self, values: Floats) -> dict[str, Floats]:
        """`ndcg`, `captured` and `spearman` in each community, NaN where undefined."""
        discounts, listed, ranks = self._standing(values)
        scale = np.sqrt(self._spread * self._totals(self._weights * ranks**2))
        return {
            "ndcg": ratio(self._totals(self._gains * discounts), self._best),
            "captured": np.where(self._has_top, self._totals(np.minimum(listed, self._reputable)), np.nan),
            "spearman": ratio(self._totals(self._weights * ranks * self._ranks), scale),
        }

    def chance_scores(self) -> dict[str, Floats]:
        """Their means over all random orders. For NDCG, that is what users who are all tied get."""
        return self.scores(np.zeros(len(self._weights))) | {
            "captured": np.where(self._has_top, np.minimum(self._top, self.users) ** 2 / self.users, np.nan),
            "spearman": np.where(self._spread > 0, 0.0, np.nan),
        }
