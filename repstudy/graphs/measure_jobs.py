"""The Spark job of `measure` that deals communities out to tasks.

Tasks import the kernels where they run: numba takes a second and 100 MB to load, which the driver is spared.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import reduce

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from repstudy.graphs.measure_plan import PACK_SUMMARY, Budgets, Folders
from repstudy.graphs.pack_layout import LABEL, MEMBER, REPLY, USER
from repstudy.graphs.packs import packed
from repstudy.scope import Scope

SOURCES = {
    USER: ("user_id", "author", "0L", "int(comments)"),
    REPLY: ("src", "string(null)", "dst", "int(weight)"),
    MEMBER: ("user_id", "string(null)", "thread", "0"),
    LABEL: ("user_id", "string(null)", "cluster", "0"),
}


def stacked(tables: Mapping[int, DataFrame]) -> DataFrame:
    """Users, reply edges, memberships and propagated labels, by their kind in `pack_layout`, as one frame."""
    names = ("user_id", "author", "other", "count")
    frames = [
        frame.selectExpr(f"{kind}Y as kind", "community", *map("{} as {}".format, SOURCES[kind], names, strict=True))
        for kind, frame in tables.items()
    ]
    return reduce(DataFrame.union, frames)


def in_packs(rows: DataFrame, scope: Scope) -> DataFrame:
    return packed(rows, scope).withColumn("community", F.when(F.col("kind") == USER, F.col("community")))


def measured(packs: DataFrame, folders: Folders, budgets: Budgets, reduced: frozenset[tuple[str, str]]) -> DataFrame:
    """A `PACK_SUMMARY` row for each graph. The tasks write the scores themselves."""

    def task(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        from repstudy.graphs.measuring import measure_pack

        return measure_pack(batches, folders, budgets, reduced)

    return packs.mapInArrow(task, PACK_SUMMARY.ddl)
