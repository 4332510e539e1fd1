"""The task that computes what was known of a user at each of their first comments."""

import polars as pl
import pyarrow as pa

from repstudy.corpus.tables import MILLION
from repstudy.corpus.threads import signed_log
from repstudy.questions.prediction.features import FEATURES, NEWCOMERS
from repstudy.questions.prediction.votes import fading, own_votes
from repstudy.scope import DAY

HOUR = 3600
MOMENT = ("user_id", "k")
WRITTEN = [name for name, feature in FEATURES.items() if feature.group == "writing" and name != "length"]


def _with_writing(early: pl.DataFrame, writing: pl.DataFrame) -> pl.DataFrame:
    """Staying on topic is sharing words with what is answered: the parent comment, or else the post's title."""
    # Where different texts share even their thread and their second, neither is taken.
    writing = writing.drop("user_id").with_columns(pl.col("terms").list.sort()).unique().unique("text", keep="none")
    prompts = writing.select(prompt="text", prompt_terms="terms")
    terms, prompt_terms = pl.col("terms"), pl.col("prompt_terms")
    cosine = terms.list.set_intersection(prompt_terms).list.len() / (terms.list.len() * prompt_terms.list.len()).sqrt()
    return (
        early.join(writing, "text", "left")
        .join(prompts, "prompt", "left")
        .with_columns(top_level=pl.col("parent").is_null(), on_topic=cosine)
        .drop("terms", "prompt_terms")
    )


def _own_features(known: pl.DataFrame, starting_score: int) -> pl.DataFrame:
    def log_hours(seconds: pl.Expr) -> pl.Expr:
        return (seconds / HOUR).log1p()

    ago, gap, votes = pl.col("now") - pl.col("at"), pl.col("gap"), signed_log(pl.col("score"))
    joined = pl.col("new_thread") & ~pl.col("own_thread")
    momentum = (pl.col("position") / (pl.col("thread_age") / HOUR + 1)).log1p()
    to_another = pl.col("parent_user") != pl.col("user_id")
    return known.group_by(MOMENT).agg(
        pl.col("community", "subreddit", "now").first(),
        pl.col(*WRITTEN, "thread_votes", "top_level").mean(),
        **own_votes(starting_score),
        first_at=pl.col("at").first(),
        votes_in_thread=(votes - pl.col("thread_votes")).mean(),
        votes_in_week=(votes - pl.col("week_votes")).mean(),
        tenure=log_hours(ago.max()),
        last_gap=log_hours(gap.last()),
        longest_gap=log_hours(gap.max()),
        days=pl.col("new_day").sum().log(),
        **{f"days_{days}": (pl.col("new_day") & (ago <= days * DAY)).sum().log1p() for days in (7, 30)},
        visits=((gap.fill_null(DAY) > HOUR) & (ago <= 30 * DAY)).sum().log1p(),
        threads=pl.col("new_thread").sum().log(),
        **{f"threads_{days}": (joined & (ago <= days * DAY)).sum().log1p() for days in (1, 7, 30)},
        recent_threads=(joined * fading()).sum().log1p(),
        thread_rate=(joined.sum() / (ago.max() / DAY + 1)).log1p(),
        posts=pl.col("posts").last().log1p(),
        own_threads=pl.col("own_thread").mean(),
        last_own_thread=pl.col("own_thread").last(),
        last_top_level=pl.col("top_level").last(),
        position=pl.col("position").log1p().mean(),
        last_position=pl.col("position").last().log1p(),
        thread_age=log_hours(pl.col("thread_age")).mean(),
        last_thread_age=log_hours(pl.col("thread_age").last()),
        momentum=momentum.last(),
        own_momentum=(pl.col("own_thread") * momentum).last(),
        answer_delay=log_hours(pl.col("parent_age")).mean(),
        answered_users=(pl.col("new_partner") & to_another).sum().log1p(),
        answered_activity=pl.when(to_another).then(pl.col("parent_comments").log1p()).mean(),
        company=(pl.col("company") * pl.col("new_thread")).sum().log1p(),
        length=pl.col("words").log1p().mean(),
    )


