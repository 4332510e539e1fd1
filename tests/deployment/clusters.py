"""Spark's standalone manager, and YARN with HDFS."""

import os
import shutil
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

from repstudy.spark import jars
from repstudy.spark.java import java
from repstudy.spark.versions import spark_home
from tests.deployment.processes import BARE_NODE, QUICK_JAVA, ROOT, assert_on_loopback, free_ports, started, wait_for

HDFS_USER = "alice"
MINICLUSTER = {
    "org.apache.hadoop:hadoop-client-minicluster:3.5.0":
        "06772d24529e59939915979b3edba204d367750ef7dc5120411f35221dd4818c",
    "org.junit.jupiter:junit-jupiter-api:5.14.0":
        "d3431a004b83823bcdd95b6738130087ec32b2fb28a5a5deb4fbc16357bab8f9",
    "org.junit.platform:junit-platform-commons:1.14.0":
        "e543a3a8422f1dfe6047f535305b70c777e0db431f1ef3f55ef5c86ac0bbcb9b",
    "org.opentest4j:opentest4j:1.3.0":
        "48e2df636cab6563ced64dcdff8abb2355627cb236ef0bf37598682ddf742f1b",
    "javax.xml.bind:jaxb-api:2.3.1": "88b955a0df57880a26a74708bc34f74dcaf8ebf4e78843a28b50eae945732b06",
    "javax.activation:activation:1.1.1": "ae475120e9fcd99b4b00b38329bd61cdc5eb754eee03fe66c01f50e137724f99",
    "org.bouncycastle:bcprov-jdk18on:1.82": "14cde2fdfaa8890480a8e5b67aceef0c90f96682c1e23c133bafdc9e0b3255ce",
    "org.bouncycastle:bcpkix-jdk18on:1.82": "bdc723e20834832ac6af136cb5b5ff05e43b71d4fa151cc6510d9212ee086e63",
    "org.bouncycastle:bcutil-jdk18on:1.82": "4420691958ad1c0ba275a6d6d8a6317adbdbdc9277055b6a72aa89c88cda8c7d",
}  # fmt: skip


@contextmanager
def standalone(folder, workers):
    """Yields the master's URL, and each worker's process by its folder."""
    port, *web_ports = free_ports(2 + workers)
    url = f"spark://127.0.0.1:{port}"
    shared = BARE_NODE | {"PYTHON": sys.executable, "SPARK_DAEMON_JAVA_OPTS": QUICK_JAVA}
    with ExitStack() as stack:

        def start(name, role, *arguments):
            command = [ROOT / "docker" / "node.sh", role, "--webui-port", web_ports.pop(), *arguments]
            own = {"SPARK_WORKER_DIR": str(folder / name), "SPARK_LOCAL_DIRS": str(folder / f"{name}-scratch")}
            return stack.enter_context(started(command, folder / f"{name}.log", **shared, **own))

        master = start("master", "master", "--port", port)
        wait_for(lambda: "ALIVE" in master.output(), master)
        names = [f"worker{number}" for number in range(workers)]
        processes = {folder / name: start(name, "worker", "--cores", 1, "--memory", "2g", url) for name in names}
        for process in processes.values():
            wait_for(lambda process=process: "Successfully registered" in process.output(), process)
        assert_on_loopback(master)
        yield url, processes


def java_home():
    return Path(java().program).resolve().parents[1]


def can_run_java_source():
    return shutil.which("javac", path=java_home() / "bin") is not None


@contextmanager
def yarn_and_hdfs(folder):
    """Yields the server, and the environment of a submitter who is not the user that it runs as."""
    patterns = ("hadoop-client-*", "log4j-*", "slf4j-api-*", "jcl-over-slf4j-*")
    class_path = [*jars.jars(MINICLUSTER), *(jar for name in patterns for jar in (spark_home() / "jars").glob(name))]
    command = [
        *(java().program, *QUICK_JAVA.split(), "-Xmx1g", "--add-opens", "java.base/java.lang=ALL-UNNAMED"),
        *(f"-Dtest.build.data={folder}/data", f"-Djava.io.tmpdir={folder}"),
        *("-cp", os.pathsep.join(map(str, class_path)), Path(__file__).with_name("MiniCluster.java"), HDFS_USER),
    ]
    loopback = {"SPARK_LOCAL_IP": "127.0.0.1"}
    with started(command, folder / "hadoop.log", **BARE_NODE, **loopback, JAVA_HOME=str(java_home())) as server:
        wait_for((folder / "conf").exists, server)
        assert_on_loopback(server)
        yield server, loopback | {"HADOOP_CONF_DIR": str(folder / "conf"), "HADOOP_USER_NAME": HDFS_USER}


def yarn_settings():
    return {
        "spark.yarn.jars": f"local:{spark_home()}/jars/*",
        "spark.yarn.am.extraJavaOptions": QUICK_JAVA,
        "spark.yarn.appMasterEnv.SPARK_LOCAL_IP": "127.0.0.1",
        "spark.executorEnv.SPARK_LOCAL_IP": "127.0.0.1",
        # A container inherits little, and other BLAS kernels than local mode's would round the fits differently.
        **{f"spark.executorEnv.{name}": value for name, value in os.environ.items() if name.startswith("OPENBLAS_")},
    }
