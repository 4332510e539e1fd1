"""The Delta logs. Spark writes a table's files, and delta-rs commits them.

Committing from the driver takes milliseconds and no Spark job, and lets Python tasks write their
own Parquet, so that text never crosses the JVM. The tables are plain Delta, for any reader.
"""

from __future__ import annotations

import json
import re
import time
import uuid
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import unquote

import pyarrow as pa

from repstudy.errors import StudyError
from repstudy.lake.cleanup import KEPT_SECONDS, delete_unused
from repstudy.lake.datafile import DataFile, write_rows
from repstudy.lake.table import Table
from repstudy.storage import Location
from repstudy.storage.lease import confirm_lease

# Tasks import this module along with others, and executors are not sent delta-rs.
if TYPE_CHECKING:
    import pandas as pd
    from deltalake import DeltaTable


def _statistics(file: DataFile) -> str:
    def bounds(values: dict[str, object], slack: timedelta) -> dict[str, object]:
        # Delta keeps times to the millisecond, so an upper bound is rounded up.
        return {
            name: (value + slack).isoformat(timespec="milliseconds") if isinstance(value, datetime) else value
            for name, value in values.items()
        }

    low, high = bounds(file.low, timedelta()), bounds(file.high, timedelta(microseconds=999))
    return json.dumps({"numRecords": file.rows, "minValues": low, "maxValues": high, "nullCount": {}})


class _Snapshot(NamedTuple):
    """What a log says, for as long as its folder has this `listing`."""

    listing: list[tuple[str, int, int]]
    version: int | None
    add_actions: list[dict[str, Any]]


