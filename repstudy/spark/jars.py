"""The jars of Delta, GraphFrames and the object stores: fetched once with Spark's Ivy, then kept in a folder."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from xml.sax.saxutils import quoteattr

from filelock import FileLock
from platformdirs import user_cache_path

from repstudy.errors import StudyError
from repstudy.spark.java import java
from repstudy.spark.versions import spark_home, spark_series

# Maven coordinates and SHA-256. Their other dependencies are jars that Spark ships.
GRAPHFRAMES = {
    "io.graphframes:graphframes-spark4_2.13:0.12.3":
        "a78958f7ea3ac89ed1ea9dbbd1546f403d94151e969bb0de96e33697a5f49f50",
    "io.graphframes:graphframes-graphx-spark4_2.13:0.12.3":
        "385ea9934bdeedff9cd4591df66ada45ce739148f15fe947a032886997626675",
}  # fmt: skip
DELTA_4_4 = {
    "io.delta:delta-storage:4.4.1":
        "f585818d646cb3625b305270ec24f3e6f0b6ea63ed9bac1ae8f340f8faaeae8f",
    "io.delta:delta-kernel-api:4.4.1":
        "19c93b5e6740bb3001d3deca0b8c3fa5470197c520ffa36ffa58df98e91ae459",
    "io.delta:delta-kernel-defaults:4.4.1":
        "329995bbc9b2e5d74a9a7c9e968574c1e438bbb183aaf1b2c629a87ce8558fe2",
    "io.delta:delta-kernel-unitycatalog:4.4.1":
        "4d92b9248f8a5f9b3043fea2bb7666f0db26f5491e279c30868280be35450368",
    "io.unitycatalog:unitycatalog-client:0.6.0":
        "48257499a86b801a3e2372cec55ac226ca1c1c7eabe5c118e7302f29a1fdbc19",
    "io.unitycatalog:unitycatalog-hadoop:0.6.0":
        "c47b63c961c87102b9e1d63809a0915ba4c86b7652f57c8d39ca3a05b441a150",
}  # fmt: skip
DELTA_4_5 = {
    "io.delta:delta-storage:4.5.0":
        "995fb0ddb2b4bcbde287abe5094d75fb460df5b3e343e2a7bb2accd6b838a25e",
    "io.delta:delta-kernel-api:4.5.0":
        "d691474c217718b14bcfcbd9c9dea93fea5f42dff8b660db9a523dcff5c9488f",
    "io.delta:delta-kernel-defaults:4.5.0":
        "bce0b1bd18f23084608814d0ad899abc1d8665a31e878796d12339a486c05514",
    "io.delta:delta-kernel-unitycatalog:4.5.0":
        "0ac854e2f09da48419b2852c56cd850fa70d8776fd45693b8174a95eb79f8044",
    "io.unitycatalog:unitycatalog-client:0.8.0":
        "c1a4f5b4446807c11be78f2da6ac73d6592d834d25a07f73643922b9dd027724",
    "io.unitycatalog:unitycatalog-hadoop:0.8.0":
        "a4d1a4198f81023fd9947e7ed021c75ba6a1145d6829ab03cc1b92eba56ded9d",
}  # fmt: skip
DELTA_BY_SPARK = {
    "4.0": DELTA_4_4 | {"io.delta:delta-spark_4.0_2.13:4.4.1":
        "d0766b4b0ace348dca7a5851418767e1eea170c7303c4771cda2934f49627ce8"},
    "4.1": DELTA_4_4 | {"io.delta:delta-spark_4.1_2.13:4.4.1":
        "ef0e152d6f43a22a4fed7b65a1b7508cee1e20a70f7d301fb53c6a9225e1b979"},
    "4.2": DELTA_4_4 | {"io.delta:delta-spark_4.2_2.13:4.4.1":
        "2b1d2cd411bf0bbced64b96fe621f8ffce7bb6e394c8064ab783fc6edce449be"},
    "4.3": DELTA_4_5 | {"io.delta:delta-spark_4.3_2.13:4.5.0":
        "2b764b00df8992ed9443aa7bd2a22c8de3ac09678ffa5b64875fa5f7fbbe8f14"},
}  # fmt: skip
AWS_SDK_2_29 = {
    "software.amazon.awssdk:bundle:2.29.52":
        "62638f33045690c6bc5e496b54b0b2e89a9ad38cbedacdf6e017fea6bc85f55c",
    "software.amazon.s3.analyticsaccelerator:analyticsaccelerator-s3:1.2.1":
        "11029552e37408e41e689b20150f4b372e0b4f232de321ccafd0fcf443cdfb5a",
}  # fmt: skip
AWS_SDK_2_35 = {
    "software.amazon.awssdk:bundle:2.35.4":
        "db4b55f24ad1b4e70f17eb1717a4de76a8dadc5a27d764be7c44ff67b2c1c677",
    "software.amazon.s3.analyticsaccelerator:analyticsaccelerator-s3:1.3.1":
        "4959a9747cbb479c73c3ffbcd479bee5b014f8b2880994585a8693fb9d24675e",
}  # fmt: skip
GCS_CONNECTOR = {
    "com.google.cloud.bigdataoss:gcs-connector:3.1.22:shaded":
        "ff14326bc4612d160fc102f8b7e72264e6cff26df5e3e5a9914490b178ff5c26",
}  # fmt: skip
# Hadoop's own connectors must be of the Hadoop release that Spark ships.
HADOOP_BY_SPARK = {"4.0": "3.4.1", "4.1": "3.4.2", "4.2": "3.5.0", "4.3": "3.5.0"}
CONNECTORS_BY_HADOOP = {
    "3.4.1": {
        "s3": AWS_SDK_2_29 | {"org.apache.hadoop:hadoop-aws:3.4.1":
            "01334a07e179cae2b7e251f24857f11e3759108c9d6a79dcbe362a4295227da2"},
        "abfss": {"org.apache.hadoop:hadoop-azure:3.4.1":
            "d1ccb21546072acb55da9cf29bbf353749d8864ae96e9d9d2b6a06533b979c94"},
        "gs": GCS_CONNECTOR,
    },
    "3.4.2": {
        "s3": AWS_SDK_2_29 | {"org.apache.hadoop:hadoop-aws:3.4.2":
            "d2d24e6b715b5656b9d238bf13b6682a07e2004dd36aad74a73aeb854319f4d9"},
        "abfss": {"org.apache.hadoop:hadoop-azure:3.4.2":
            "f02ab756037abaecc45ea1869144ad3a69e25ccd84062bc37805837ca254e21c"},
        "gs": GCS_CONNECTOR,
    },
    "3.5.0": {
        "s3": AWS_SDK_2_35 | {"org.apache.hadoop:hadoop-aws:3.5.0":
            "66bd9eefb938b1a1657487324b63c13df2d8b17164a1dd24e0ef37b905bc5baa"},
        "abfss": {"org.apache.hadoop:hadoop-azure:3.5.0":
            "220b5db238b82437960e4b81c7e3eefa4eff2a03ad502887497f11d0ad86e663"},
        "gs": GCS_CONNECTOR,
    },
}  # fmt: skip


def core() -> dict[str, str]:
    return GRAPHFRAMES | DELTA_BY_SPARK[spark_series()]


def connectors(*schemes: str) -> dict[str, str]:
    """What Spark needs for a lake in these kinds of store."""
    known = CONNECTORS_BY_HADOOP[HADOOP_BY_SPARK[spark_series()]]
    return {name: digest for scheme in schemes for name, digest in known.get(scheme, {}).items()}


def jar_folder() -> Path:
    return Path(os.environ.get("REPSTUDY_JARS") or user_cache_path("repstudy") / "jars").expanduser().absolute()


def _file_name(coordinates: str) -> str:
    return "-".join(coordinates.split(":")[1:]) + ".jar"


def _ivy_dependency(coordinates: str) -> str:
    group, name, version, *classifiers = coordinates.split(":")
    artifacts = "".join(f'<artifact name="{name}" type="jar" m:classifier="{kind}"/>' for kind in classifiers)
    return f'<dependency org="{group}" name="{name}" rev="{version}">{artifacts}</dependency>'


def _run_ivy(missing: Mapping[str, str], scratch: Path) -> None:
    """Ivy gets settings of its own: Spark's also look in ~/.m2, where a POM without its jar stops them."""
    mirror = os.environ.get("REPSTUDY_MAVEN_URL")
    root = f"root={quoteattr(mirror)}" if mirror else ""
    (scratch / "settings.xml").write_text(
        '<ivysettings><settings defaultResolver="maven"/><resolvers>'
        f'<ibiblio name="maven" m2compatible="true" usepoms="false" useMavenMetadata="false" {root}/>'
        "</resolvers></ivysettings>"
    )
    (scratch / "ivy.xml").write_text(
        '<ivy-module version="2.0" xmlns:m="http://ant.apache.org/ivy/maven">'
        '<info organisation="repstudy" module="jars"/>'
        f"<dependencies>{''.join(map(_ivy_dependency, missing))}</dependencies></ivy-module>"
    )
    ivy = next((spark_home() / "jars").glob("ivy-*.jar"))
    options = ["-Dsun.net.client.defaultConnectTimeout=15000", "-Dsun.net.client.defaultReadTimeout=120000"]
    names = "[artifact]-[revision](-[classifier]).[ext]"
    arguments = ["-settings", "settings.xml", "-cache", "cache", "-retrieve", names]
    subprocess.run(
        [java().program, *options, "-jar", str(ivy), *arguments], cwd=scratch, capture_output=True, check=False
    )