def _reply_features(known: pl.DataFrame) -> pl.DataFrame:
    reply = pl.col("replies").struct
    drawn = (
        known.select(*MOMENT, "nth", "now", "replies")
        .explode("replies")
        .select(*MOMENT, "nth", "now", *(reply.field(n) for n in ("at", "comments", "karma")), by=reply["user_id"])
        .filter((pl.col("at") < pl.col("now")) & pl.col("by").ne_missing(pl.col("user_id")))
        .sort(*MOMENT, "at", "by", "comments")
    )
    answered = known.select(*MOMENT, by="parent_user", mutual=True).unique()
    by = pl.col("by")
    return (
        drawn.join(answered, [*MOMENT, "by"], "left", maintain_order="left")
        .group_by(MOMENT)
        .agg(
            replies=pl.len().log1p(),
            replied_to=pl.col("nth").n_unique() / pl.col("k").first(),
            replier_activity=pl.col("comments").log1p().mean(),
            replier_karma=signed_log(pl.col("karma")).mean(),
            repliers=by.drop_nulls().n_unique().log1p(),
            mutual_ties=by.filter("mutual").n_unique().log1p(),
        )
    )


def with_votes_so_far(known: pl.DataFrame) -> pl.DataFrame:
    """Scores from the votes cast before the moment's day. Other users' scores are final ones, and are left out."""
    vote = pl.col("dated_votes").struct
    cast = (
        known.select(*MOMENT, "nth", "now", "dated_votes")
        .explode("dated_votes")
        .filter(vote["day"] < pl.col("now") // DAY)
        .group_by(*MOMENT, "nth")
        .agg(score=vote["value"].sum())
    )
    rescored = known.drop("score").join(cast, [*MOMENT, "nth"], "left", maintain_order="left")
    unknown = dict.fromkeys(("thread_votes", "week_votes"), pl.lit(None, pl.Float64))
    return rescored.with_columns(pl.col("score").fill_null(0), **unknown)


def _timestamp(seconds: str) -> pl.Expr:
    return pl.from_epoch(seconds, "s").dt.replace_time_zone("UTC")


def features(early: pl.DataFrame, writing: pl.DataFrame, weeks: pl.DataFrame, starting_score: int) -> pl.DataFrame:
    """Rows of `NEWCOMERS`, from the users' `threads.IN_THREAD` and `texts.WRITING`, and `past_weeks`."""
    comments = (
        _with_writing(early.with_columns(day=pl.col("at") // DAY), writing)
        .join(weeks, ["community", "day"], "left")
        .sort("user_id", "nth")
        .with_columns(
            gap=pl.when(pl.col("nth") > 1).then(pl.col("at").diff()),
            new_thread=pl.struct("user_id", "thread").is_first_distinct(),
            new_day=pl.struct("user_id", "day").is_first_distinct(),
            new_partner=pl.struct("user_id", "parent_user").is_first_distinct(),
        )
    )
    # Each moment sees the comments up to its own, and nothing else: no feature can look ahead.
    moments = comments.filter("is_moment").select("user_id", k="nth", now="at")
    known = moments.join(comments, "user_id", maintain_order="left_right").filter(pl.col("nth") <= pl.col("k"))
    counts, from_replies = pl.col("replies", "replied_to", "repliers", "mutual_ties"), _reply_features(known)
    if "dated_votes" in known.columns:
        known, from_replies = with_votes_so_far(known), from_replies.with_columns(replier_karma=None)
    return (
        _own_features(known, starting_score)
        .join(from_replies, MOMENT, "left")
        .with_columns(counts.fill_null(0), created_at=_timestamp("now"), first_at=_timestamp("first_at"))
        # Rounding hides the last bits, which depend on the order of a sum.
        .with_columns(pl.col(*FEATURES).cast(pl.Float64).round(7))
        .select(*NEWCOMERS.columns)
    )


def past_weeks(days: pl.DataFrame) -> pl.DataFrame:
    """From `sampling.daily_votes`, a community's mean votes over the 7 whole days before each day."""
    weeks = days.sort("community", "day").rolling("day", period="7i", closed="left", group_by="community")
    return weeks.agg(week_votes=(pl.col("votes").sum() / pl.col("scored").sum() / MILLION).fill_nan(None))


def features_task(early: pa.Table, writing: pa.Table, days: pa.Table, starting_score: int) -> pa.Table:
    rows = features(pl.DataFrame(early), pl.DataFrame(writing), past_weeks(pl.DataFrame(days)), starting_score)
    return rows.to_arrow().cast(NEWCOMERS.arrow_schema)
