"""`measure` and the judging of its rankings, on Spark, against NetworkX and scikit-learn."""

import re
import shutil
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import ndcg_score

from repstudy.corpus import ordering
from repstudy.corpus.tables import MEMBERSHIPS, USERS
from repstudy.graphs.measure import measure
from repstudy.graphs.rank import rank
from repstudy.graphs.tables import CENTRALITY, CLUSTERS, GRAPHS
from repstudy.graphs.unlisted import cothread_degrees
from repstudy.questions.networks.findings import accuracy_finding
from repstudy.questions.rankings import extract as rankings
from repstudy.steps.results import TOO_LITTLE_DATA
from tests.example_graphs import l1_error
from tests.lakes import comment, store, stored
from tests.steps import run_named, tabulate

KEY = ["community", "graph", "measure", "author"]
FEW_ROUNDS = {"label_propagation_rounds": 2}


def made_comments():
    random, rows = np.random.default_rng(0), []
    for subreddit, users, threads in (("books", 600, 330), ("tea", 60, 25)):
        activity = random.lognormal(0, 1.2, users)
        for thread in range(threads):
            first = len(rows)
            for author in random.choice(users, min(2 + int(2 * random.pareto(1)), 50), p=activity / activity.sum()):
                parent = int(random.integers(first, len(rows))) if len(rows) > first else None
                score = int(random.integers(-2, 9))
                rows.append(comment(len(rows), f"user{author}", f"{subreddit}{thread}", parent, subreddit, score))
    rows += [comment("p1", "ann", "p", None, "pair"), comment("p2", "bob", "p", "p1", "pair")]
    rows += [comment(f"u{name}", name, "u", None, "unscored", None) for name in ("ann", "bob", "cy")]
    return [*rows, comment("a", "ann", "a", None, "alone"), comment("d", None, "d", None, "deserted")]


COMMENTS = pd.DataFrame(made_comments())


def true_graph(community, kind, among=None):
    rows = COMMENTS[(COMMENTS.subreddit == community) | (community == "*")].dropna(subset="author")
    rows = rows if among is None else rows[rows.author.isin(among)]
    if kind == "cothread":
        return nx.Graph(pair for _, names in rows.groupby("thread_id").author for pair in combinations(set(names), 2))
    replies = rows.merge(rows, left_on="parent_id", right_on="id").query("author_x != author_y")
    return nx.DiGraph(
        (*pair, {"weight": size}) for pair, size in replies.groupby(["author_x", "author_y"]).size().items()
    )


def true_scores(graph):
    scores = {
        "betweenness": nx.betweenness_centrality(graph, normalized=False),
        "closeness": nx.closeness_centrality(graph),
    }
    if graph.is_directed():
        received, given = (pd.Series(dict(side(weight="weight"))) for side in (graph.in_degree, graph.out_degree))
        scores["z_score"] = (received - given) / np.sqrt(received + given)
        if len(graph) > 2:
            scores["hub"], scores["authority"] = nx.hits(graph)
    return {name: pd.Series(values).sort_index() for name, values in scores.items()}


def most_active(count):
    users = COMMENTS[COMMENTS.subreddit == "books"].groupby("author").size()
    return users.sort_values(ascending=False, kind="stable")[:count]


def analyze(run):
    return run_named(run, "reputation", "rankings", "graph_summary", "site_and_local")


class Study:
    def __init__(self, run):
        measure(run)
        self.run, self.graphs = run, stored(run, GRAPHS).set_index(["community", "graph"])
        self.scores = stored(run, CENTRALITY).set_index(KEY).sort_index()
        self.clusters = stored(run, CLUSTERS).set_index(["community", "graph", "method", "author"]).sort_index().cluster


def ranked(run):
    store(run, made_comments())
    tabulate(run)
    rank(run)
    return run


@pytest.fixture(scope="module")
def exact(new_run):
    return Study(ranked(new_run(graphs=FEW_ROUNDS)))


@pytest.fixture(scope="module")
def results(exact):
    return analyze(exact.run)


@pytest.fixture
def again(exact, new_run, tmp_path):
    """Measures a copy of the study under other settings."""

    def measured(**settings):
        copy = shutil.copytree(exact.run.out.path, tmp_path / str(len(list(tmp_path.iterdir()))))
        return Study(new_run(copy, **settings))

    return measured


def test_a_row_for_each_graph_with_an_edge(exact):
    both = [(community, kind) for community in ("*", "books", "pair", "tea") for kind in ("cothread", "reply")]
    assert list(exact.graphs.index) == [*both, ("unscored", "cothread")]
    assert exact.graphs.exact.all() and exact.scores.exact.all() and exact.scores.index.is_unique


