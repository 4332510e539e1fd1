"""Spark's classes, kept in the form that the JVM holds them in, which saves seconds of each local start.

The JVM of the first study on a machine writes the archive as it exits. Later JVMs check it, and pass over one that
is unfinished or does not fit them.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from repstudy.spark.jars import jar_folder
from repstudy.spark.java import java
from repstudy.spark.options import SparkOptions
from repstudy.spark.versions import is_installed_spark, spark_home

# Java 17 does not start where it cannot record.
OLDEST_JAVA = 21
MOST_KEPT, MOST_WRITING_SECONDS = 3, 60
RECORDED_IN = "spark.repstudy.classArchive"
JAVA_VARIABLES = ("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "SPARK_SUBMIT_OPTS")
JAVA_SETTINGS = ("spark.driver.defaultJavaOptions", "spark.driver.extraJavaOptions")


def _is_plain_jvm(options: SparkOptions) -> bool:
    """An archive fits one class path, and with an agent or another archive a JVM that is given one does not start."""
    given = [*(os.environ.get(name) for name in JAVA_VARIABLES), *map(options.settings.get, JAVA_SETTINGS)]
    only_properties = all(word.startswith(("-D", "-Xlog")) for words in given if words for word in words.split())
    own_class_path = os.environ.get("SPARK_CONF_DIR") or options.settings.get("spark.driver.extraClassPath")
    return only_properties and not own_class_path and is_installed_spark() and java().release >= OLDEST_JAVA


def _folder(class_path: Sequence[Path]) -> Path:
    jars = sorted([*class_path, *(spark_home() / "jars").iterdir()])
    made_from = java(), [(jar, jar.stat().st_mtime_ns) for jar in jars]
    return jar_folder() / f"classes-{hashlib.sha256(repr(made_from).encode()).hexdigest()[:16]}"


def _options(flag: str, archive: Path) -> list[str]:
    """The JVM's remarks on the archive would otherwise come among a job's own output."""
    quoted = json.dumps(f"-XX:{flag}={archive}", ensure_ascii=False)
    return ["-Xlog:disable", "-Xlog:all=warning:stderr", quoted]


def archive_settings(options: SparkOptions, class_path: Sequence[Path]) -> tuple[list[str], dict[str, str]]:
    """The JVM's options, and the Spark settings that go with them."""
    if not _is_plain_jvm(options):
        return [], {}
    archive = _folder(class_path) / "spark.jsa"
    if archive.exists():
        return _options("SharedArchiveFile", archive), {}
    if options.records_classes and not archive.parent.exists() and os.access(jar_folder(), os.W_OK):
        return _options("ArchiveClassesAtExit", archive), {RECORDED_IN: str(archive.parent)}
    return [], {}


def keep_archive(folder: Path) -> bool:
    """Make the folder, once the JVM has met a study's classes. False if it is there already, or cannot be made.

    A JVM that exits before this writes nothing and has status 1. So that of spark-submit, whose status is the job's,
    never records.
    """
    with suppress(OSError):
        folder.mkdir()
        newest_first = sorted(folder.parent.glob("classes-*"), key=lambda one: one.stat().st_mtime, reverse=True)
        for older in newest_first[MOST_KEPT:]:
            shutil.rmtree(older, ignore_errors=True)
        return True
    return False
