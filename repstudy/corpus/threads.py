"""The task that sets each newcomer's first comments in their threads. It needs whole threads, and no text."""

import polars as pl

from repstudy.corpus.context import BY_ID

REPLY = "struct<at: long, user_id: long, comments: long, karma: long, low_scored: boolean>"
IN_THREAD = f"""community string, user_id long, nth long, comment long, thread long, parent long, at long,
    score long, posts long, position long, company long, thread_votes double, thread_age long, under_post boolean,
    own_thread boolean, parent_user long, parent_comments long, parent_age long, replies array<{REPLY}>,
    subreddit string, is_moment boolean, last_moment long"""


def signed_log(values: pl.Expr) -> pl.Expr:
    return values.sign() * values.abs().log1p()


def _in_order(comments: pl.DataFrame) -> pl.DataFrame:
    """The `chosen` ones, with what came before them in their `place`."""
    earlier = {
        "position": pl.col("comment").is_not_null(),
        "company": pl.struct("place", "user_id").is_first_distinct() & pl.col("user_id").is_not_null(),
        "votes": signed_log(pl.col("score")).fill_null(0),
        "voted": pl.col("score").is_not_null(),
    }
    placed = comments.drop_nulls("place").sort("place", "at", *BY_ID).with_columns(**earlier)
    summed = placed.with_columns(
        pl.col(*earlier).cum_sum().shift(1, fill_value=0).over("place"), opened=pl.col("at").first().over("place")
    )
    return pl.concat([summed.filter("chosen"), comments.filter("chosen", pl.col("place").is_null())], how="diagonal")


def _first_of_each_id(rows: pl.DataFrame) -> pl.DataFrame:
    """Rows that share an id but not a time or an author all stay in the lake, and a comment answers only one."""
    return rows.sort("at", "user_id", "nth").unique(["place", "comment"], keep="first")


def in_threads(history: pl.DataFrame) -> pl.DataFrame:
    """The `IN_THREAD` of the chosen users' first comments, from rows of `standing.Choice.marked`.

    All but `replies` was there when the comment was written. Each reply carries its time, for the caller to cut at.
    """
    # A place is a thread as one community sees it.
    history = history.with_columns(place=pl.col("thread") ^ pl.col("community").to_physical().cast(pl.Int64))
    comments = history.filter(~pl.col("is_post"))
    early = _in_order(comments)
    posts = _first_of_each_id(history.filter("is_post")).select("place", post_user="user_id", post_at="at")
    answered_comments = comments.join(early.select("place", comment="parent"), ["place", "comment"], "semi")
    parents = _first_of_each_id(answered_comments).select(
        "place", parent="comment", parent_user="user_id", parent_comments="nth", parent_at="at"
    )
    replies = (
        comments.join(early.select("place", parent="comment"), ["place", "parent"], "semi")
        .sort("at", *BY_ID)
        .group_by("place", comment="parent")
        .agg(replies=pl.struct("at", "user_id", comments="nth", karma="karma", low_scored="low_scored"))
    )
    posted, answered = pl.col("post_at") <= pl.col("at"), pl.col("parent_at") <= pl.col("at")
    return (
        early.join(posts, "place", "left")
        .join(parents, ["place", "parent"], "left")
        .join(replies, ["place", "comment"], "left")
        .select(
            pl.col("community").cast(pl.String),
            *("user_id", "nth", "comment", "thread", "parent", "at", "score", "posts"),
            pl.col("position", "company").cast(pl.Int64),
            (pl.col("votes") / pl.col("voted")).fill_nan(None).alias("thread_votes"),
            (pl.col("at") - pl.when(posted).then("post_at").otherwise("opened")).alias("thread_age"),
            posted.fill_null(False).alias("under_post"),
            (posted & (pl.col("post_user") == pl.col("user_id"))).fill_null(False).alias("own_thread"),
            pl.when(answered).then(pl.col("parent_user", "parent_comments")),
            pl.when(answered).then(pl.col("at") - pl.col("parent_at")).alias("parent_age"),
            "replies",
            pl.col("subreddit").cast(pl.String),
            *("is_moment", "last_moment"),
        )
    )