@pytest.mark.parametrize("kind", ["reply", "cothread"])
@pytest.mark.parametrize("community", ["books", "tea", "pair"])
def test_agrees_with_networkx(exact, community, kind):
    graph, row = true_graph(community, kind), exact.graphs.loc[community, kind]
    for name, expected in true_scores(graph).items():
        found = exact.scores.value[community, kind, name]
        assert list(found.index) == list(expected.index) and l1_error(found, expected) < 1e-6, name
    simple = nx.Graph(graph)
    assert (row.nodes, row.edges, row.density) == (len(graph), len(graph.edges), pytest.approx(nx.density(simple)))
    if community == "pair":
        assert row[["transitivity", "odds_density", "odds_closure"]].isna().all()
    else:
        shares = np.array([nx.density(simple), nx.transitivity(simple)])
        assert [row.odds_density, row.odds_closure] == pytest.approx(shares / (1 - shares))
    methods = {"modularity": ""} | ({"label_propagation": "propagation_"} if kind == "reply" else {})
    for method, prefix in methods.items():
        clusters = exact.clusters[community, kind, method]
        parts = [set(names) for names in clusters.groupby(clusters).groups.values()]
        assert row[f"{prefix}clusters"] == len(parts)
        assert row[f"{prefix}modularity"] == pytest.approx(nx.community.modularity(simple, parts, weight=None))
    assert kind == "cothread" or row.reciprocity == pytest.approx(nx.reciprocity(graph))


def test_betweenness_spread_over_tasks_is_the_same_and_leaves_no_scratch(exact, again):
    shared = again(measure={"task_work": 2e7})
    assert len(shared.run.lake.files(CENTRALITY)) > len(exact.run.lake.files(CENTRALITY))
    pd.testing.assert_frame_equal(shared.scores, exact.scores, rtol=1e-9)
    pd.testing.assert_frame_equal(shared.graphs, exact.graphs)
    pd.testing.assert_series_equal(shared.clusters, exact.clusters)
    on_disk = {file for file, _ in shared.run.lake.location(CENTRALITY).files() if "stage=measure" in file.path}
    kept = {file.location.name for study in (exact, shared) for file in study.run.lake.files(CENTRALITY)}
    assert {file.name for file in on_disk} <= kept


def test_over_the_work_budget_paths_are_sampled(exact, again):
    sampled = again(measure={"exact_work": 0, "sampled_sources": 256, "most_sources": 256, "task_work": 1.5e7})
    for kind in ("reply", "cothread"):
        row = sampled.graphs.loc["books", kind]
        assert not row.exact and sampled.graphs.exact["tea", kind]
        for name in ("betweenness", "closeness"):
            found = sampled.scores.loc["books", kind, name]
            assert row[f"{name}_sources"] == 256 and not found.exact.any()
            assert l1_error(found.value, exact.scores.value["books", kind, name]) < 2 * row[f"{name}_error"] < 0.5
    said = {(finding.community, finding.question): finding for finding in analyze(sampled.run).findings}
    sentence = said["books", "graph_accuracy"].sentence
    assert "betweenness is estimated from 256 sources" in sentence and "its top 20 is not settled" in sentence
    assert "measure.sampled_work" in sentence and "measure.most_sources" in sentence


def test_a_sample_of_a_subgraph_claims_nothing_of_the_whole_graphs_top(exact):
    sampled = exact.graphs.loc[["books"]].reset_index().assign(exact=False, betweenness_sources=256)
    for reduction in ({"subgraph_users": 80}, {"listed_users": 80, "betweenness_users": 80}):
        sentence = accuracy_finding("books", sampled.assign(**reduction)).sentence
        assert sentence.count("its top 20 within the subgraph of the most active users is settled") == 2
    assert "its top 20 is settled" in accuracy_finding("books", sampled).sentence


def test_a_growing_sample_spread_over_tasks_is_the_same(again):
    sampling = {"exact_work": 0, "sampled_sources": 256, "least_sources": 256}
    alone, spread = again(measure=sampling), again(measure=sampling | {"task_work": 1e7})
    assert (alone.graphs.betweenness_sources["books"] > 256).any()
    pd.testing.assert_frame_equal(spread.scores, alone.scores, rtol=1e-9)
    pd.testing.assert_frame_equal(spread.graphs, alone.graphs)
    capped = again(measure=sampling | {"sampled_work": 0}).graphs.loc["books"]
    assert (capped.betweenness_sources == 256).all() and capped.betweenness_confidence.min() < 0.95


