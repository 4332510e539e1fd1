"""The archive of Spark's classes: who records it, and who uses it."""

import os
import subprocess
import sys

import pytest

from repstudy.spark import class_archive, jars
from repstudy.spark.class_archive import MOST_KEPT, RECORDED_IN, archive_settings, keep_archive
from repstudy.spark.java import Java, java
from repstudy.spark.options import SparkOptions

STUDY = SparkOptions(records_classes=True)
START = """
import sys
from pathlib import Path
from repstudy.spark import session
from repstudy.spark.options import SparkOptions

settings = {"spark.driver.extraJavaOptions": "-Xlog:class+load"}
spark = session.start(SparkOptions("local[1]", settings, records_classes=True), 0, Path(sys.argv[1]))
spark.sparkContext.parallelize([1]).map(str).collect()
session.keep_classes(spark, print)
"""


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in (*class_archive.JAVA_VARIABLES, "SPARK_CONF_DIR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("REPSTUDY_JARS", str(tmp_path))
    monkeypatch.setattr(class_archive, "java", lambda: Java("java", "25", 25))
    return tmp_path


def test_only_a_study_records_and_only_until_one_has_got_far_enough(folder):
    assert archive_settings(SparkOptions(), []) == ([], {})
    first, after_a_failure = (archive_settings(STUDY, []) for _ in range(2))
    assert first == after_a_failure and not list(folder.iterdir())
    keep_archive(folder / first[1][RECORDED_IN])
    assert archive_settings(STUDY, []) == ([], {})


@pytest.mark.parametrize(
    ("name", "value", "records"),
    [
        ("JAVA_TOOL_OPTIONS", "-Dhttp.proxyHost=proxy -Dhttp.proxyPort=80", True),
        ("JAVA_TOOL_OPTIONS", "-Dx=1 -javaagent:metrics.jar", False),
        ("SPARK_CONF_DIR", "conf", False),
        ("spark.driver.extraJavaOptions", "-XX:AOTCache=mine.aot", False),
        ("spark.driver.extraClassPath", "mine.jar", False),
    ],
)
def test_a_jvm_that_the_user_has_changed_is_left_alone(folder, monkeypatch, name, value, records):
    if name.isupper():
        monkeypatch.setenv(name, value)
    assert any(archive_settings(SparkOptions(settings={name: value}, records_classes=True), [])) == records


def test_other_jars_get_another_archive_and_old_ones_go(folder):
    jar, made = folder / "delta.jar", []
    for number in range(MOST_KEPT + 2):
        jar.touch()
        os.utime(jar, (number, number))
        made.append(folder / archive_settings(STUDY, [jar])[1][RECORDED_IN])
        keep_archive(made[-1])
        os.utime(made[-1], (number, number))
    assert set(folder.iterdir()) == {jar, *made[-MOST_KEPT:]}


@pytest.mark.jvm
def test_the_second_start_takes_sparks_classes_from_the_archive(tmp_path):
    if java().release < class_archive.OLDEST_JAVA:
        pytest.skip("this Java records no archive")
    folder, log = tmp_path / "my jars", tmp_path / "spark.log"
    folder.mkdir()
    for jar in jars.jars(jars.core()):
        (folder / jar.name).symlink_to(jar)

    def takes_from_archive():
        command, environment = [sys.executable, "-c", START, log], os.environ | {"REPSTUDY_JARS": str(folder)}
        assert subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stderr == ""
        return "org.apache.spark.SparkContext source: shared objects file" in log.read_text()

    assert [takes_from_archive(), takes_from_archive()] == [False, True]
