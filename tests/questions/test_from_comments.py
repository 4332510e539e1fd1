"""The features, the questions that use them and `predict`, on one study whose subreddits are the cases."""

import math
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from sklearn.metrics import roc_auc_score

from repstudy.corpus import census
from repstudy.corpus.stored_sample import read_sample
from repstudy.corpus.tables import SAMPLED_COMMENTS, USERS
from repstudy.errors import InputError
from repstudy.lake.ingested import COMMENTS, SUBMISSIONS
from repstudy.pipeline.registry import current_plan
from repstudy.questions.growth.tables import FIRST_REPLIES
from repstudy.questions.prediction.analysis import read_features
from repstudy.questions.prediction.careers import Careers
from repstudy.questions.prediction.features import FEATURES, NEWCOMERS
from repstudy.questions.prediction.forward import followed
from repstudy.questions.prediction.predict import predict
from repstudy.questions.prediction.shuffled import rescored
from repstudy.scope import DAY
from repstudy.steps.results import TOO_LITTLE_DATA
from tests.lakes import START, comment, store, stored
from tests.steps import run_named, tabulate

VOCABULARY = ["great", "awful", "novel", "chapter", "author", "you", "I", "why?", "plot.", "https://example.org"]
SAMPLE_COMMENTS = 9000
CUT = 2500


def books(seed):
    """About 7,000 comments in threads of five days, in time order."""
    random, rows, threads = np.random.default_rng(seed), [], {}
    joined, talent = random.uniform(0, 260, 600), random.lognormal(0, 0.7, 600)
    user = np.repeat(range(600), 1 + random.poisson(8 * talent))
    days = np.floor((joined[user] + random.exponential(15, len(user))) * DAY) / DAY
    for number, (day, who) in enumerate(sorted(pair for pair in zip(days, user, strict=True) if pair[0] < 270)):
        earlier = threads.setdefault(thread := f"{day // 5:.0f}x{random.integers(3)}", [])
        parent = random.choice(earlier[-6:]) if earlier and random.random() < 0.6 else None
        body = " ".join(random.choice(VOCABULARY, random.integers(1, 30))) if random.random() < 0.97 else None
        author, score = f"user{who}" if random.random() < 0.95 else None, random.poisson(3 * talent[who]) - 1
        score -= 3 * (talent[who] < 0.6)
        rows.append(comment(number, author, thread, parent, "books", int(score), day, body))
        earlier.append(number)
    return rows


def moved(rows, subreddit, **changes):
    ids = ("id", "thread_id", "parent_id")
    return [
        row | {name: row.get(name) and f"{subreddit}-{row[name]}" for name in ids} | {"subreddit": subreddit} | changes
        for row in rows
    ]


def post(thread, author, subreddit, day, title="great novel"):
    created_at = START + timedelta(days=day)
    return {"id": thread, "author": author, "subreddit": subreddit, "created_at": created_at, "title": title}


def posts(rows, subreddit):
    """Each thread is opened by its first commenter."""
    firsts = {row["thread_id"]: row for row in reversed(rows)}.values()
    return [post(row["thread_id"], row["author"], subreddit, 0) | {"created_at": row["created_at"]} for row in firsts]


ROWS = books(0)
# The same up to the cut. After it, every author, score and text is another, and all answer earlier comments.
REWRITTEN = ROWS[:CUT] + [
    row
    | {"author": old["author"], "score": 500, "body": "awful", "thread_id": old["thread_id"], "parent_id": old["id"]}
    for row, old in zip(ROWS[CUT:], reversed(ROWS[:CUT]), strict=False)
]
BY_HAND = [
    comment("h1", "bob", "h", None, "hand", 7, 1 / 24, "chapters matter"),
    comment("h2", "ann", "h", "h1", "hand", 3, 2 / 24, "which chapters?"),
    comment("h3", "bob", "h", "h2", "hand", 1, 3 / 24),
    comment("h4", None, "h", "h2", "hand", 1, 4 / 24),
    comment("h5", "ann", "g", None, "hand", 0, 26 / 24, "no"),
    comment("h6", "cat", "h", "h2", "hand", 1, 27 / 24),
]
# The same ids again, as in files that each number their rows from 1, and later copies with other authors and texts.
SHARED_IDS = [
    *BY_HAND,
    *(row | {"thread_id": "other", "author": "dan", "body": "you awful novel?", "words": 3} for row in BY_HAND),
    comment("h1", "eve", "h", None, "hand", 9, 1.5, "nothing alike"),
    comment("h5", "eve", "g", None, "hand", 9, 1.5, "why? why? why?"),
]
LACKING = {
    "timeless": {"created_at": None},
    "scoreless": {"score": None},
    "textless": {"body": None, "words": None},
    "threadless": {"thread_id": None, "parent_id": None},
    "constant": {"score": 1, "body": "same", "words": 1},
    "authorless": {"author": None},
}


