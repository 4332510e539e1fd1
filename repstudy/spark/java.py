"""Finding a Java that Spark runs on."""

import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path
from typing import NamedTuple

from repstudy.errors import StudyError
from repstudy.spark.versions import spark_series

OLDEST = 17
# Before Spark 4.2, its Hadoop client fails on Java 25.
NEWEST_BY_SPARK = {"4.0": 21, "4.1": 21, "4.2": 25, "4.3": 25}
ADVICE = """Spark {spark} needs Java {oldest} to {newest}. Install one, or point JAVA_HOME at it:
  Debian, Ubuntu   sudo apt install openjdk-{newest}-jre-headless    (Debian 12: openjdk-17-jre-headless)
  macOS            brew install openjdk@{newest}
  conda            conda install -c conda-forge openjdk={newest}"""


class Java(NamedTuple):
    program: str
    version: str
    release: int


@cache
def java() -> Java:
    """The one that Spark's scripts will choose."""
    spark = spark_series()
    newest = NEWEST_BY_SPARK[spark]
    advice = ADVICE.format(spark=spark, oldest=OLDEST, newest=newest)
    home = os.environ.get("JAVA_HOME")
    program = shutil.which("java", path=str(Path(home) / "bin") if home else None)
    if not program:
        raise StudyError(f"Java was not found{f' in JAVA_HOME ({home})' if home else ''}.\n{advice}")
    banner = subprocess.run([program, "-version"], capture_output=True, text=True, check=False).stderr
    match = re.search(r'version "((?:1\.)?(\d+)[^"]*)"', banner)
    if not match or not OLDEST <= int(match[2]) <= newest:
        raise StudyError(f"{program} is {f'Java {match[2]}' if match else 'not a working Java'}.\n{advice}")
    return Java(program, match[1], int(match[2]))
