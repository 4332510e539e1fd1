"""How the user wants Spark started."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import javaproperties

from repstudy import storage
from repstudy.errors import InputError
from repstudy.spark.sizing import largest_heap_bytes

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

DELTA_CONNECTOR = {
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "spark.databricks.delta.snapshotPartitions": "1",
}


def read_properties(path: str | Path) -> dict[str, str]:
    """Spark settings, read as Spark reads them."""
    try:
        settings = javaproperties.loads(Path(path).read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read the Spark settings in {path}: {error}") from None
    return {key: value.strip(" \t") for key, value in settings.items()}


def write_properties(settings: Mapping[str, str], path: Path) -> None:
    path.write_text(javaproperties.dumps(settings, timestamp=False), "utf-8")


@dataclass(frozen=True)
class SparkOptions:
    """Never stored with a study or shown, since `settings` may hold keys."""

    master: str | None = None
    settings: Mapping[str, str] = field(default_factory=dict, repr=False)
    session: SparkSession | None = None
    """The user's own, which makes the other two needless."""
    records_classes: bool = False
    """Whether the JVM will meet enough of Spark's classes to make a `class_archive` of them."""

    @classmethod
    def read(
        cls, master: str | None = None, conf: Iterable[str] = (), properties_file: str | Path | None = None
    ) -> SparkOptions:
        """From spark-submit's options of the same names, with its order of precedence."""
        homes = [os.environ.get("SPARK_CONF_DIR"), f"{os.environ.get('SPARK_HOME')}/conf"]
        defaults = [path for home in homes if home and (path := Path(home) / "spark-defaults.conf").is_file()]
        settings = read_properties(defaults[0]) if defaults else {}
        settings |= read_properties(properties_file) if properties_file else {}
        for pair in conf:
            key, equals, value = pair.partition("=")
            if not equals:
                raise InputError("--conf takes KEY=VALUE.")
            settings[key] = value
        return cls(master or settings.get("spark.master"), settings)

    @classmethod
    def for_notebooks(cls, session: SparkSession | None = None, master: str | None = None) -> SparkOptions:
        """A notebook's JVM outlives one study: it gets Delta's connector, and room for a larger study.

        Storage follows these options from here on, so call this before any URI is read.
        """
        found = cls.read(master)
        room = {"spark.driver.memory": f"{largest_heap_bytes() >> 20}m"}
        # Workers that outlived a run would still hold a plug-in's module after it is edited.
        fresh_workers = {"spark.sql.artifact.isolation.enabled": "true"}
        options = cls(found.master, {**DELTA_CONNECTOR, **room, **fresh_workers, **found.settings}, session)
        options.configure_storage()
        return options

    @property
    def is_local(self) -> bool:
        return re.fullmatch(r"local(\[.*\])?", self.master or "local") is not None

    @property
    def is_yarn(self) -> bool:
        return self.master == "yarn"

    @property
    def has_remote_driver(self) -> bool:
        return self.settings.get("spark.submit.deployMode") == "cluster"

    def configure_storage(self) -> None:
        """Have every storage client follow these settings, or those of the Spark that is running already."""
        given = {key.removeprefix("spark.hadoop."): value for key, value in self.settings.items()}
        if "pyspark" in sys.modules or is_submitted():
            from repstudy.spark.access import running_settings

            given |= running_settings(self.session)
        storage.configure(given)


def is_submitted() -> bool:
    """Whether spark-submit started this process."""
    return "PYSPARK_GATEWAY_PORT" in os.environ
