"""What the rankings say about one community: how well they find its reputable users, and what they add."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from repstudy.config import Settings
from repstudy.config.reputations import REPUTATIONS
from repstudy.corpus.sample import Sample
from repstudy.graphs.measures import BUILT_IN, CUSTOM, GRAPH_NAMES, NO_GRAPH
from repstudy.questions.rankings import SMALLEST_ADDED, VERDICTS
from repstudy.questions.rankings.nulls import Leads, added
from repstudy.questions.rankings.quality import BASELINE, COMMENTS, RANDOM, REPLIES, USERS_PER_TOP, Ranking, Rankings
from repstudy.questions.rankings.reputation import REPUTATION, shuffled_reputation
from repstudy.stats.verdicts import Effect
from repstudy.steps.results import Results
from repstudy.wording import count, p_text, percent

Values = Mapping[Ranking, pd.Series]
"""For each measure, and for the replies received, its values by `user_id`."""
Scores = Mapping[Ranking, Mapping[str, Any]]
"""For each ranking, its `ndcg` and `captured`."""
COUNTS = {"comments": "counting comments", "replies_received": "counting replies received"}


def _name(ranking: Ranking) -> str:
    graph, measure = ranking
    if graph == CUSTOM:
        return f"the custom measure {measure}"
    return f"{BUILT_IN[measure].phrase} in the {GRAPH_NAMES[graph]}"


def _how_well(scores: Scores, best: Ranking, top: int, defined_by: str) -> str:
    counts = f"counting comments scores {scores[COMMENTS]['ndcg']:.3f}"
    if REPLIES in scores:
        counts += f", counting replies received {scores[REPLIES]['ndcg']:.3f}"
    return (
        f"The best measure, {_name(best)}, finds {scores[best]['captured']:.0f} of the top {top} by {defined_by}, with "
        f"an NDCG@{top} of {scores[best]['ndcg']:.3f}; {counts} and a random order {scores[RANDOM]['ndcg']:.3f}."
    )


def _what_it_adds(tests: pd.DataFrame, effect: Effect, best: Ranking, sample: Sample, alpha: float) -> str:
    """Of the measure that adds most surely, or else of the `best` at finding the reputable."""
    rows = tests.set_index(["graph", "measure"])
    shown = rows.added_low.idxmax() if effect.low or best not in rows.index else best
    row, name = rows.loc[shown], "that measure" if shown == best else _name(shown)
    return (
        f"{'In the sample, the' if sample.share < 1 else 'The'} lead of {name} over {COUNTS[row['count']]} is "
        f"{row.lead:+z.3f}, against {row.shuffled_lead:+z.3f} when {REPUTATIONS[sample.reputation].shuffled} are "
        "shuffled within context. Beyond activity and exposure, "
        f"the most that any of {count(len(tests), 'measure')} adds is {effect.value:.3f} "
        f"({percent(1 - alpha)} interval {effect.low:.3f} to {effect.high:.3f}, {p_text(tests.null_p_value.min())}, "
        "allowing for their number)."
    )


def _obstacle(reputation: pd.Series, has_measures: bool, top: int, defined_by: str) -> str | None:
    if not has_measures:
        return NO_GRAPH
    if not reputation.max() > max(reputation.min(), 0):
        return f"{defined_by} sets none apart, since scores are missing, unsettled, all equal or never positive"
    if len(reputation) < USERS_PER_TOP * top:
        return f"judging a top {top} needs at least {USERS_PER_TOP * top}"
    return None


def judge_centrality(sample: Sample, values: Values, settings: Settings, overall: Scores | None = None) -> Results:
    """The finding, and the rows of `ranking_tests`.

    How well the measures find reputable users is said of the sample, unless the whole community's scores are given.
    """
    top, questions, users = settings.reputable.ranking, settings.questions, sample.users.sort_values("user")
    columns = {key: values[key].reindex(users.user_id).to_numpy(float) for key in sorted(values)}
    columns = {key: column for key, column in columns.items() if not np.isnan(column).all()}
    gains, defined_by = users[REPUTATION].fillna(0), REPUTATIONS[sample.reputation].phrase
    if cause := _obstacle(gains, any(graph != BASELINE for graph, _ in columns), top, defined_by):
        return Results(findings=[sample.too_little("centrality", f"{count(len(users), 'user')}, and {cause}")])

    reputation = gains.to_numpy(float)
    comments = users.comments.to_numpy(float)
    reply_rates = (np.nan_to_num(columns.get(REPLIES, comments)) + 1) / (comments + 1)
    rankings = Rankings(reputation, columns | {COMMENTS: comments}, np.ones(len(users)), top)
    leads = Leads(rankings.orders, top)
    random = sample.random(settings.seed, "centrality")
    tests = added(
        leads, reputation, reply_rates, shuffled_reputation(sample), questions.permutations, questions.alpha, random
    )
    effect = Effect(*tests[["added", "added_low", "added_high"]].max())

    scores = overall or rankings.scores()
    best = max((key for key in sorted(scores) if key[0] != BASELINE), key=lambda key: round(scores[key]["ndcg"], 10))
    how_well = _how_well(scores, best, top, defined_by)
    sentence = f"{how_well} {_what_it_adds(tests, effect, best, sample, questions.alpha)}"
    return Results(
        {"ranking_tests": tests}, [sample.inferred("centrality", effect, SMALLEST_ADDED, VERDICTS, sentence)]
    )