class Lake:
    """The tables under one folder. One process writes at a time, under the study's lock."""

    def __init__(self, root: Location) -> None:
        self.root = root
        self.written: set[str] = set()
        self._options = root.store.delta_options
        self._snapshots: dict[str, _Snapshot] = {}

    def location(self, table: Table) -> Location:
        return self.root / table.name

    def has(self, name: str) -> bool:
        return (self.root / name / "_delta_log").exists()

    def _log(self, table: Table) -> DeltaTable | None:
        from deltalake import DeltaTable
        from deltalake.exceptions import TableNotFoundError

        if not self.has(table.name):
            return None
        try:
            log = DeltaTable(str(self.location(table)), storage_options=self._options)
        except TableNotFoundError:
            return None
        if log.protocol().min_reader_version > 1:
            raise StudyError(
                f"{self.location(table)} uses deletion vectors or column mapping, which another program turned on. "
                "Drop that feature from the table, or use a new --out."
            )
        return log

    def _snapshot(self, table: Table) -> _Snapshot:
        """A study asks a thousand times, and listing a log is far quicker than reading it."""
        entries = (self.location(table) / "_delta_log").files()
        listing = [(entry.name, info.size, info.mtime_ns) for entry, info in entries]
        known = self._snapshots.get(table.name)
        if known is None or known.listing != listing:
            log = self._log(table)
            actions = pa.table(log.get_add_actions(flatten=True)).to_pylist() if log else []
            known = self._snapshots[table.name] = _Snapshot(listing, log.version() if log else None, actions)
        return known

    def version(self, table: Table) -> int | None:
        return self._snapshot(table).version

    def files(self, table: Table) -> list[DataFile]:
        """The table's current files. None if it was never written."""
        files = [
            DataFile(
                self.location(table) / unquote(action["path"]),
                action["size_bytes"],
                action["num_records"],
                {name: action.get(f"min.{name}") for name in table.indexed},
                {name: action.get(f"max.{name}") for name in table.indexed},
            )
            for action in self._snapshot(table).add_actions
        ]
        return sorted(files, key=lambda file: file.location)

    def missing_files(self, table: Table) -> list[DataFile]:
        """The current files that are not in the table's folder, or have another size."""
        sizes = {location: info.size for location, info in self.location(table).files()}
        return [file for file in self.files(table) if sizes.get(file.location) != file.size]

    def new_folder(self, table: Table, stage: str | None = None) -> Location:
        """Where to write files that no reader sees until they are committed."""
        parent = self.location(table) / f"stage={stage}" if table.shared else self.location(table)
        return parent / f"write-{uuid.uuid4().hex}"

    def commit(self, table: Table, add: Sequence[DataFile], remove: Iterable[DataFile] = ()) -> None:
        """Add and remove files in one transaction, creating the table or bringing its columns up to date."""
        from deltalake import Schema
        from deltalake.transaction import AddAction, RemoveAction, create_table_with_add_actions

        folder, now = self.location(table), int(time.time() * 1000)

        def partition(file: DataFile) -> dict[str, str | None]:
            return {"stage": file.location.relative_to(folder).split("/")[0].split("=")[1]} if table.shared else {}

        adds = [
            AddAction(file.location.relative_to(folder), file.size, partition(file), now, True, _statistics(file))
            for file in add
        ]
        removes = [RemoveAction(file.location.relative_to(folder), True, now) for file in remove]
        partitions = ["stage"] if table.shared else []
        schema = Schema.from_arrow(pa.schema([*table.arrow_schema, *(pa.field(p, pa.string()) for p in partitions)]))
        log = self._log(table)
        confirm_lease(folder)
        self.written.add(table.name)
        # A table that is made anew may have the same listing, where a store keeps times to the second.
        self._snapshots.pop(table.name, None)
        if log is None:
            if folder.is_local:
                folder.filesystem.create_dir(folder.path)
            create_table_with_add_actions(
                str(folder), schema, adds, partition_by=partitions, storage_options=self._options
            )
            return
        stored = {field.name: field.type for field in log.schema().fields}
        if stored != {field.name: field.type for field in schema.fields} and len(removes) == len(log.file_uris()):
            # With no row left, columns may also go or change their type.
            log.create_write_transaction([*adds], "overwrite", schema, partitions)
            return
        if new_columns := [field for field in schema.fields if field.name not in stored]:
            log.alter.add_columns(new_columns)
        if adds or removes:
            log.create_write_transaction([*adds, *removes], "append", log.schema(), partitions)

    def replace(self, table: Table, files: Sequence[DataFile], stage: str | None = None) -> None:
        """Make `files` the whole table, or the partition of `stage`."""
        prefix = f"stage={stage}/" if stage else ""
        folder = self.location(table)
        old = [file for file in self.files(table) if file.location.relative_to(folder).startswith(prefix)]
        self.commit(table, files, old)
        self.clean(table)

    def replace_rows(self, table: Table, rows: pa.Table, stage: str | None = None) -> None:
        """The same, from a small table that the driver holds."""
        target = self.new_folder(table, stage) / "part-0.parquet"
        write_rows(rows.select(list(table.columns)).cast(table.arrow_schema), target)
        self.replace(table, [DataFile.describe(target, table)], stage)

    def replace_frame(self, table: Table, rows: pd.DataFrame) -> None:
        """The same, from pandas. An empty frame needs no columns."""
        schema = table.arrow_schema
        self.replace_rows(table, pa.Table.from_pandas(rows, schema, False) if len(rows) else schema.empty_table())

    def clean(self, table: Table, kept_seconds: float = KEPT_SECONDS) -> None:
        """Delete the files of killed runs, and those that left the table longer ago than this."""
        delete_unused(self.location(table), {file.location for file in self.files(table)}, kept_seconds)

    def erase_history(self, table: Table) -> None:
        """Leave only the current version: no earlier data file, and no earlier entry of the log."""
        log, folder = self._log(table), self.location(table)
        if log is None:
            return folder.delete()
        live = {file.location for file in self.files(table)}
        # The latest commit stays, so it must be one that says nothing about rows.
        log.alter.set_table_description(f"A row for each {table.row}")
        log.create_checkpoint()
        for location, _ in folder.files():
            entry = re.match(r"_delta_log/\.?(\d{20})\.", location.relative_to(folder))
            is_data = ".parquet" in location.name and location.parent.name != "_delta_log"
            if int(entry[1]) < log.version() if entry else is_data and location not in live:
                location.delete()
