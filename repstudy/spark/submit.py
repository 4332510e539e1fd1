"""The work of spark-submit.sh: call spark-submit with the jars, the package and the settings added."""

import argparse
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from repstudy.errors import InputError, StudyError
from repstudy.spark.failures import last_cause
from repstudy.spark.java import java
from repstudy.spark.options import SparkOptions, write_properties
from repstudy.spark.settings import launch_settings
from repstudy.spark.versions import home_version, spark_home
from repstudy.storage import Location, resolved_settings
from repstudy.storage.location import URI

USAGE = "usage: ./spark-submit.sh [spark-submit options] jobs/STAGE.py [the stage's arguments]"
# On the command line these would replace the study's own values instead of adding to them.
AS_SETTINGS = {
    "--jars": "spark.jars",
    "--files": "spark.files",
    "--archives": "spark.archives",
    "--driver-class-path": "spark.driver.extraClassPath",
    "--driver-memory": "spark.driver.memory",
    "--deploy-mode": "spark.submit.deployMode",
}
BYTES_A_COMMENT = 300
REFUSAL = re.compile(r'^Exception in thread "main" (?!.*(?:finished with failed|application exited))(.*)', re.M | re.S)


def split_arguments(arguments: list[str]) -> tuple[SparkOptions, list[str], list[str]]:
    """The Spark settings, spark-submit's other options, and the job with its arguments."""
    jobs = [i for i, word in enumerate(arguments) if word.endswith(".py") and "--py-files" not in arguments[i - 1 : i]]
    if not jobs:
        raise InputError(USAGE)
    if not Path(arguments[jobs[0]]).is_file():
        raise InputError(f"There is no job {arguments[jobs[0]]}.")
    reader = argparse.ArgumentParser("spark-submit.sh", add_help=False, allow_abbrev=False)
    reader.add_argument("--master")
    reader.add_argument("--properties-file")
    reader.add_argument("--conf", "-c", action="append", default=[])
    for flag, key in AS_SETTINGS.items():
        reader.add_argument(flag, dest="conf", action="append", type=f"{key}={{}}".format)
    known, others = reader.parse_known_args(arguments[: jobs[0]])
    return SparkOptions.read(known.master, known.conf, known.properties_file), others, arguments[jobs[0] :]


def _expected_comments(job: list[str]) -> int:
    """The JVM is sized before the job reads its arguments, so go by the size of the local paths among them."""
    paths = [path for word in job[1:] if (path := Path(word.removeprefix("--out="))).exists()]
    files = [file for path in paths for file in (path, *path.rglob("*")) if file.is_file()]
    unknown = any("://" in word or "*" in word for word in job)
    return sys.maxsize if unknown else sum(file.stat().st_size for file in files) // BYTES_A_COMMENT


def _out(job: list[str]) -> Location | None:
    reader = argparse.ArgumentParser(add_help=False, exit_on_error=False)
    reader.add_argument("--out", nargs="?")
    given = reader.parse_known_args(job[1:])[0].out
    return Location.parse(given) if given else None


@contextmanager
def _spark_submit(settings: dict[str, str], arguments: list[str], log: Path) -> Iterator[subprocess.Popen[bytes]]:
    # Settings go by a private file, since other users of the machine can read a command line.
    with tempfile.NamedTemporaryFile("w") as file, log.open("ab") as output:
        write_properties(settings, Path(file.name))
        command = [str(spark_home() / "bin" / "spark-submit"), "--properties-file", file.name, *arguments]
        # The job's own output comes by stdout, and Spark's log by stderr.
        environment = os.environ | {"REPSTUDY_SPARK_LOG": str(log), "SPARK_HOME": str(spark_home())}
        process = subprocess.Popen(command, stderr=output, env=environment)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda received, _: process.send_signal(received))
        yield process


def _with_remote_driver(settings: dict[str, str], others: list[str], job: list[str], out: Location, log: Path) -> int:
    from repstudy.spark.yarn_driver import submitter

    # The driver has neither this environment nor this working folder.
    places = [out, *(Location.parse(word) for word in job[1:] if URI.match(word))]
    settings = {f"spark.hadoop.{key}": value for key, value in resolved_settings(places).items()} | settings
    files = [Path(job[0]).absolute().as_uri(), settings.pop("spark.files", "")]
    settings["spark.yarn.dist.files"] = ",".join(filter(None, [*files, settings.get("spark.yarn.dist.files")]))
    settings.setdefault("spark.app.name", "repstudy")
    with (
        submitter.new_relay(out) as relay,
        _spark_submit(settings, others + submitter.job_arguments([*job, "--out", str(out)], relay), log) as process,
    ):
        return submitter.follow(process, relay, log)


def submit(arguments: list[str]) -> int:
    options, others, job = split_arguments(arguments)
    java()
    home_version()
    options.configure_storage()
    out = _out(job)
    if options.has_remote_driver and not (options.is_yarn and out):
        raise InputError("--deploy-mode cluster needs --master yarn and an --out. Elsewhere, use client mode.")
    settings = launch_settings(options, _expected_comments(job), out)
    with tempfile.NamedTemporaryFile(prefix="repstudy-spark-", suffix=".log", delete=False) as file:
        log = Path(file.name)
    if options.has_remote_driver and out:
        status = _with_remote_driver(settings, others, job, out, log)
    else:
        settings.setdefault("spark.pyspark.driver.python", sys.executable)
        with _spark_submit(settings, others + job, log) as process:
            status = process.wait()
    if status in (0, 2):
        log.unlink()
        return status
    # Spark's own refusals, such as of a master or a queue, come before the job can explain anything.
    if refusal := REFUSAL.search(log.read_text(errors="replace")):
        print(f"repstudy: {last_cause(refusal[1])}", file=sys.stderr)
    print(f"Spark's log is {log}", file=sys.stderr)
    return 1


if __name__ == "__main__":
    try:
        sys.exit(submit(sys.argv[1:]))
    except (StudyError, OSError) as error:
        print(f"repstudy: {error}", file=sys.stderr)
        sys.exit(getattr(error, "exit_status", 1))
