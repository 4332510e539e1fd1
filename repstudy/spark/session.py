"""The Spark session, whether started here, by spark-submit, or by the user."""

import atexit
import os
import signal
import subprocess
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkRuntimeError
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession
from pyspark.sql.utils import is_remote

from repstudy.errors import InputError, StudyError
from repstudy.spark import access, class_archive, jars, sizing, versions
from repstudy.spark.java import java
from repstudy.spark.options import SparkOptions, is_submitted, write_properties
from repstudy.spark.settings import REQUIRED_SQL, SMALL_SQL, TUNED_SQL, launch_settings
from repstudy.storage import Location

# Each Python task has one core, so its libraries must not start a thread for every core.
# Polars gets a second, which takes up an idle core while the last of a few large files is read.
TASK_THREADS = {"POLARS_MAX_THREADS": "2", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# Otherwise glibc hands each freed block of a dump back to the kernel, and faults it in again for the next.
KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TOP_PAD_": str(64 << 20)}
# Spark sets this for SQL tasks alone, and keeps a pool of Python workers for each environment.
ONE_POOL = {"SPARK_SIMPLIFIED_TRACEBACK": "1"}
# Otherwise adaptive execution merges partitions down to the cores that happen to be present.
LEAST_COALESCED = "spark.sql.adaptive.coalescePartitions.minPartitionNum"


def _launch(settings: Mapping[str, str], log: Path) -> None:
    java()
    log.parent.mkdir(parents=True, exist_ok=True)
    # Settings go by a private file, since other users of the machine can read a command line.
    with tempfile.NamedTemporaryFile("w") as file, log.open("wb") as output:
        write_properties(settings, Path(file.name))
        os.environ["PYSPARK_SUBMIT_ARGS"] = f"--properties-file '{file.name}' pyspark-shell"
        try:
            gateway = launch_gateway(popen_kwargs={"stdout": output, "stderr": output})
        except PySparkRuntimeError:
            ending = "\n".join(log.read_text(errors="replace").splitlines()[:5])
            raise StudyError(f"Spark did not start:\n{ending}\nIts log is {log}") from None
        finally:
            del os.environ["PYSPARK_SUBMIT_ARGS"]
    SparkContext._ensure_initialized(gateway=gateway)


def _new_session(options: SparkOptions, comments: int, log: Path, out: Location | None) -> SparkSession:
    if options.has_remote_driver and not is_submitted():
        raise InputError("A driver on the cluster is started with ./spark-submit.sh --deploy-mode cluster.")
    if not is_submitted() and SparkContext._gateway is None:
        versions.choose_spark(options.is_local)
        _launch(launch_settings(options, comments, out), log)
    conf = SparkConf()
    # Under spark-submit the JVM is up, and has not seen what the job itself asks for, such as Delta's connector.
    for key, value in options.settings.items():
        conf.setIfMissing(key, value)
    interrupt = signal.getsignal(signal.SIGINT)
    context = SparkContext(appName="repstudy", conf=conf)
    # PySpark's handler calls the JVM from within the signal, which can break the call that it interrupts.
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, interrupt)
    context.pythonExec = context.getConf().get("spark.pyspark.python", context.pythonExec)
    context.environment.update(TASK_THREADS | KEEP_FREED_MEMORY | ONE_POOL)
    return SparkSession(context)


def start(
    options: SparkOptions, comments: int, log: Path, out: Location | None = None, inputs: Sequence[Location] = ()
) -> SparkSession:
    """The running session, or else a new one sized for about this many comments. It can reach `out` and `inputs`."""
    if is_remote():
        raise InputError("repstudy needs a classic SparkSession; Spark Connect has no RDDs.")
    if options.session is not None or SparkContext._active_spark_context is not None:
        spark = options.session or SparkSession.builder.getOrCreate()
    else:
        spark = _new_session(options, comments, log, out)
    versions.require_same_spark(spark.version)
    access.provide_class(spark, "org.graphframes.GraphFrame", jars.GRAPHFRAMES)
    if out:
        access.grant(spark, out, inputs)
    return spark


def _end_recording_jvm(context: SparkContext, jvm: subprocess.Popen[bytes], note: Callable[[str], None]) -> None:
    """A container or a batch job that ends with Python would kill it half-way."""
    note("Saving Spark's classes, so that later runs start sooner.")
    context.stop()
    with suppress(subprocess.TimeoutExpired):
        jvm.communicate(timeout=class_archive.MOST_WRITING_SECONDS)


def keep_classes(spark: SparkSession, note: Callable[[str], None]) -> None:
    """If the JVM is recording a `class_archive`, have it write one when Python exits."""
    context = spark.sparkContext
    folder = context.getConf().get(class_archive.RECORDED_IN)
    if folder and class_archive.keep_archive(Path(folder)):
        atexit.register(_end_recording_jvm, context, context._gateway.proc, note)  # type: ignore[union-attr]


def study_session(spark: SparkSession, comments: int) -> SparkSession:
    """A session of the study's own on the same cluster, so that the user's SQL settings stay as they are."""
    context, session = spark.sparkContext, spark.newSession()
    cores, given = context.defaultParallelism, dict(context.getConf().getAll())
    tuned = dict(TUNED_SQL)
    if not access.is_local(spark) and "spark.default.parallelism" not in given:
        cores = sizing.cluster_parallelism(comments, cores)
        tuned |= dict.fromkeys((sizing.PARALLELISM, LEAST_COALESCED), str(cores))
    partitions = sizing.partitions(comments, cores)
    tuned |= {"spark.sql.shuffle.partitions": str(partitions)} | (SMALL_SQL if partitions == 1 else {})
    for key, value in ({key: value for key, value in tuned.items() if key not in given} | REQUIRED_SQL).items():
        session.conf.set(key, value)
    return session
