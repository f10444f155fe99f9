package dev.sheaf.client.internal.bind;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a job kind binds its payloads, with the checks of its paths against its payload class. The
 * checks throw {@code Refusal}: at once, or at the kind's first use if the mapper is still to come.
 */
public final class KindJson {
  private final Class<?> type;

  /** Null for the application's. */
  private final @Nullable PayloadJson own;

  private final List<Consumer<PayloadClass>> checks;
  private volatile @Nullable PayloadJson passed;

  public KindJson(Class<?> type, @Nullable PayloadJson own) {
    this(type, own, List.of());
  }

  private KindJson(Class<?> type, @Nullable PayloadJson own, List<Consumer<PayloadClass>> checks) {
    this.type = type;
    this.own = own;
    this.checks = checks;
  }

  public KindJson requiring(Consumer<PayloadClass> check) {
    if (own != null || !ApplicationJson.IS_EXPECTED) {
      check.accept(new PayloadClass(get().shapeOf(type)));
      return this;
    }
    return new KindJson(type, null, Stream.concat(checks.stream(), Stream.of(check)).toList());
  }

  public PayloadJson get() {
    PayloadJson json = own != null ? own : ApplicationJson.current();
    if (!checks.isEmpty() && !json.equals(passed)) {
      checks.forEach(check -> check.accept(new PayloadClass(json.shapeOf(type))));
      passed = json;
    }
    return json;
  }
}
