import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.ql.DriverFactory;
import org.apache.hadoop.hive.ql.IDriver;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.hive.serde2.FetchFormatter;
import org.apache.hadoop.hive.serde2.objectinspector.*;

/**
 * Hive 3.1 or 4.0 in one process: a metastore on one port, and on another a session that takes
 * requests. Hive 3's compactor needs the metastore's database, which Derby gives to one process.
 *
 * <p>A request is a line of a verb and a Base64 argument. The reply is "rows" or "error", and Base64.
 */
public final class HiveSession {
  private static final String[] ABILITIES =
      ("EXTWRITE EXTREAD HIVEBUCKET2 HIVEFULLACIDREAD HIVEFULLACIDWRITE HIVECACHEINVALIDATE"
              + " HIVEMANAGESTATS HIVEMANAGEDINSERTWRITE HIVEMANAGEDINSERTREAD HIVESQL HIVEMQT")
          .split(" ");

  private final HiveConf settings;
  private IDriver driver;

  private HiveSession(int metastorePort) throws Exception {
    // As HiveServer2 of Hive 4 tells its metastore what it can do.
    for (Method method : HiveMetaStoreClient.class.getMethods()) {
      if (method.getName().equals("setProcessorCapabilities")) method.invoke(null, (Object) ABILITIES);
    }
    settings = new HiveConf();
    settings.set("hive.metastore.uris", "thrift://127.0.0.1:" + metastorePort);
    settings.set("list.sink.output.formatter", AsJson.class.getName());
    SessionState.start(settings);
  }

  public static void main(String[] ports) throws Exception {
    new Thread(() -> serveMetastore(ports[0])).start();
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket server = new ServerSocket(Integer.parseInt(ports[1]), 1, loopback);
        Socket client = server.accept()) {
      BufferedReader requests = new BufferedReader(new InputStreamReader(client.getInputStream()));
      PrintWriter replies = new PrintWriter(client.getOutputStream(), true);
      HiveSession session = new HiveSession(Integer.parseInt(ports[0]));
      for (String line; (line = requests.readLine()) != null; ) {
        String[] words = line.split(" ", 2);
        String argument = new String(Base64.getDecoder().decode(words[1]), StandardCharsets.UTF_8);
        replies.println(session.answer(words[0], argument));
      }
    }
  }

  private static void serveMetastore(String port) {
    try {
      HiveMetaStore.main(new String[] {"-p", port});
    } catch (Throwable failure) {
      failure.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  private String answer(String verb, String argument) {
    try {
      List<Object> rows = new ArrayList<>();
      if (verb.equals("work")) {
        workOnce(argument);
      } else {
        if (verb.equals("again")) driver.resetFetch();
        else run(argument);
        while (!verb.equals("compile") && driver.getResults(rows)) {}
      }
      return "rows " + encoded(rows.toString());
    } catch (Throwable failure) {
      StringBuilder text = new StringBuilder();
      for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
        text.append(cause).append('\n');
      }
      return "error " + encoded(text.toString());
    }
  }

  private void run(String statement) throws Exception {
    if (driver != null) driver.close();
    if (driver != null) driver.destroy();
    settings.unset("hive.txn.valid.txns");
    settings.unset("hive.txn.tables.valid.writeids");
    settings.set("hive.query.id", "query" + System.nanoTime());
    driver = DriverFactory.newDriver(settings);
    // Hive 4 throws what Hive 3 returns.
    Object response = driver.run(statement);
    if (response instanceof Exception) {
      Object code = response.getClass().getMethod("getResponseCode").invoke(response);
      if (!code.equals(0)) throw (Exception) response;
    }
  }

  /** One round of the compactor's Worker or Cleaner. */
  private void workOnce(String name) throws Exception {
    Class<?> kind = Class.forName("org.apache.hadoop.hive.ql.txn.compactor." + name);
    Thread worker = (Thread) kind.newInstance();
    HiveConf own = new HiveConf();
    own.set("hive.metastore.uris", settings.get("hive.metastore.uris"));
    ((Configurable) worker).setConf(own);
    for (Method method : kind.getMethods()) {
      if (!method.getName().equals("init")) continue;
      Object[] flags = new Object[method.getParameterCount()];
      for (int i = 0; i < flags.length; i++) flags[i] = new AtomicBoolean(true);
      method.invoke(worker, flags);
    }
    worker.start();
    worker.join();
  }

  private static String encoded(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
  }

  /** A value is null, or a pair of its type's name and its content. Text and bytes are Base64. */
  public static final class AsJson implements FetchFormatter<String> {
    @Override
    public void initialize(Configuration settings, Properties properties) {}

    @Override
    public void close() {}

    @Override
    public String convert(Object value, ObjectInspector type) {
      if (value == null) return "null";
      List<String> parts = new ArrayList<>();
      if (type instanceof PrimitiveObjectInspector) {
        Object plain = ((PrimitiveObjectInspector) type).getPrimitiveJavaObject(value);
        if (plain == null) return "null";
        boolean isBytes = plain instanceof byte[];
        String content =
            isBytes ? Base64.getEncoder().encodeToString((byte[]) plain) : encoded(plain.toString());
        return "[\"" + type.getTypeName() + "\",\"" + content + "\"]";
      } else if (type instanceof ListObjectInspector) {
        ListObjectInspector list = (ListObjectInspector) type;
        if (list.getList(value) == null) return "null";
        for (Object item : list.getList(value)) {
          parts.add(convert(item, list.getListElementObjectInspector()));
        }
      } else if (type instanceof MapObjectInspector) {
        MapObjectInspector map = (MapObjectInspector) type;
        if (map.getMap(value) == null) return "null";
        for (Map.Entry<?, ?> entry : map.getMap(value).entrySet()) {
          parts.add(convert(entry.getKey(), map.getMapKeyObjectInspector()));
          parts.add(convert(entry.getValue(), map.getMapValueObjectInspector()));
        }
      } else if (type instanceof UnionObjectInspector) {
        UnionObjectInspector union = (UnionObjectInspector) type;
        return convert(union.getField(value), union.getObjectInspectors().get(union.getTag(value)));
      } else {
        StructObjectInspector struct = (StructObjectInspector) type;
        for (StructField field : struct.getAllStructFieldRefs()) {
          parts.add("[\"string\",\"" + encoded(field.getFieldName()) + "\"]");
          parts.add(convert(struct.getStructFieldData(value, field), field.getFieldObjectInspector()));
        }
      }
      return "[\"" + type.getCategory() + "\"," + parts + "]";
    }
  }
}
