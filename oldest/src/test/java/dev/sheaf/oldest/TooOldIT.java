package dev.sheaf.oldest;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.client.Batching;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.Key;
import dev.sheaf.client.SheafClient;
import dev.sheaf.testkit.TestSheaf;
import dev.sheaf.worker.Worker;
import java.io.File;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whichever of Sheaf's calls an application makes first, it learns which version it needs. */
class TooOldIT {
  /** An application's first call, by its number. */
  public static final class Application {
    static final int CALLS = 7;

    public static Object first(int call) {
      return switch (call) {
        case 0 -> SheafClient.connect("127.0.0.1:0");
        case 1 -> Worker.builder("127.0.0.1:0");
        case 2 -> JobKind.of("t", String.class);
        case 3 -> Enqueue.of("t", 1);
        case 4 -> Batching.list(".", 10);
        case 5 -> Key.of("k");
        default -> TestSheaf.create();
      };
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          kafka-clients-3.6.2            | needs kafka-clients 3.7 or newer, but the class path has 3.6.2
          jackson-core-2.16.2            | needs Jackson 2.17 or newer, but the class path has jackson-core 2.16.2
          jackson-databind-2.16.2        | needs Jackson 2.17 or newer, but the class path has jackson-databind 2.16.2
          jackson-dataformat-cbor-2.23.0 | cannot run with this mixture of Jackson's modules
          """)
  void firstCallNamesWhatIsNeeded(String jar, String message) throws Exception {
    List<URL> classPath = new ArrayList<>();
    classPath.add(Path.of("target/too-old", jar + ".jar").toUri().toURL());
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      classPath.add(Path.of(entry).toUri().toURL());
    }
    try (URLClassLoader loader =
        new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Method first = loader.loadClass(Application.class.getName()).getMethod("first", int.class);
      for (int call = 0; call < Application.CALLS; call++) {
        int number = call;
        assertThatThrownBy(() -> first.invoke(null, number), "call %d", call)
            .cause()
            .matches(thrown -> thrown.getClass().getSimpleName().equals("SheafException"))
            .hasMessageContaining(message);
      }
    }
  }
}