def studied(new_run, rows, submissions=(), **sections):
    run = new_run(**sections)
    store(run, rows)
    if submissions:
        store(run, submissions, SUBMISSIONS)
    tabulate(run)
    featurize = [step.name for step in current_plan().in_stages("featurize")]
    return run, run_named(run, *featurize, "writing", "hits", "growth", "prediction")


@pytest.fixture(scope="module")
def study(new_run):
    twins = {"books": ROWS, "ended": moved(ROWS[:CUT], "ended"), "rewritten": moved(REWRITTEN, "rewritten")}
    rows = [*BY_HAND, *(row for twin in twins.values() for row in twin)]
    rows += moved(SHARED_IDS, "shared")
    rows += [row for name, changes in LACKING.items() for row in moved(ROWS[:CUT], name, **changes)]
    submissions = [post("h", "ann", "hand", 0), *(row for name, twin in twins.items() for row in posts(twin, name))]
    submissions += [post("shared-h", "ann", "shared", 0), post("shared-h", "eve", "shared", 1.5, "chapters")]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(census, "FEATURED_SUBREDDITS", len({row["subreddit"] for row in rows}))
        return studied(new_run, rows, submissions, questions={"sample_comments": SAMPLE_COMMENTS, "permutations": 39})


@pytest.fixture(scope="module")
def raw():
    return pd.DataFrame(ROWS).dropna(subset="author")


def named(run, table, community):
    rows = stored(run, table).merge(stored(run, USERS)[["user_id", "author"]], on="user_id")
    return rows[rows.community == community].drop(columns=["community", "user_id"])


def of_books(results, table):
    return results.tables[table].query("community == 'books'")


@pytest.mark.parametrize("twin", ["ended", "rewritten"])
def test_nothing_after_the_kth_comment_changes_a_feature(study, twin):
    def before_cut(community):
        rows = named(study[0], NEWCOMERS, community).drop(columns="subreddit")
        return rows[rows.created_at <= ROWS[CUT - 1]["created_at"]].sort_values(["author", "k"], ignore_index=True)

    original = before_cut("books")
    assert len(original) > 1000 and (original[list(FEATURES)].nunique() > 1).all()
    pd.testing.assert_frame_equal(before_cut(twin), original)


def test_features_worked_out_by_hand(study):
    ann = named(study[0], NEWCOMERS, "hand").query("author == 'ann'").set_index("k")
    log = math.log1p
    assert list(ann.loc[1, ["replies", "own_threads", "on_topic"]]) == pytest.approx([0, 1, 0.5])
    expected = {
        "mean_score": 1.5,
        "votes_in_thread": log(3) - log(7),
        "votes_in_week": -(log(7) + log(3) + 2 * log(1)) / 4,
        "tenure": log(24),
        "threads": math.log(2),
        "threads_7": log(1),
        "posts": log(1),
        "thread_age": log(2) / 2,
        "answer_delay": log(1),
        "replies": log(2),
        "replied_to": 0.5,
        "repliers": log(1),
        "replier_karma": log(7),
        "mutual_ties": log(1),
        "company": log(1),
        "question": 0.5,
    }
    assert ann.loc[2, list(expected)].to_dict() == pytest.approx(expected, abs=1e-5)


def test_other_comments_with_the_same_ids_lend_nothing_to_a_users_features(study):
    # The week's mean score is of all the subreddit's comments.
    own, beside_others = (
        named(study[0], NEWCOMERS, community)
        .query("author in ['ann', 'bob']")
        .drop(columns=["subreddit", "votes_in_week"])
        .sort_values(["author", "k"], ignore_index=True)
        for community in ("hand", "shared")
    )
    assert len(own) == 4 and own.on_topic.notna().all()
    pd.testing.assert_frame_equal(beside_others, own)


