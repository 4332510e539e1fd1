"""The task that judges the rankings of a pack of whole communities."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from repstudy.corpus.sample import top_of
from repstudy.questions.rankings.orders import Floats, Users
from repstudy.questions.rankings.quality import COMMENTS, RANDOM, USERS_PER_TOP, Ranking, Rankings
from repstudy.questions.rankings.reputation import REPUTATION
from repstudy.questions.rankings.scores import Communities
from repstudy.questions.rankings.tables import INTERVALS
from repstudy.stats.seeds import generator

LEADER = pa.struct(
    {
        "author": pa.string(),
        "value": pa.float64(),
        "karma": pa.int64(),
        "karma_rank": pa.int64(),
        "reputable": pa.bool_(),
    }
)
JUDGED = pa.schema(
    dict.fromkeys(("community", "graph", "measure"), pa.string())
    | dict.fromkeys(("ndcg", "captured", "spearman", *INTERVALS, "p_value"), pa.float64())
    | {"exact": pa.bool_(), "users": pa.int64(), "leaders": pa.list_(LEADER)}
)


def judge_pack(
    batches: Iterable[pa.RecordBatch],
    measures: Sequence[Ranking],
    top: int,
    featured: frozenset[str],
    resamples: int,
    alpha: float,
    seed: int,
) -> Iterator[pa.RecordBatch]:
    """A `JUDGED` row for each community and measure, from the rows of `extract.ranking_rows`."""
    user_parts, score_parts = [], []
    for batch in batches:
        is_user = pc.is_null(batch["measure"])
        user_parts.append(batch.drop_columns(["measure", "exact"]).filter(is_user))
        score_parts.append(batch.select(["user_id", "measure", "value", "exact"]).filter(pc.invert(is_user)))
    if not any(map(len, user_parts)):
        return
    users, scores = pa.Table.from_batches(user_parts), pa.Table.from_batches(score_parts)
    users = users.append_column("name", pc.utf8_lower(users["author"])).sort_by(
        [("community", "ascending"), ("name", "ascending")]
    )
    cells = scores["measure"].to_numpy(), pc.index_in(scores["user_id"], users["user_id"].combine_chunks()).to_numpy()
    values, estimated = np.full((len(measures), len(users)), np.nan), np.zeros((len(measures), len(users)), bool)
    values[cells], estimated[cells] = scores["value"].to_numpy(), ~scores["exact"].to_numpy()
    reputation, comments, weights = (
        users[name].to_numpy().astype(np.float64) for name in (REPUTATION, "comments", "value")
    )

    runs, gains = pc.run_end_encode(users["community"].combine_chunks()), np.nan_to_num(reputation)
    names, sizes = runs.values.to_pylist(), np.diff(runs.run_ends.to_numpy(), prepend=0)
    communities, columns = Communities(sizes, gains, weights, top), dict(zip(measures, values, strict=True))
    columns[COMMENTS], counts = comments, communities.users.astype(np.int64)

    def in_featured(place: int) -> dict[Ranking, dict[str, Any]]:
        """The leaders and the intervals, which only a featured community has."""
        own = slice(communities.starts[place], communities.starts[place] + sizes[place])
        present = {key: column[own] for key, column in columns.items() if not np.isnan(column[own]).all()}
        rankings, reputable = Rankings(gains[own], present, weights[own], top), top_of(reputation[own], top)
        found: dict[Ranking, dict[str, Any]] = {}
        for key, column in present.items():
            listed = rankings.orders[key].listed[:top]
            leaders = users.take(listed + own.start).select(["author", "karma", "karma_rank"])
            leaders = leaders.append_column("value", [column[listed]])
            found[key] = {"leaders": leaders.append_column("reputable", [reputable[listed]]).to_pylist()}
        if counts[place] >= USERS_PER_TOP * top and rankings.has_reputable and gains[own].max() > 0:
            for key, intervals in rankings.intervals(resamples, alpha, generator(seed, names[place])).items():
                found[key] |= intervals
        return found

    further = {place: in_featured(place) for place, name in enumerate(names) if name in featured}
    inexact = dict(zip(measures, np.logical_or.reduceat(estimated, communities.starts, axis=1), strict=True))

    def judged(key: Ranking, scores: Mapping[str, Floats], places: Users) -> pa.RecordBatch:
        exact = (counts == sizes) & ~inexact.get(key, np.False_)
        cells = {name: column[places].tolist() for name, column in {**scores, "users": counts, "exact": exact}.items()}
        rows = [
            {"community": names[place], "graph": key[0], "measure": key[1]}
            | dict(zip(cells, row, strict=True))
            | further.get(place, {}).get(key, {})
            for place, *row in zip(places.tolist(), *cells.values(), strict=True)
        ]
        return pa.RecordBatch.from_pylist(rows, JUDGED)

    for key, column in columns.items():
        if len(places := np.flatnonzero(np.logical_or.reduceat(~np.isnan(column), communities.starts))):
            yield judged(key, communities.scores(column), places)
    yield judged(RANDOM, communities.chance_scores(), np.arange(len(names)))
