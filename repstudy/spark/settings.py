"""The Spark settings that a study starts from. Whatever the user sets wins."""

import getpass
import os
import sys
import tempfile
from pathlib import Path

from repstudy.spark import jars, sizing
from repstudy.spark.class_archive import archive_settings
from repstudy.spark.options import SparkOptions
from repstudy.spark.versions import is_installed_spark, spark_series
from repstudy.storage import Location

# Below this, optimising compilation takes more of a small machine's time than it gives back.
QUICK_JIT_COMMENTS = 500_000
# Above it, only far hotter code than usual is optimised: that of the rows, and not the planner's.
LATE_JIT = (
    "-XX:Tier4InvocationThreshold=100000 -XX:Tier4MinInvocationThreshold=20000 "
    "-XX:Tier4CompileThreshold=150000 -XX:Tier4BackEdgeThreshold=400000"
)
# Below this, the shuffles' files stay in memory anyway.
COMPRESSED_SHUFFLE_COMMENTS = 3_000_000
# The plans and lineages of iterative jobs are deep.
DEEP_STACK = "-Xss16m"
# Spark checks the bounds of what it hands to Arrow already.
UNCHECKED_ARROW = "-Darrow.enable_unsafe_memory_access=true -Darrow.enable_null_check_for_get=false"

# The results depend on these.
REQUIRED_SQL = {
    "spark.sql.ansi.enabled": "true",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
    "spark.sql.parquet.datetimeRebaseModeInRead": "CORRECTED",
    "spark.sql.files.ignoreCorruptFiles": "false",
    "spark.sql.files.ignoreMissingFiles": "false",
}

TUNED_SQL = {
    "spark.sql.execution.arrow.maxRecordsPerBatch": "131072",
    # At any other value Spark measures the whole batch again after each row.
    "spark.sql.execution.arrow.maxBytesPerBatch": str(2**31 - 1),
    "spark.sql.sources.parallelPartitionDiscovery.threshold": "1000",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.objectHashAggregate.sortBased.fallbackThreshold": "500000",
    "spark.sql.inMemoryColumnarStorage.compressed": "false",
    "spark.sql.join.preferSortMergeJoin": "false",
    # Up to this many of a group's first rows, each task picks its own before one task sorts them.
    "spark.sql.optimizer.windowGroupLimitThreshold": "1000000",
    "spark.sql.ui.explainMode": "simple",
    "spark.sql.icu.caseMappings.enabled": "false",
}

# With one partition there is nothing to adapt, and compiling a query takes longer than running it.
# A broadcast is a job of its own, and Spark's guess of a join's size must not make it shuffle one partition.
SMALL_SQL = {
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.autoBroadcastJoinThreshold": "-1",
    "spark.sql.maxSinglePartitionBytes": str(2**63 - 1),
}

EVERYWHERE = {
    "spark.serializer": "org.apache.spark.serializer.KryoSerializer",
    "spark.kryo.referenceTracking": "false",
    "spark.ui.showConsoleProgress": "false",
    # Steps run side by side, and would push the code of Pregel's rounds out of Spark's cache of 100.
    "spark.sql.codegen.cache.maxEntries": "2000",
    # Otherwise each operation on a column walks Python's stack and makes several more calls to the JVM.
    "spark.python.sql.dataFrameDebugging.enabled": "false",
    "spark.hadoop.mapreduce.fileoutputcommitter.marksuccessfuljobs": "false",
    # Spark's own pattern misses Azure's account keys.
    "spark.redaction.regex": "(?i)secret|password|token|access[.]?key|account[.]key",
}

YARN_DRIVER = {
    # A container's home is /home, which nobody may write to.
    "spark.yarn.appMasterEnv.XDG_CACHE_HOME": "{{PWD}}/cache",
    # The driver's Python holds extracts and fits models.
    "spark.driver.minMemoryOverhead": "3g",
    # The input is surveyed before Spark is asked for.
    "spark.yarn.am.waitTime": "1h",
    # A second attempt would only meet the same bad input, or the first one's lease.
    "spark.yarn.maxAppAttempts": "1",
}

# The user's entries are added to the study's own.
LISTS = {
    **dict.fromkeys(("spark.driver.defaultJavaOptions", "spark.executor.defaultJavaOptions"), " "),
    **dict.fromkeys(("spark.jars", "spark.archives", "spark.yarn.dist.jars", "spark.yarn.dist.archives"), ","),
    **dict.fromkeys(
        ("spark.driver.extraClassPath", "spark.executorEnv.PYTHONPATH", "spark.yarn.appMasterEnv.PYTHONPATH"),
        os.pathsep,
    ),
}


