"""What is decided before a JVM starts."""

import os
import subprocess
import sys

import joblib
import pyspark
import pytest
from hypothesis import given
from hypothesis import strategies as st

from repstudy.errors import StudyError
from repstudy.spark import java, sizing, versions
from repstudy.spark.options import read_properties, write_properties


def test_properties_are_read_as_java_reads_them(tmp_path):
    lines = [r"spark.master spark\://host\:7077", r"a = -Dx\=1 \ ".strip(), r"   -Dy=\u00e9  ", "# b 1", r"c:C\\d"]
    (tmp_path / "conf").write_text("\n".join(lines))
    assert read_properties(tmp_path / "conf") == {"spark.master": "spark://host:7077", "a": "-Dx=1 -Dy=é", "c": "C\\d"}


@given(st.dictionaries(st.text(min_size=1), st.text().map(str.strip)))
def test_properties_survive_being_written(tmp_path_factory, settings):
    path = tmp_path_factory.getbasetemp() / "properties"
    write_properties(settings, path)
    assert read_properties(path) == settings


@pytest.mark.parametrize(
    ("spark", "version", "works"),
    [
        ("4.3", "1.8.0_4", False),
        ("4.3", "17.0.1", True),
        ("4.3", "25.0.3", True),
        ("4.3", "26", False),
        ("4.1", "21", True),
        ("4.1", "23.0.2", False),
    ],
)
def test_java_versions(tmp_path, monkeypatch, spark, version, works):
    monkeypatch.setattr(java, "spark_series", lambda: spark)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "java").write_text(f"#!/bin/sh\necho 'openjdk version \"{version}\"' >&2\n")
    (tmp_path / "bin" / "java").chmod(0o755)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    if works:
        assert java.java.__wrapped__()[1] == version
    else:
        with pytest.raises(StudyError, match=f"Spark {spark} needs Java 17 to"):
            java.java.__wrapped__()


@pytest.fixture
def spark_home(tmp_path, monkeypatch):
    def of(version):
        (tmp_path / "jars").mkdir()
        (tmp_path / "jars" / f"spark-core_2.13-{version}.jar").touch()
        monkeypatch.setenv("SPARK_HOME", str(tmp_path))

    return of


@pytest.mark.parametrize("version", ["3.5.6-amzn-0", "4.4.0"])
def test_another_spark_is_refused_by_name(spark_home, version):
    spark_home(version)
    command = [sys.executable, "-m", "repstudy.spark.submit", __file__]
    refused = subprocess.run(command, capture_output=True, text=True, check=False)
    assert refused.returncode == 1
    assert f"is Spark {version}, and repstudy runs on 4.0 to 4.3" in refused.stderr


def test_pyspark_is_never_paired_with_another_spark(spark_home):
    other = "4.0.1" if pyspark.__version__.startswith("4.1") else "4.1.0"
    spark_home(other)
    with pytest.raises(StudyError, match=f"pyspark=={other}"):
        versions.choose_spark(is_local=False)
    versions.choose_spark(is_local=True)
    assert "SPARK_HOME" not in os.environ


def test_a_cluster_is_planned_for_its_data_before_its_executors_come():
    assert sizing.cluster_parallelism(800_000, cores=2) == 8
    assert sizing.cluster_parallelism(1_650_000_000, cores=2) == sizing.MOST_EXPECTED_CORES
    assert sizing.cluster_parallelism(1_650_000_000, cores=1000) == 1000


@pytest.mark.parametrize(("comments", "master"), [(10**5, "local[*]"), (10**7, "local[7]"), (54 * 10**6, "local[2]")])
def test_a_laptop_runs_no_more_tasks_than_its_memory_holds(monkeypatch, comments, master):
    monkeypatch.setattr(sizing, "machine_memory", lambda: 16 * sizing.GIB)
    monkeypatch.setattr(joblib, "cpu_count", lambda: 12)
    assert sizing.local_master(comments) == master


@pytest.mark.jvm
def test_a_notebooks_next_run_has_tasks_that_see_an_edited_module(tmp_path):
    script = """
import importlib, pathlib
from repstudy.spark import session
from repstudy.spark.options import SparkOptions

spark = session.start(SparkOptions.for_notebooks(master="local[1]"), 0, pathlib.Path("spark.log").absolute())
for value in (1, 22):
    rows = f"(pyarrow.record_batch([[{value}]], ['id']) for _ in batches)"
    pathlib.Path("plug_in.py").write_text(f"import pyarrow\\ndef task(batches): return {rows}")
    importlib.invalidate_caches()
    task = importlib.reload(importlib.import_module("plug_in")).task
    print(session.study_session(spark, 0).range(1).mapInArrow(task, "id long").collect()[0].id)
"""
    command, environment = [sys.executable, "-c", script], os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
    assert done.stdout.split() == ["1", "22"], done.stderr
