package dev.sheaf.cli.internal.demo;

import dev.sheaf.cli.internal.enqueue.EnqueueSource;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** The built-in workload: a shop's background jobs, the same on every run. */
final class ShopWorkload {
  private static final String PUSH =
      """
      {"type": "push", "queue": "push", "max_latency": "5s",
       "payload": {"platform": "%s", "device_ids": ["d%04x"]},
       "batch": {"limit": 100, "path": ".device_ids"}}
      """;
  private static final String REINDEX =
      """
      {"type": "reindex", "queue": "search", "max_latency": "5s",
       "payload": {"index": "%s", "ids": [%d]},
       "batch": {"limit": 250, "path": ".ids", "sorted": true}}
      """;
  private static final String VIEWS =
      """
      {"type": "page-views", "queue": "analytics", "max_latency": "5s",
       "payload": {"page": "%s", "views": 1},
       "batch": {"key": "%<s", "when": "$existing.views < 500",
                 "fold": "$existing | .views += $new.views"}}
      """;

  /** Which job comes next. The first three show one of each. */
  private static final List<String> MIX =
      List.of(PUSH, REINDEX, VIEWS, PUSH, REINDEX, PUSH, PUSH, REINDEX, VIEWS, PUSH);

  private final Random random = new Random(1);
  private int made;

  EnqueueSource next(int enqueues) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < enqueues; i++) {
      String form = MIX.get(made++ % MIX.size());
      text.append(String.format(Locale.ROOT, form, subject(form), random.nextInt(0x10000)));
    }
    byte[] utf8 = text.toString().getBytes(StandardCharsets.UTF_8);
    return new EnqueueSource("workload", () -> new java.io.ByteArrayInputStream(utf8));
  }

  private String subject(String form) {
    boolean common = random.nextInt(3) > 0;
    if (form.equals(PUSH)) {
      return common ? "apple" : "google";
    }
    if (form.equals(REINDEX)) {
      return common ? "products" : "reviews";
    }
    return common ? "/sale" : "/cart";
  }
}
