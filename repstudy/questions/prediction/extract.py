"""Newcomers' features: a look at the few texts that matter, and a pass by user."""

from functools import partial

import pyarrow as pa
from pyspark.sql import Column, DataFrame, GroupedData
from pyspark.sql import functions as F

from repstudy.corpus.first_comments import first_comments, posts_if_any
from repstudy.corpus.tables import DAYS, MOST_DAYS
from repstudy.lake.datafile import WRITTEN, new_part_name, write_rows
from repstudy.lake.extracts import scan
from repstudy.questions.prediction.dated_votes import daily_votes
from repstudy.questions.prediction.early import features_task
from repstudy.questions.prediction.features import NEWCOMERS, SAMPLED_VOTES
from repstudy.questions.prediction.texts import WRITING, writing_task
from repstudy.scope.comments import hashed
from repstudy.spark.partitioning import shuffle_partitions
from repstudy.spark.schemas import arrow_schema
from repstudy.steps.run import Run

CHARACTERS_READ = 2000
# Enough groups of users to share out evenly, and to keep each one small in memory.
GROUPS_PER_PARTITION, COMMENTS_PER_GROUP = 4, 500_000
# In a larger study, the list of the texts wanted may not fit a broadcast.
MOST_COMMENTS_TO_BROADCAST = 20_000_000


def _text_key(hashed_id: Column, hashed_thread: Column, at: Column, is_post: bool = False) -> Column:
    """An id alone will not do: the rows of different files may each be numbered from 1."""
    return F.xxhash64(hashed_id, hashed_thread, at, F.lit(is_post))


def _with_text_keys(early: DataFrame) -> DataFrame:
    """`text` is a comment's own key. `prompt` is its parent's, or at top level its post's, if that came first."""
    thread, at = F.col("thread"), F.col("at")
    parent = _text_key(F.col("parent"), thread, at - F.col("parent_age"))
    post = _text_key(thread, thread, at - F.col("thread_age"), is_post=True)
    prompt = F.when(F.col("parent_age").isNotNull(), parent).when(F.col("parent").isNull() & F.col("under_post"), post)
    return early.withColumns({"text": _text_key(F.col("comment"), thread, at), "prompt": prompt})


def _writing(run: Run, early: DataFrame) -> DataFrame:
    """`WRITING` of each early comment and of what it answers, for each user whose features need it."""
    wanted = early.select("user_id", F.explode(F.array("text", "prompt")).alias("text")).dropna(subset="text")
    own_id, at = hashed("id"), F.unix_seconds("created_at")
    texts = run.counted().select(_text_key(own_id, hashed("thread_id"), at).alias("text"), "body", "words")
    if (posts := posts_if_any(run)) is not None:
        texts = texts.union(posts.select(_text_key(own_id, own_id, at, is_post=True), "title", F.lit(0)))
    strategy = "broadcast" if run.scope.comments <= MOST_COMMENTS_TO_BROADCAST else "shuffle_hash"
    described = (
        texts.where(F.col("words").isNotNull())
        .select("text", F.left("body", F.lit(CHARACTERS_READ)).alias("body"), "words")
        .join(wanted.select("text").hint(strategy), "text", "left_semi")
        .mapInArrow(partial(writing_task, schema=arrow_schema(WRITING)), WRITING)
    )
    return wanted.hint("shuffle_hash").join(described, "text", "inner")


def write_features(run: Run) -> None:
    """The tasks write the rows themselves, far quicker than the JVM would."""
    early = _with_text_keys(run.shared(first_comments).where(F.col("nth") <= F.col("last_moment")))
    count, days = shuffle_partitions(run.spark), scan(run.lake, DAYS, MOST_DAYS * len(run.scope.featured))
    votes, folder = pa.Table.from_pandas(days, DAYS.arrow_schema, preserve_index=False), run.lake.new_folder(NEWCOMERS)
    groups = max(count * GROUPS_PER_PARTITION, run.scope.comments // COMMENTS_PER_GROUP) if count > 1 else 1

    def grouped(rows: DataFrame) -> GroupedData:
        return rows.withColumn("batch", F.pmod("user_id", F.lit(groups))).repartition(count, "batch").groupBy("batch")

    starting_score = run.scope.starting_score

    def task(left: pa.Table, right: pa.Table) -> pa.Table:
        write_rows(features_task(left, right, votes, starting_score), folder / (name := new_part_name()))
        return pa.table({"file": [name]})

    # The columns of `early` would be ambiguous on both sides, unless one side's are renewed.
    writing = _writing(run, early.toDF(*early.columns))
    if run.lake.files(SAMPLED_VOTES):
        by_comment = (
            daily_votes(run).groupBy("comment").agg(F.collect_list(F.struct("day", "value")).alias("dated_votes"))
        )
        early = early.join(by_comment, "comment", "left")
    run.commit(grouped(early).cogroup(grouped(writing)).applyInArrow(task, WRITTEN), NEWCOMERS, folder)
