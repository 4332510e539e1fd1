"""The Spark job that judges every community's rankings."""

from collections.abc import Sequence

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from repstudy.graphs.packs import packed
from repstudy.questions.rankings.orders import resampled_depth
from repstudy.questions.rankings.quality import REPLIES, Ranking
from repstudy.questions.rankings.reputation import REPUTATION
from repstudy.scope import Scope

SAMPLED_USERS = 500_000
# A sample of a community keeps at least this many leaders of each ranking.
KEPT_LEADERS = 1000


def with_replies_received(centrality: DataFrame, replies: DataFrame) -> DataFrame:
    """The measures' scores, and that baseline's."""
    received = replies.groupBy("community", F.col("dst").alias("user_id")).agg(
        F.sum("weight").cast("double").alias("value")
    )
    named = received.withColumns({"graph": F.lit(REPLIES[0]), "measure": F.lit(REPLIES[1]), "exact": F.lit(True)})
    return centrality.unionByName(named, allowMissingColumns=True)


def _leaders(rows: DataFrame, value: str, groups: Sequence[str], count: int) -> DataFrame:
    best_first = Window.partitionBy("community", *groups).orderBy(F.desc(value), F.lower("author"), "user_id")
    return rows.withColumn("place", F.row_number().over(best_first)).where(F.col("place") <= count).select("user_id")


def sample_weights(users: DataFrame, centrality: DataFrame, size: int, leaders: int) -> DataFrame:
    """`user_id, weight` for the `leaders` by each measure, and for about `size` of a community's users by hash.

    The leaders settle NDCG and the captured count; the sample serves the rank correlation.
    """
    tops = [_leaders(users, name, [], leaders) for name in (REPUTATION, "comments")]
    heads = _leaders(centrality, "value", ["graph", "measure"], leaders).union(tops[0]).union(tops[1]).distinct()
    steps = users.groupBy("community").agg(F.ceil(F.count("*") / size).alias("step"))
    return (
        users.join(F.broadcast(steps), "community", "inner")
        .join(F.broadcast(heads.withColumn("leads", F.lit(1))), "user_id", "left")
        .where(F.col("leads").isNotNull() | (F.pmod("user_id", "step") == 0))
        .select("user_id", F.coalesce("leads", "step").cast("double").alias("weight"))
    )


def ranking_rows(
    users: DataFrame,
    centrality: DataFrame,
    measures: Sequence[Ranking],
    oversized: Sequence[str],
    top: int,
    scope: Scope,
) -> DataFrame:
    """Packs of users, whose `value` is their weight, and of scores, whose `measure` is its place in `measures`."""
    names = F.array(*(F.lit(f"{graph} {measure}") for graph, measure in measures))
    place = F.array_position(names, F.concat_ws(" ", "graph", "measure")) - 1
    scores = centrality.select("community", "user_id", place.cast("short").alias("measure"), "value", "exact")
    people = users.select(
        "community", "user_id", "author", REPUTATION, "karma", "karma_rank", "comments", F.lit(1.0).alias("value")
    )
    rows = people.unionByName(scores.where("measure >= 0"), allowMissingColumns=True)
    if oversized:
        large = F.col("community").isin(*oversized)
        leaders = max(KEPT_LEADERS, resampled_depth(top))
        weights = sample_weights(users.where(large), centrality.where(large), SAMPLED_USERS, leaders)
        sampled = rows.where(large).join(weights, "user_id", "inner")
        value = F.when(F.col("measure").isNull(), F.col("weight")).otherwise(F.col("value"))
        rows = rows.where(~large).unionByName(sampled.withColumn("value", value).drop("weight"))
    return packed(rows, scope).withColumn("community", F.when(F.col("measure").isNull(), F.col("community")))
