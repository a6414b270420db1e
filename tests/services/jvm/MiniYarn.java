import java.io.File;
import java.io.FileOutputStream;
import java.io.OutputStream;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/** One ResourceManager and two NodeManagers. It leaves its clients' settings in client/. */
public class MiniYarn {
  public static void main(String[] arguments) throws Exception {
    MiniYARNCluster cluster = new MiniYARNCluster("recolumn", 2, 1, 1);
    cluster.init(new YarnConfiguration());
    cluster.start();
    cluster.waitForNodeManagersToConnect(60000);
    new File("client").mkdir();
    try (OutputStream out = new FileOutputStream("client/yarn-site.xml")) {
      cluster.getConfig().writeXml(out);
    }
    new File("ready").createNewFile();
    Thread.currentThread().join();
  }
}