def test_over_the_pair_budget_the_incidence_serves(exact, again):
    truth, unlisted = exact.graphs.loc["books", "cothread"], again(graphs={"cothread_pairs": 10_000})
    row, same = unlisted.graphs.loc["books", "cothread"], ["nodes", "edges", "odds_density", "diameter"]
    assert not row.exact and row[same].tolist() == truth[same].tolist()
    assert 0 < abs(row.transitivity - truth.transitivity) < 4 * row.transitivity_error < 0.02
    assert 0 < len(unlisted.clusters["books", "cothread", "modularity"]) <= row.listed_users < row.nodes
    pd.testing.assert_frame_equal(unlisted.scores, exact.scores)

    reduced = again(measure={"task_pairs": 2000})
    row, found = reduced.graphs.loc["books", "cothread"], reduced.scores.loc["books", "cothread", "betweenness"]
    sizes = most_active(None)
    assert not found.exact.any() and 2 < len(found) <= row.betweenness_users
    assert sizes[found.index].min() >= sizes.iloc[int(row.betweenness_users)]
    assert l1_error(found.value, true_scores(true_graph("books", "cothread", found.index))["betweenness"]) < 1e-6


def test_degree_without_listing_pairs(exact):
    run, users = exact.run, stored(exact.run, USERS)
    members = run.read(MEMBERSHIPS)
    found = cothread_degrees(members, ["books", "alone"], ["*"], run.scope).toPandas().merge(users, on="user_id")
    found = found.set_index(KEY).sort_index()
    counted, sketched = (found.loc[name, "cothread", "degree"] for name in ("books", "*"))
    assert counted.exact.all() and not sketched.exact.any()
    assert counted.value.to_dict() == dict(true_graph("books", "cothread").degree)
    assert l1_error(sketched.value, pd.Series(dict(true_graph("*", "cothread").degree)).sort_index()) < 0.03


def test_sketched_degrees_do_not_depend_on_the_order_of_rows(exact):
    rows = exact.run.spark.range(30_000).selectExpr(
        "'*' as community", "id % 20000 as user_id", "hash(id) % 4 as thread"
    )
    orders = rows, rows.repartition(3).sortWithinPartitions("user_id", ascending=False)
    first, second = (cothread_degrees(order, [], ["*"], exact.run.scope).toPandas() for order in orders)
    assert first.set_index("user_id").value.to_dict() == second.set_index("user_id").value.to_dict()


def test_a_reply_graph_over_its_bytes_still_has_hits_for_every_user(exact, again):
    large = again(graphs={"task_bytes": 200_000}, measure={"subgraph_users": 80})
    row, truth = large.graphs.loc["books", "reply"], exact.graphs.loc["books", "reply"]
    assert (row.subgraph_users, row.exact, row.nodes, row.edges) == (80, False, truth.nodes, truth.edges)
    whole, reduced = (true_scores(true_graph("books", "reply", among)) for among in (None, most_active(80).index))
    for name in whole:
        found, on_paths = large.scores.loc["books", "reply", name], name in ("betweenness", "closeness")
        assert l1_error(found.value, (reduced if on_paths else whole)[name]) < 1e-6 and (found.exact != on_paths).all()
    pd.testing.assert_frame_equal(large.scores.loc["books", "cothread"], exact.scores.loc["books", "cothread"])


def test_each_reduced_graph_keeps_as_many_users_as_its_own_budget_holds(new_run):
    budgets = {"task_bytes": 150_000, "task_comments": 500}
    large, comments = Study(ranked(new_run(graphs=FEW_ROUNDS | budgets))), most_active(None)
    kept = large.graphs.subgraph_users["books"].astype(int)

    def reply_bytes(users):
        return 1000 * users + 60 * len(true_graph("books", "reply", comments.index[:users]).edges)

    assert reply_bytes(kept.reply) <= budgets["task_bytes"] < reply_bytes(kept.reply + 1)
    assert kept.cothread == (comments.cumsum() <= budgets["task_comments"]).sum() < kept.reply
    for kind, users in kept.items():
        truth = true_scores(true_graph("books", kind, comments.index[:users]))
        assert l1_error(large.scores.value["books", kind, "closeness"], truth["closeness"]) < 1e-6


