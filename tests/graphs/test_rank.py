"""One run over many awkward graphs, each a subreddit, against NetworkX and planted truth."""

import itertools
import random

import igraph
import networkx as nx
import pandas as pd
import pytest
from pyspark.sql import functions as F

from repstudy.corpus.tables import REPLY_EDGES, USERS
from repstudy.graphs import pagerank
from repstudy.graphs.rank import rank
from repstudy.graphs.tables import CENTRALITY, CLUSTERS
from tests.lakes import comment, store, stored
from tests.steps import tabulate

BLOCK = 25


def weighted(graph, seed):
    rng = random.Random(seed)
    return [(a, b, rng.choice([1, 1, 2, 7])) for a, b in graph.edges]


def one_way(graph):
    return [(a, b, 1) for a, b in graph.edges]


PLANTED = {f"planted{s}": one_way(nx.planted_partition_graph(4, BLOCK, 0.5, 0.005, seed=s)) for s in range(4)}
UNITS = {
    "pair": [(0, 1, 5), (1, 0, 2)],
    "single": [(0, 1, 1)],
    "star": one_way(nx.star_graph(12)),
    **{f"bipartite{size}": one_way(nx.complete_bipartite_graph(size, 6)) for size in (2, 3, 6)},
}
GRAPHS = {
    **PLANTED,
    **UNITS,
    **{f"random{seed}": weighted(nx.gnm_random_graph(40, 30 * seed, seed, directed=True), seed) for seed in (1, 2, 5)},
    # PageRank converges as slowly as it can where all the mass drains into a two-cycle.
    "slow": [(0, 1, 1), (1, 0, 1), *((leaf, 0, 1) for leaf in range(2, 200))],
    "chain": one_way(nx.path_graph(80)),
}


def as_comments():
    ids = itertools.count()
    for name, edges in GRAPHS.items():
        for src, dst, weight in edges:
            asked = next(ids)
            yield comment(asked, f"u{dst}", asked, None, name, 2)
            yield from (comment(next(ids), f"u{src}", asked, asked, name, 2) for _ in range(weight))


@pytest.fixture(scope="module")
def ranked(new_run):
    run = new_run(selection={"pooled": False})
    store(run, list(as_comments()))
    tabulate(run)
    rank(run)
    return run


def clusters_of(run, name):
    rows = stored(run, CLUSTERS).query("community == @name")
    return {frozenset(int(author[1:]) for author in members.author) for _, members in rows.groupby("cluster")}


@pytest.mark.parametrize("name", GRAPHS)
def test_degrees_and_pagerank_match_networkx(ranked, name):
    graph = nx.DiGraph()
    graph.add_weighted_edges_from((f"u{a}", f"u{b}", weight) for a, b, weight in GRAPHS[name])
    rows = stored(ranked, CENTRALITY).query("community == @name")
    ours = {key: dict(zip(part.author, part.value, strict=True)) for key, part in rows.groupby(["graph", "measure"])}
    assert len(rows) == 5 * len(graph)
    for measure in ("in_degree", "out_degree", "degree"):
        assert ours["reply", measure] == dict(getattr(graph, measure))
    assert ours["cothread", "degree"] == dict(graph.to_undirected().degree)
    exact = nx.pagerank(graph, tol=1e-13, max_iter=1000)
    assert sum(abs(ours["reply", "pagerank"][node] - exact[node]) for node in graph) <= 1e-4


@pytest.mark.parametrize("name", PLANTED)
def test_planted_clusters_are_recovered(ranked, name):
    assert clusters_of(ranked, name) == {frozenset(range(start, start + BLOCK)) for start in range(0, 4 * BLOCK, BLOCK)}


@pytest.mark.parametrize("name", UNITS)
def test_graphs_that_make_synchronous_labels_swing_end_as_one_cluster(ranked, name):
    assert len(clusters_of(ranked, name)) == 1


@pytest.mark.parametrize(
    ("accelerated_steps", "names"),
    [(pagerank.ACCELERATED_STEPS, ["slow", "random1", "pair", "single"]), (1, ["single"])],
    ids=["accelerated", "plain steps take over"],
)
def test_pagerank_converges_from_a_bad_start(ranked, monkeypatch, accelerated_steps, names):
    monkeypatch.setattr(pagerank, "ACCELERATED_STEPS", accelerated_steps)
    steps, step = [], pagerank._step
    monkeypatch.setattr(pagerank, "_step", lambda *graph: steps.append(1) or step(*graph))
    replies = ranked.read(REPLY_EDGES).where(F.col("community").isin(names))
    flat = pagerank.starting_ranks(replies, ranked.read(USERS), names, ranked.scope)
    start = flat.withColumn("rank", F.when(F.col("author") == "u1", 500.0).otherwise(0.0))
    with pagerank.pagerank(start, replies, len(names), local_checkpoints=True) as found:
        ours = found.toPandas().set_index(["community", "author"]).value
    for name in names:
        graph = igraph.Graph.TupleList(
            ((f"u{a}", f"u{b}", weight) for a, b, weight in GRAPHS[name]), True, weights=True
        )
        exact = pd.Series(graph.pagerank(weights="weight"), graph.vs["name"])
        assert len(ours[name]) == len(exact) and (ours[name] - exact).abs().sum() <= 1e-4
    # Plain steps would need over 100 on `pair`.
    assert 1 < len(steps) < 15


def test_the_partitioning_changes_nothing(ranked, new_run):
    again = new_run(selection={"pooled": False})
    again.spark.conf.set("spark.sql.shuffle.partitions", "3")
    store(again, list(as_comments())[::-1])
    tabulate(again)
    rank(again)
    for table in (CENTRALITY, CLUSTERS):
        first, second = (stored(run, table).sort_values(list(table.key), ignore_index=True) for run in (ranked, again))
        pd.testing.assert_frame_equal(first, second, check_exact=True)


def test_comments_without_any_edge(new_run):
    run = new_run()
    store(run, [comment(1, "ann", "a"), comment(2, None, "a", 1)])
    tabulate(run)
    rank(run)
    assert stored(run, CENTRALITY).empty
    assert stored(run, CLUSTERS).empty
