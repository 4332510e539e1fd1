"""The ways that rows reach the driver. Each caller states its bound, or takes them a batch at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds

from repstudy.errors import StudyError
from repstudy.lake.store import Lake
from repstudy.lake.table import Table

if TYPE_CHECKING:
    import pandas as pd
    from pyspark.sql import DataFrame

LARGEST_JAVA_INT = 2**31 - 1


def _bounded(rows: pa.Table, limit: int, source: str) -> pd.DataFrame:
    if rows.num_rows > limit:
        raise StudyError(f"An extract of {source} has more than its limit of {limit:,} rows.")
    # The steps that run beside this one fill the cores already.
    return rows.to_pandas(use_threads=False)


def _dataset(lake: Lake, table: Table) -> ds.Dataset:
    paths = [file.location.path for file in lake.files(table)]
    return ds.dataset(paths, table.arrow_schema, "parquet", lake.root.filesystem)


def collect(frame: DataFrame, limit: int) -> pd.DataFrame:
    """The result of a Spark query, in no set order."""
    return _bounded(frame.limit(min(limit + 1, LARGEST_JAVA_INT)).toArrow(), limit, ", ".join(frame.columns))


def scan(
    lake: Lake, table: Table, limit: int, where: pc.Expression | None = None, columns: Sequence[str] | None = None
) -> pd.DataFrame:
    """Stored rows, in no set order, without Spark: for small tables and narrow filters it saves a job."""
    rows = _dataset(lake, table).head(limit + 1, columns=columns and list(columns), filter=where)
    return _bounded(rows, limit, table.name)


def batches(
    lake: Lake, table: Table, columns: Sequence[str], where: pc.Expression | None = None
) -> Iterator[pa.RecordBatch]:
    """Stored rows, without Spark, for a caller that keeps only a summary, or knows them to be few."""
    return iter(_dataset(lake, table).to_batches(columns=list(columns), filter=where))


def count_rows(lake: Lake, table: Table, where: pc.Expression) -> int:
    return int(_dataset(lake, table).count_rows(filter=where))
