package dev.sheaf.testkit;

import dev.sheaf.client.BatchKind;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.Job;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.Receipt;
import dev.sheaf.protocol.internal.json.Json;
import java.time.Duration;
import java.util.List;

/** Short ways to write the enqueues of these tests. Single quotes stand for double ones. */
final class Fixtures {
  record Ids(List<Integer> ids) {}

  static final JobKind<Ids> KIND =
      JobKind.of("t", Ids.class).backoff(Duration.ofSeconds(10), 0, Duration.ZERO);

  /** Every retry of {@link #KIND} waits this long. */
  static final Duration BACKOFF = Duration.ofSeconds(11);

  private Fixtures() {}

  static BatchKind<Ids, Integer> batched(JobKind<Ids> kind, int limit) {
    return kind.batch(".ids", Integer.class).limit(limit);
  }

  static Ids ids(Integer... ids) {
    return new Ids(List.of(ids));
  }

  static Receipt submit(TestSheaf sheaf, Enqueue enqueue) {
    return sheaf.client().submit(enqueue).join();
  }

  static Receipt submit(TestSheaf sheaf, String payload, String fields) {
    return submit(
        sheaf,
        Enqueue.fromJson(
            ("{'type':'t','payload':" + payload + (fields.isEmpty() ? "" : ",") + fields + "}")
                .replace('\'', '"')));
  }

  static List<String> payloads(List<Job> jobs) {
    return jobs.stream().map(job -> Json.text(job.payload()).replace('"', '\'')).toList();
  }
}
