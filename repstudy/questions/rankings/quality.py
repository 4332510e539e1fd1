"""Every measure of one community against reputation: the paper's Tables 2 and 3, with baselines and intervals."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from repstudy.questions.rankings.orders import Floats, Judge, Order, ratio
from repstudy.questions.rankings.scores import Communities

Ranking = tuple[str, str]
BASELINE = "baseline"
COMMENTS, REPLIES, RANDOM = (BASELINE, "comments"), (BASELINE, "replies_received"), (BASELINE, "random")
ANSWERS = (BASELINE, "answers")
# With fewer users than this many times the top, most of them are in it, and no order can be told from another.
USERS_PER_TOP = 2
# For the rank correlation, which depends on every user, they are resampled in this many random groups.
GROUPS = 400


class Rankings:
    """One community's users, sorted by name. `values` has each measure, with NaN for users outside its graph.

    A user's weight is the number of users that they stand for: 1, unless the community was sampled.
    """

    def __init__(self, reputation: Floats, values: Mapping[Ranking, Floats], weights: Floats, top: int) -> None:
        self.reputation, self.weights, self.top = reputation, weights, top
        self.ideal = Order(reputation, weights, top)
        self._values, self.orders = values, {key: Order(row, weights, top) for key, row in values.items()}

    @property
    def has_reputable(self) -> bool:
        return bool(self.reputation.max() > self.reputation.min())

    def scores(self) -> dict[Ranking, dict[str, float]]:
        """`ndcg`, `captured` and `spearman`, each NaN where it is undefined."""
        alone = Communities(np.array([len(self.weights)]), self.reputation, self.weights, self.top)
        found = {key: alone.scores(row) for key, row in self._values.items()} | {RANDOM: alone.chance_scores()}
        return {key: {name: float(score[0]) for name, score in scores.items()} for key, scores in found.items()}

    def _resampled_judge(self, resamples: int, random: np.random.Generator) -> Judge:
        """Only the counts of users near some top matter, so the others are drawn as one."""
        near = np.unique(np.concatenate([order.resampled for order in (self.ideal, *self.orders.values())]))
        users = round(self.weights.sum())
        drawn = random.multinomial(users, [1 / users] * len(near) + [1 - len(near) / users], resamples)
        counts = drawn[:, :-1] * self.weights[near]
        return Judge(self.reputation, self.ideal, lambda chosen: counts[:, np.searchsorted(near, chosen)])

    def _resampled_spearman(self, resamples: int, random: np.random.Generator) -> dict[Ranking, Floats]:
        groups = min(GROUPS, len(self.reputation))
        group_of = random.permutation(len(self.reputation)) % groups
        counts = random.multinomial(groups, [1 / groups] * groups, resamples).astype(np.float64)
        total = counts @ np.bincount(group_of, self.weights)

        def mean(values: Floats) -> Floats:
            return counts @ np.bincount(group_of, self.weights * values) / total

        theirs, found = self.ideal.centred_ranks(), {}
        their_mean = mean(theirs)
        their_variance = mean(theirs * theirs) - their_mean**2
        for key, order in self.orders.items():
            ours = order.centred_ranks()
            our_mean = mean(ours)
            scale = np.sqrt(np.maximum((mean(ours * ours) - our_mean**2) * their_variance - 1e-15, 0))
            found[key] = ratio(mean(ours * theirs) - our_mean * their_mean, scale).clip(-1, 1)
        return found

    def intervals(self, resamples: int, alpha: float, random: np.random.Generator) -> dict[Ranking, dict[str, Any]]:
        """Intervals, and the one-sided p-value for an NDCG above the comment count's, from a paired bootstrap."""
        judge, spearman = self._resampled_judge(resamples, random), self._resampled_spearman(resamples, random)
        baseline, rows = judge.ndcg(self.orders[COMMENTS]), {}
        for key, order in self.orders.items():
            draws = {"ndcg": judge.ndcg(order), "captured": judge.captured(order), "spearman": spearman[key]}
            row: dict[str, Any] = {}
            if key != COMMENTS:
                draws["gain"] = draws["ndcg"] - baseline
                row["p_value"] = (1 + np.count_nonzero(~(draws["gain"] > 1e-12))) / (resamples + 1)
            for name, values in draws.items():
                if len(defined := values[~np.isnan(values)]):
                    ends = np.quantile(defined, [alpha / 2, 1 - alpha / 2])
                    row[f"{name}_low"], row[f"{name}_high"] = ends.round(10).tolist()
            rows[key] = row
        return rows


def holm(p_values: Floats) -> Floats:
    """Adjusted so that the chance of any false finding among them is at most the level."""
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted
