import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/** HDFS and YARN on loopback, in the working folder. Writes their settings to conf/ once they are up. */
public class MiniCluster {
  public static void main(String[] arguments) throws Exception {
    // Hadoop's threads would keep a cluster that failed to start alive, and the test waiting.
    Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
      error.printStackTrace();
      Runtime.getRuntime().halt(1);
    });
    Configuration settings = new YarnConfiguration();
    settings.set("yarn.resourcemanager.bind-host", "127.0.0.1");
    settings.set("yarn.nodemanager.bind-host", "127.0.0.1");
    settings.set("yarn.nodemanager.disk-health-checker.enable", "false");
    settings.set("yarn.nodemanager.pmem-check-enabled", "false");
    settings.set("yarn.nodemanager.vmem-check-enabled", "false");
    // As on a real cluster, a container cannot write to its home.
    settings.set("yarn.nodemanager.user-home-dir", "/dev/null/home");
    settings.set("yarn.minicluster.yarn.nodemanager.resource.memory-mb", "32768");
    settings.set("yarn.scheduler.maximum-allocation-mb", "16384");
    settings.set("yarn.scheduler.capacity.root.queues", "default");
    settings.set("yarn.scheduler.capacity.root.default.capacity", "100");
    settings.set("yarn.scheduler.capacity.maximum-am-resource-percent", "1");
    settings.set("dfs.replication", "1");

    MiniDFSCluster hdfs = new MiniDFSCluster.Builder(settings, new File("hdfs").getAbsoluteFile()).build();
    hdfs.waitActive();
    var home = new org.apache.hadoop.fs.Path("/user/" + arguments[0]);
    hdfs.getFileSystem().mkdirs(home);
    hdfs.getFileSystem().setOwner(home, arguments[0], arguments[0]);

    MiniYARNCluster yarn = new MiniYARNCluster("yarn", 1, 1, 1);
    yarn.init(settings);
    yarn.start();
    yarn.waitForNodeManagersToConnect(600_000);

    Configuration site = new Configuration(false);
    for (var entry : yarn.getConfig()) {
      if (entry.getKey().matches("fs.defaultFS|dfs.replication|yarn.resourcemanager.*address")) {
        site.set(entry.getKey(), yarn.getConfig().get(entry.getKey()));
      }
    }
    Files.createDirectory(Path.of("draft"));
    for (String name : new String[] {"core-site.xml", "hdfs-site.xml", "yarn-site.xml"}) {
      try (var stream = Files.newOutputStream(Path.of("draft", name))) {
        site.writeXml(stream);
      }
    }
    Files.move(Path.of("draft"), Path.of("conf"));
    Thread.currentThread().join();
  }
}