def test_first_replies_carry_the_repliers_standing_at_that_time(study, raw):
    scores = raw.groupby("author").score
    earlier, downvoted = scores.cumcount(), (raw.score < 1).groupby(raw.author).cumsum() - (raw.score < 1)
    karma = scores.cumsum() - raw.score
    everyone = pd.DataFrame(ROWS).assign(karma=karma, low=(earlier >= 5) & (2 * downvoted >= earlier) & (karma < 0))
    pairs = raw.drop_duplicates("author").merge(everyone, left_on="id", right_on="parent_id", suffixes=("", "_reply"))
    expected = pairs[pairs.author != pairs.author_reply].drop_duplicates("author").set_index("author").sort_index()
    found = named(study[0], FIRST_REPLIES, "books").dropna(subset="replied_at").set_index("author").sort_index()
    assert list(found.replied_at) == list(expected.created_at_reply)
    assert list(found.replier_karma) == pytest.approx(list(expected.karma), nan_ok=True)
    assert list(found.replier_low_scored.eq(True)) == list(expected.low.eq(True)) and expected.low.any()


def test_length_trends_equal_linregress_on_the_raw_rows(study, raw):
    trends = of_books(study[1], "length_trends")
    assert len(trends) == 50
    for row in trends.itertuples():
        own = raw[raw.author == row.author].dropna(subset="words")
        days = (own.created_at - START) / timedelta(days=1)
        line = stats.linregress(days, own.words)
        expected = (line.slope, line.pvalue, line.intercept + line.slope * days.max())
        assert (row.slope, row.p_value, row.last_fit) == pytest.approx(expected, rel=1e-6)


def test_the_papers_tests_equal_those_on_the_raw_rows(study, raw):
    users = raw.groupby("author").agg(karma=("score", "sum"), words=("words", "mean"), score_variance=("score", "var"))
    top = users.karma.rank(method="first", ascending=False) <= math.ceil(len(users) / 20)
    for row in of_books(study[1], "group_tests").itertuples():
        values = users[row.quantity]
        expected = stats.ttest_ind(values[top], values[~top], nan_policy="omit").pvalue
        assert (row.top_mean, row.p_value) == pytest.approx((values[top].mean(), expected), rel=1e-6, abs=0)
    for k in (5, 10):
        means = raw.groupby("author").head(k).groupby("author").score.agg(["mean", "size"]).query("size == @k")
        row = of_books(study[1], "prediction_by_k").query("task == 'paper' and k == @k")
        assert row.auc.item() == pytest.approx(roc_auc_score(top[means.index], means["mean"]))


def test_the_forward_tasks_are_as_defined(study, raw):
    month, by_user = timedelta(days=30), raw.groupby("author")
    sample = read_sample(study[0], "books")
    fifth = by_user.nth(4).set_index("author").created_at
    fifth = fifth[(fifth + month <= ROWS[-1]["created_at"]) & fifth.index.isin(sample.users.query("newcomer").author)]
    since = raw.created_at - raw.author.map(fifth)
    later = raw[(since > timedelta()) & (since <= month)].groupby("author")
    karma = later.score.sum().reindex(fifth.index, fill_value=0)
    test = fifth.index[int(0.7 * len(fifth)) :]
    train = fifth.index[fifth + month < fifth[test].min()]
    rule = by_user.head(5).groupby("author").score.mean()
    rows = of_books(study[1], "prediction").set_index(["task", "model"])
    positive = karma > karma[train].quantile(0.9)
    assert rows.auc["forward", "mean_score"] == pytest.approx(roc_auc_score(positive[test], rule[test]))
    assert rows.auc["forward", "classifier"] > max(0.8, rows.auc["forward", "activity"])
    stayed = later.size()[lambda counts: counts >= 3].index
    for task, users in {"forward": fifth.index, "forward_quality": stayed}.items():
        counts = rows.loc[(task, "classifier"), ["train_users", "test_users"]]
        assert list(counts) == [train.isin(users).sum(), test.isin(users).sum()]


def test_every_user_has_features_at_the_chosen_k_and_only_the_sample_at_any_other(study):
    run = study[0]
    features, users = (stored(run, table).query("community == '*'") for table in (NEWCOMERS, USERS))
    sampled = set(stored(run, SAMPLED_COMMENTS).query("community == '*'").user_id)
    assert set(features.user_id[features.k == 5]) - sampled
    reached = stored(run, COMMENTS).dropna(subset="created_at").author.value_counts()
    for k, wanted in {3: sampled, 5: set(users.user_id), 10: sampled}.items():
        expected = set(users.user_id[users.author.map(reached) >= k]) & wanted
        assert set(features.user_id[features.k == k]) == expected


def test_features_are_scored_again_as_they_were_at_first(study):
    careers = Careers.of(read_sample(study[0], "books"))
    users = followed(careers, read_features(study[0], "books"), 5, 30)
    pd.testing.assert_frame_equal(rescored(careers, users, 5, careers.scores, careers.scores), users)