def test_over_the_comment_budget_only_the_cothread_graph_is_reduced(exact, results, new_run, monkeypatch):
    monkeypatch.setattr(ordering, "SORTED_IN_A_TASK", 0)
    graphs = FEW_ROUNDS | {"task_comments": 1500}
    large, active = Study(ranked(new_run(graphs=graphs, measure={"subgraph_users": 40}))), most_active(40).index
    users = (stored(study.run, USERS).set_index("user_id").sort_index() for study in (large, exact))
    pd.testing.assert_frame_equal(*users)
    row, truth = large.graphs.loc["books", "cothread"], exact.graphs.loc["books", "cothread"]
    graph = true_graph("books", "cothread", active)
    assert (row.subgraph_users, row.exact, row.nodes) == (40, False, truth.nodes)
    assert row.edges == pytest.approx(truth.edges, rel=0.03)
    assert row.transitivity == pytest.approx(nx.transitivity(graph))
    for name, expected in true_scores(graph).items():
        found = large.scores.loc["books", "cothread", name]
        assert l1_error(found.value, expected) < 1e-6 and not found.exact.any()
    pd.testing.assert_frame_equal(large.scores.loc["books", "reply"], exact.scores.loc["books", "reply"])
    pd.testing.assert_frame_equal(large.scores.loc["tea"], exact.scores.loc["tea"])

    monkeypatch.setattr(rankings, "SAMPLED_USERS", 200)
    monkeypatch.setattr(rankings, "KEPT_LEADERS", 40)
    judged = analyze(large.run)
    found, truth = (
        each.tables["ranking_quality"].set_index(KEY[:3]).loc["books", "reply", "pagerank"]
        for each in (judged, results)
    )
    assert (found.ndcg, found.captured, found.exact) == (truth.ndcg, truth.captured, False)
    assert 0 < abs(found.spearman - truth.spearman) < 0.1
    assert any("its 40 most active users" in finding.sentence for finding in judged.findings)


def test_each_task_picks_its_own_leaders_before_they_meet(exact):
    users = exact.run.read(USERS).withColumnRenamed("karma", "reputation")
    weights = rankings.sample_weights(users, exact.run.read(CENTRALITY), 200, rankings.KEPT_LEADERS)
    assert len(re.findall(r"WindowGroupLimit .*Partial", weights._jdf.queryExecution().executedPlan().toString())) == 3


def test_ranking_quality_agrees_with_scikit_learn(exact, results):
    quality, leaders = results.tables["ranking_quality"], results.tables["top_by_measure"].groupby(KEY[:3])
    users = stored(exact.run, USERS).query("community == 'books'").set_index("author").sort_index()
    rows = quality.query("community == 'books' and measure != 'random'")
    assert len(rows) == 14
    counts = {
        "comments": users.comments,
        "replies_received": pd.Series(dict(true_graph("books", "reply").in_degree(weight="weight"))).sort_index(),
    }
    for row in rows.itertuples():
        key = row.community, row.graph, row.measure
        values = counts[row.measure] if row.graph == "baseline" else exact.scores.value[key]
        everyone, top = (
            values.reindex(users.index, fill_value=0),
            values.sort_values(ascending=False, kind="stable")[:20],
        )
        assert row.ndcg == pytest.approx(ndcg_score([users.karma.clip(lower=0)], [everyone], k=20))
        assert row.spearman == pytest.approx(spearmanr(everyone, users.karma).statistic)
        assert row.captured == (users.karma_rank[top.index] <= 20).sum() == leaders.get_group(key).reputable.sum()
        assert leaders.get_group(key).author.tolist() == list(top.index)
        assert row.ndcg_low < row.ndcg_high and row.spearman_low < row.spearman < row.spearman_high


def test_every_featured_community_gets_plain_answers(exact, results):
    verdicts = {(finding.community, finding.question): finding.verdict for finding in results.findings}
    assert len(verdicts) == len(results.findings) == 3 * len(exact.run.scope.featured)
    assert verdicts["books", "edge_odds"] == "closure exceeds density"
    assert verdicts["books", "site_and_local"] == "mostly the same users"
    for community in ("pair", "unscored", "alone", "deserted"):
        assert {verdicts[community, question] for question in ("edge_odds", "site_and_local")} == {TOO_LITTLE_DATA}
    assert not any(re.search(r"\b(nan|inf|NA|user\d+)\b", finding.sentence) for finding in results.findings)


def test_without_threads_or_scores(new_run):
    run = new_run(graphs=FEW_ROUNDS)
    store(run, [comment(number, f"user{number}", score=None) | {"thread_id": None} for number in range(50)])
    for stage in (tabulate, rank, measure):
        stage(run)
    found = analyze(run)
    assert found.tables["graph_summary"].empty and found.tables["ranking_quality"].ndcg.isna().all()
    assert {finding.verdict for finding in found.findings} == {TOO_LITTLE_DATA}
