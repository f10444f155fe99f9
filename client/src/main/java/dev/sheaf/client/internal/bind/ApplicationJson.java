package dev.sheaf.client.internal.bind;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;

/**
 * The JSON settings of payloads that have no mapper of their own. Kinds are constants, which no
 * framework can inject into, so a framework installs its application's settings here.
 */
public final class ApplicationJson {
  /**
   * Whether such a framework is on the class path. A kind may then be declared before the settings
   * are known, which decide the names in its paths.
   */
  public static final boolean IS_EXPECTED =
      ApplicationJson.class.getResource("/META-INF/sheaf/application-json") != null;

  /** The last one holds. There are several only where tests keep several applications open. */
  private static final Deque<Supplier<PayloadJson>> INSTALLED = new ConcurrentLinkedDeque<>();

  private ApplicationJson() {}

  public static PayloadJson current() {
    Supplier<PayloadJson> last = INSTALLED.peekLast();
    return last == null ? MapperJson.DEFAULT : last.get();
  }

  public static synchronized void install(Supplier<PayloadJson> json) {
    boolean known = INSTALLED.contains(json);
    INSTALLED.addLast(json);
    if (known) {
      INSTALLED.removeFirstOccurrence(json);
    }
  }

  public static synchronized void remove(Supplier<PayloadJson> json) {
    INSTALLED.remove(json);
  }
}