def test_growth_equals_the_raw_rows(study, raw):
    active = [set(authors) for _, authors in raw.groupby(raw.created_at.dt.month).author]
    table = of_books(study[1], "growth")
    assert list(table.active_users) == list(map(len, active))
    assert list(table.newcomers) == [len(users.difference(*active[:month])) for month, users in enumerate(active)]
    assert table.retention.iloc[1] == pytest.approx(len(active[1] & active[2]) / len(active[1]))


def test_contexts_are_as_defined(study):
    rows = pd.DataFrame(ROWS)
    threads = rows.groupby("thread_id")
    bands = [np.floor(np.log2(count) / 2) for count in (threads.id.transform("size"), threads.cumcount() + 1)]
    rows["expected"] = rows.groupby([rows.created_at.dt.month, *bands, rows.parent_id.isna()]).ngroup()
    found = named(study[0], SAMPLED_COMMENTS, "books").merge(rows, on=["author", "created_at", "score"])
    assert len(found) == rows.author.count()
    assert (
        len(found[["context", "expected"]].drop_duplicates())
        == found.context.nunique()
        == found.expected.nunique()
        > 50
    )


def test_a_large_community_is_sampled_by_whole_users_and_says_so(study):
    run, results = study
    drawn = stored(run, SAMPLED_COMMENTS).query("community == '*'").user_id.value_counts()
    assert 0.9 * SAMPLE_COMMENTS < drawn.sum() <= SAMPLE_COMMENTS
    assert (stored(run, USERS).set_index("user_id").comments[drawn.index] == drawn).all()
    sampled = {finding.community for finding in results.findings if "rests on a random" in finding.sentence}
    assert sampled == {"*"}


@pytest.mark.parametrize(
    ("community", "unanswered", "answered", "cause"),
    [
        ("timeless", {"length_trend", "prediction_paper", "prediction_forward"}, "concentration", "a time"),
        ("scoreless", {"length_trend", "words", "concentration", "prediction_forward"}, None, "a score"),
        ("textless", {"length_trend", "words"}, "prediction_paper", "text"),
        ("threadless", {"reputable_reply"}, "prediction_paper", "a thread"),
        ("constant", {"words", "concentration", "prediction_paper", "length_trend"}, None, None),
        ("authorless", {"length_trend", "words", "concentration", "prediction_forward"}, None, None),
        ("hand", {"length_trend", "words", "concentration", "prediction_forward"}, None, None),
    ],
)
def test_what_lacks_data_says_so_and_the_rest_goes_on(study, community, unanswered, answered, cause):
    findings = {finding.question: finding for finding in study[1].findings if finding.community == community}
    assert len(findings) == 8 and not any("nan" in finding.sentence for finding in findings.values())
    assert {findings[question].verdict for question in unanswered} == {TOO_LITTLE_DATA}
    assert not cause or all(f"No comment has {cause}" in findings[question].sentence for question in unanswered)
    assert not answered or findings[answered].verdict != TOO_LITTLE_DATA


def test_a_study_with_nothing_but_authors_has_every_table_and_no_answer(new_run, study):
    bare = {name: None for column in list(LACKING.values())[:4] for name in column}
    run, results = studied(new_run, moved(ROWS[:40], "bare", **bare))
    assert {finding.verdict for finding in results.findings} == {TOO_LITTLE_DATA}
    assert results.tables.keys() == study[1].tables.keys()
    with pytest.raises(InputError, match="No classifier was fitted for bare"):
        predict(run)


def test_predict_lists_the_current_newcomers_that_the_model_scores_highest(study):
    run, results = study
    model = of_books(results, "prediction_model").set_index("feature")
    users = named(run, NEWCOMERS, "books").query("k == 5").set_index("author")
    users = users[users.created_at > ROWS[-1]["created_at"] - timedelta(days=30)]
    parts = ((users[model.index] - model.center) / model.scale).fillna(0).clip(-4, 4) * model.weight
    expected = special.expit(parts.sum(axis=1) + model.intercept.iloc[0]).nlargest(7)
    listed = predict(run, "r/BOOKS", 7)
    assert list(listed.author) == list(expected.index)
    assert list(listed.probability) == pytest.approx(list(expected))
    assert listed.reasons[0].split("; ")[0].endswith(model.meaning[parts.loc[listed.author[0]].idxmax()])
    with pytest.raises(InputError, match="not a featured community"):
        predict(run, "movies")
