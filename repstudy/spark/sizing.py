"""Memory and partitions, sized to the machine and the input."""

from __future__ import annotations

import math
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

import psutil

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

MEMORY_LIMITS = ("/sys/fs/cgroup/{}/memory.max", "/sys/fs/cgroup/memory/{}/memory.limit_in_bytes")
GIB = 1 << 30
# What the Python processes hold at their largest. A task grows with the largest community, up to the budgets.
DRIVER_BYTES, TASK_BYTES, TASK_BYTES_A_COMMENT, LARGEST_TASK_BYTES = 2 * GIB, GIB // 2, 70, 4 * GIB
COMMENTS_PER_PARTITION = 1_000_000
# Below this, one partition is quicker than two.
SMALL_COMMENTS = 100_000
# Work is cut for at most this many cores that a cluster does not have yet.
MOST_EXPECTED_CORES = 512
PARALLELISM = "spark.sql.leafNodeDefaultParallelism"


def machine_memory() -> int:
    """Bytes of memory, within the limit of the container or the batch job if there is one."""
    own = Path("/proc/self/cgroup")
    groups = [PurePosixPath(line.split(":", 2)[2]) for line in own.read_text().splitlines()] if own.exists() else []
    folders = {folder for group in groups for folder in (group, *group.parents)}
    limits = [Path(place.format(folder)) for folder in folders for place in MEMORY_LIMITS]
    texts = [path.read_text().strip() for path in limits if path.exists()]
    return min([psutil.virtual_memory().total, *(int(text) for text in texts if text.isdigit())])


def largest_heap_bytes() -> int:
    """For a JVM that is driver and executor both. Python tasks need the rest of the memory."""
    return max(GIB, int(0.4 * machine_memory()))


def heap_bytes(comments: int) -> int:
    return min(largest_heap_bytes(), 3 * GIB + 250 * comments)


def local_master(comments: int) -> str:
    """Every core, unless the memory beside the heap and the driver's Python cannot hold a task for each."""
    # Unlike Python's own, it heeds the share of the cores that a job or a container is given.
    from joblib import cpu_count

    task = min(TASK_BYTES + TASK_BYTES_A_COMMENT * comments, LARGEST_TASK_BYTES)
    tasks = max(2, (machine_memory() - heap_bytes(comments) - DRIVER_BYTES) // task)
    return f"local[{tasks}]" if tasks < cpu_count() else "local[*]"


def cluster_parallelism(comments: int, cores: int) -> int:
    """As many tasks at once as the data can keep busy: `cores` counts only the executors that have come so far."""
    return max(cores, min(MOST_EXPECTED_CORES, math.ceil(comments / SMALL_COMMENTS)))


def parallelism(spark: SparkSession) -> int:
    """How many tasks at once to plan for."""
    return int(spark.conf.get(PARALLELISM, None) or spark.sparkContext.defaultParallelism)


def partitions(comments: int, cores: int) -> int:
    """Whole rounds of tasks, none above about a million comments."""
    if comments < SMALL_COMMENTS:
        return 1
    return cores * math.ceil(comments / COMMENTS_PER_PARTITION / cores)
