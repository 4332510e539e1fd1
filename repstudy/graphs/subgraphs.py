"""The subgraph of a community's most active users, which stands in for a graph that fits no task."""

from collections.abc import Mapping, Sequence

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from repstudy.corpus.ordering import numbered
from repstudy.corpus.tables import REPLY_EDGES, USERS
from repstudy.graphs.task_budget import BYTES_A_USER, BYTES_AN_EDGE
from repstudy.steps.run import Run


def _reply_bytes(active: DataFrame, replies: DataFrame) -> DataFrame:
    """`community, place, cost`: a user brings their edges with the more active ones."""
    for end in ("src", "dst"):
        places = active.select(F.col("user_id").alias(end), F.col("place").alias(f"{end}_place"))
        replies = replies.join(F.broadcast(places), end, "inner")
    edges = replies.select("community", F.greatest("src_place", "dst_place"), F.lit(BYTES_AN_EDGE))
    return active.select("community", "place", F.lit(BYTES_A_USER).alias("cost")).union(edges)


def _within(active: DataFrame, costs: DataFrame, budget: float) -> DataFrame:
    by_place = costs.groupBy("community", "place").agg(F.sum("cost").alias("cost"))
    so_far = F.sum("cost").over(Window.partitionBy("community").orderBy("place"))
    affordable = by_place.withColumn("so_far", so_far).where(F.col("so_far") <= budget)
    return active.join(affordable, ["community", "place"], "semi").select("community", "user_id")


def most_active(run: Run, oversized: Mapping[str, Sequence[str]]) -> DataFrame:
    """`community, user_id, graph` of as many users as `measure.subgraph_users` and each graph's own budget allow."""

    def first_places(graph: str) -> DataFrame:
        users = run.read(USERS).where(F.col("community").isin(*oversized[graph]))
        ordered = numbered(users, "comments", "place", run.scope)
        return ordered.where(F.col("place") <= run.settings.measure.subgraph_users)

    budgets, replying, meeting = run.settings.graphs, first_places("reply"), first_places("cothread")
    replies = run.read(REPLY_EDGES).where(F.col("community").isin(*oversized["reply"]))
    reply = _within(replying, _reply_bytes(replying, replies), budgets.task_bytes)
    cothread = _within(meeting, meeting.withColumnRenamed("comments", "cost"), budgets.task_comments)
    return reply.withColumn("graph", F.lit("reply")).union(cothread.withColumn("graph", F.lit("cothread")))


def among(rows: DataFrame, communities: Sequence[str], kept: DataFrame, *ids: str) -> DataFrame:
    """`rows`, with those of `communities` only where all the users in the columns `ids` are `kept`."""
    if not communities:
        return rows
    reduced = F.col("community").isin(*communities)
    inside = rows.where(reduced)
    for column in ids:
        inside = inside.join(F.broadcast(kept.select(F.col("user_id").alias(column))), column, "semi")
    return rows.where(~reduced).unionByName(inside)


def whole_sizes(centrality: DataFrame, labels: DataFrame, communities: Sequence[str]) -> DataFrame:
    """`community, graph, nodes, edges, propagation_clusters`, from what `rank` found for every user."""
    chosen, key = F.col("community").isin(*communities), ["community", "graph"]
    degrees = centrality.where(chosen & (F.col("measure") == "degree"))
    sizes = degrees.groupBy(key).agg(F.count("*").alias("nodes"), F.expr("sum(bigint(value)) div 2").alias("edges"))
    counts = labels.where(chosen).groupBy(key).agg(F.count_distinct("cluster").alias("propagation_clusters"))
    return sizes.join(counts, key, "left")
