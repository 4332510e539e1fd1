import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr
from sklearn.metrics import ndcg_score
from statsmodels.stats.multitest import multipletests

from repstudy.questions.rankings.orders import Judge, Order
from repstudy.questions.rankings.quality import COMMENTS, RANDOM, Rankings, holm
from repstudy.questions.rankings.scores import Communities
from repstudy.questions.reputation import site_and_local
from repstudy.sources.reddit import REDDIT

MEASURE = ("reply", "degree")


def top(values, count):
    return np.argsort(-values, kind="stable")[:count]


def community(users, seed, noise=1.0, own_noise=1.0):
    """Karma, a measure of it, and a comment count that is another."""
    random = np.random.default_rng(seed)
    worth = random.normal(size=users)
    measure, comments = (np.exp(worth + spread * random.normal(size=users)) for spread in (own_noise, noise))
    return np.round(10 * np.exp(worth)) - 3, measure, comments


def rankings(karma, measure, comments):
    return Rankings(karma, {MEASURE: measure, COMMENTS: comments}, np.ones(len(karma)), 20)


@given(st.sampled_from([5, 30, 900]), st.sampled_from([2, 5, 1000]), st.integers(1, 25), st.integers(0, 999))
def test_scores_agree_with_scikit_learn_and_scipy(users, levels, count, seed):
    random = np.random.default_rng(seed)
    karma, values = random.integers(-5, 30, users).astype(float), random.integers(levels, size=users).astype(float)
    karma[:2], values[:2] = (40, -6), (0, 1)
    found = Rankings(karma, {MEASURE: values}, np.ones(users), count).scores()[MEASURE]
    assert found["ndcg"] == pytest.approx(ndcg_score([karma.clip(0)], [values], k=count))
    assert found["spearman"] == pytest.approx(spearmanr(values, karma).statistic)
    assert found["captured"] == len(set(top(values, count)) & set(top(karma, count)))


def test_users_outside_the_graph_count_for_the_ideal_and_are_never_captured():
    karma, values = np.array([9.0, 5, 1, 0]), np.array([np.nan, np.nan, 2, np.nan])
    found = Rankings(karma, {MEASURE: values}, np.ones(4), 2).scores()[MEASURE]
    assert found["captured"] == 0
    assert found["ndcg"] == pytest.approx(ndcg_score([karma], [[0, 0, 2, 0]], k=2))


def test_nothing_is_scored_without_karma():
    found = rankings(np.zeros(50), np.arange(50.0), np.ones(50)).scores()
    assert np.isnan([list(row.values()) for row in found.values()]).all()


@given(st.lists(st.integers(2, 40), min_size=1, max_size=12), st.integers(1, 25), st.integers(0, 999))
def test_communities_that_are_scored_together_leave_each_other_alone(sizes, count, seed):
    random, sizes = np.random.default_rng(seed), np.array(sizes)
    karma, values = (random.integers(low, 4, sizes.sum()).astype(float) for low in (-1, 0))
    starts = sizes.cumsum() - sizes
    karma[starts], karma[starts + 1], values[starts], values[starts + 1] = 3, -1, 0, 3
    found = Communities(sizes, karma, np.ones(len(karma)), count).scores(values)
    for place, (own, theirs) in enumerate(zip(np.split(values, starts[1:]), np.split(karma, starts[1:]), strict=True)):
        assert found["ndcg"][place] == pytest.approx(ndcg_score([theirs.clip(0)], [own], k=count))
        assert found["spearman"][place] == pytest.approx(spearmanr(own, theirs).statistic)
        assert found["captured"][place] == len(set(top(own, count)) & set(top(theirs, count)))


def test_the_random_row_is_the_mean_of_random_orders():
    karma, measure, comments = community(80, 0)
    orders = np.random.default_rng(0).random((2000, 80))
    found = rankings(karma, measure, comments).scores()[RANDOM]
    assert found["ndcg"] == pytest.approx(ndcg_score(np.tile(karma.clip(0), (2000, 1)), orders, k=20), abs=0.01)
    assert found["captured"] == 5 and found["spearman"] == 0