def _fetch(missing: Mapping[str, str], folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder) as name:
        _run_ivy(missing, Path(name))
        for coordinates, digest in missing.items():
            fetched = Path(name) / _file_name(coordinates)
            if fetched.exists():
                with fetched.open("rb") as stream:
                    if hashlib.file_digest(stream, "sha256").hexdigest() != digest:
                        raise StudyError(f"The download of {coordinates} has the wrong checksum. Try again.")
                shutil.move(fetched, folder / fetched.name)


def jars(wanted: Mapping[str, str]) -> list[Path]:
    """The jars' paths. Only those not yet in the folder need the network."""
    folder = jar_folder()

    def missing() -> dict[str, str]:
        return {name: digest for name, digest in wanted.items() if not (folder / _file_name(name)).exists()}

    if missing():
        with FileLock(folder / ".lock"):
            if missing():
                _fetch(missing(), folder)
    if absent := list(missing()):
        raise StudyError(
            f"Could not fetch {absent[0]}{f' and {len(absent) - 1} more jars' if absent[1:] else ''}.\n"
            "The first start needs Maven Central. Check the network, or either\n"
            "  set REPSTUDY_MAVEN_URL to a Maven mirror, or\n"
            "  run `repstudy jars` on a connected machine, copy the folder, and set REPSTUDY_JARS to it."
        )
    return [folder / _file_name(name) for name in wanted]