def _on_one_machine(options: SparkOptions, comments: int, class_path: list[Path]) -> dict[str, str]:
    heap = sizing.heap_bytes(comments) >> 20
    java = [DEEP_STACK, UNCHECKED_ARROW, "-XX:+UseParallelGC", "-XX:InitialRAMPercentage=15", "-XX:-UsePerfData"]
    if sys.platform == "linux":
        java.append("-XX:+UseTransparentHugePages")
    java.append("-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m" if comments < QUICK_JIT_COMMENTS else LATE_JIT)
    archive_options, recording = archive_settings(options, class_path)
    return recording | {
        "spark.driver.memory": f"{heap}m",
        "spark.driver.defaultJavaOptions": " ".join([*java, *archive_options]),
        "spark.driver.extraClassPath": os.pathsep.join(map(str, class_path)),
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.broadcast.compress": "false",
        "spark.shuffle.compress": str(comments >= COMPRESSED_SHUFFLE_COMMENTS).lower(),
        "spark.shuffle.checksum.enabled": "false",
        # Otherwise each session has Python workers and compiled code of its own.
        "spark.sql.artifact.isolation.enabled": "false",
        "spark.local.dir": tempfile.gettempdir(),
        **({"spark.python.daemon.module": "repstudy.spark.daemon"} if is_installed_spark() else {}),
        "spark.executorEnv.PYTHONPATH": str(Path(__file__).parents[2]),
        "spark.pyspark.python": sys.executable,
    }


def _on_a_cluster(options: SparkOptions, class_path: list[Path]) -> dict[str, str]:
    from repstudy.spark.shipping import shipping_settings

    uris = ",".join(path.as_uri() for path in class_path)
    settings = {
        "spark.driver.memory": "4g",
        "spark.driver.defaultJavaOptions": DEEP_STACK,
        "spark.executor.defaultJavaOptions": f"{DEEP_STACK} {UNCHECKED_ARROW}",
        # Python tasks live outside the heap, and Spark's default leaves them a tenth of it.
        "spark.executor.minMemoryOverhead": "3g",
        # An executor may have no home, and the unpacked package may be read-only.
        "spark.executorEnv.NUMBA_CACHE_DIR": "numba-cache",
        # On Java 25 a task's thread does not inherit Spark's user, and would write to HDFS as the container's.
        "spark.executorEnv.HADOOP_USER_NAME": hadoop_user(),
        # YARN delivers what is in spark.jars, and then Spark does so again.
        "spark.yarn.dist.jars" if options.is_yarn else "spark.jars": uris,
        **shipping_settings(options),
    }
    if options.has_remote_driver:
        return settings | YARN_DRIVER | {"spark.yarn.appMasterEnv.HADOOP_USER_NAME": hadoop_user()}
    return settings | {"spark.driver.extraClassPath": os.pathsep.join(map(str, class_path))}


def hadoop_user() -> str:
    return os.environ.get("HADOOP_USER_NAME") or getpass.getuser()


def launch_settings(options: SparkOptions, comments: int, out: Location | None) -> dict[str, str]:
    """Everything that a new JVM needs, the user's settings included."""
    # Any other driver adds a store's connector once it has seen that its Spark has none.
    connectors = jars.connectors(out.scheme) if out and options.has_remote_driver else {}
    class_path = jars.jars(jars.core() | connectors)
    own = _on_one_machine(options, comments, class_path) if options.is_local else _on_a_cluster(options, class_path)
    if options.is_local and (out is None or out.is_local):
        # No checksum files beside the Parquet. The object stores' upload buffers accept only the usual class.
        own["spark.hadoop.fs.file.impl"] = "org.apache.hadoop.fs.RawLocalFileSystem"
    if spark_series() == "4.0":
        # Its pandas API refuses ANSI mode. The steps' own session keeps that mode on.
        own["spark.sql.ansi.enabled"] = "false"
    settings = {
        **EVERYWHERE,
        **own,
        **options.settings,
        "spark.master": options.master or sizing.local_master(comments),
    }
    # An empty value undoes that of a cluster's spark-defaults.conf.
    settings["spark.pyspark.python"] = settings["spark.pyspark.python"] or own["spark.pyspark.python"]
    for key, separator in LISTS.items():
        if own.get(key) and options.settings.get(key):
            settings[key] = own[key] + separator + options.settings[key]
    return settings