@pytest.mark.parametrize("seed", range(5))
def test_a_resample_scores_as_its_copies_written_out(seed):
    karma, measure, _ = community(300, seed)
    measure, ones = np.round(measure), np.ones(300)
    drawn = np.sort(np.random.default_rng(seed).integers(300, size=300))
    counts = np.bincount(drawn, minlength=300).astype(float)
    judge, order = Judge(karma, Order(karma, ones, 20), lambda users: counts[None, users]), Order(measure, ones, 20)
    assert judge.ndcg(order)[0] == pytest.approx(ndcg_score([karma[drawn].clip(0)], [measure[drawn]], k=20))
    assert judge.captured(order)[0] == len(set(top(measure[drawn], 20)) & set(top(karma[drawn], 20)))


def test_the_correlations_interval_is_that_of_a_plain_bootstrap():
    karma, measure, comments = community(1500, 1)
    found = rankings(karma, measure, comments).intervals(2000, 0.05, np.random.default_rng(0))[MEASURE]
    draws = np.random.default_rng(1).integers(1500, size=(600, 1500))
    plain = np.quantile([spearmanr(karma[drawn], measure[drawn]).statistic for drawn in draws], [0.025, 0.975])
    assert [found["spearman_low"], found["spearman_high"]] == pytest.approx(plain, abs=0.008)


def test_a_better_measure_is_found_and_an_equal_one_is_not():
    def p_value(seed, own_noise):
        judged = rankings(*community(400, seed, noise=1.5, own_noise=own_noise))
        return judged.intervals(500, 0.05, np.random.default_rng(seed))[MEASURE]["p_value"]

    assert np.mean([p_value(seed, 1.5) <= 0.05 for seed in range(80)]) < 0.1
    assert np.mean([p_value(seed, 0.3) <= 0.05 for seed in range(20)]) > 0.8


def test_weights_stand_for_users_left_out():
    karma, measure, comments = community(20_000, 2)
    leads = np.isin(np.arange(20_000), [top(values, 200) for values in (karma, measure, comments)])
    kept = leads | (np.arange(20_000) % 4 == 0)
    whole = rankings(karma, measure, comments).scores()[MEASURE]
    part = Rankings(karma[kept], {MEASURE: measure[kept]}, np.where(leads, 1.0, 4.0)[kept], 20).scores()[MEASURE]
    assert part == whole | {"spearman": pytest.approx(whole["spearman"], abs=0.02)}


@given(st.lists(st.floats(0, 1), min_size=1, max_size=12))
def test_holm_agrees_with_statsmodels(p_values):
    assert holm(np.array(p_values)) == pytest.approx(multipletests(p_values, method="holm")[1])


def test_site_and_local():
    rows = [
        ("*", "ann", 95, 1),
        ("*", "bob", 28, 2),
        ("*", "cy", 8, 3),
        ("books", "ann", 90, 1),
        ("books", "bob", 30, 2),
    ]
    rows += [("tea", "cy", 8, 1), ("tea", "ann", 5, 2), ("tea", "bob", -2, 3)]
    accounts = pd.DataFrame(rows, columns=["community", "author", "karma", "rank"]).assign(comments=1)
    leaders = accounts[accounts["rank"] <= 2]
    overlap, sources = (
        site_and_local.site_overlap(leaders, accounts, 2),
        site_and_local.karma_sources(leaders, accounts),
    )
    assert overlap.values.tolist() == [["books", 2, 2, 1, 1.5, 120 / 125], ["tea", 2, 1, 0.5, 2, 13 / 103]]
    pooled = sources[sources.community == "*"][["author", "subreddit", "share"]].values.tolist()
    assert pooled == [["ann", "books", 90 / 95], ["ann", "tea", 5 / 95], ["bob", "books", 1], ["bob", "tea", 0]]
    verdicts = [
        finding.verdict for finding in site_and_local.findings(["*", "books", "tea"], overlap, sources, 2, REDDIT)
    ]
    assert verdicts == ["earned mostly in one subreddit", "mostly the same users", "partly the same users"]
