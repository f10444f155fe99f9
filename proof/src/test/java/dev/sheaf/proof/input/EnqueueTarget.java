package dev.sheaf.proof.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.proof.formats.StoredJobs;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import java.util.List;
import java.util.stream.Stream;

/** Any record is refused with a reason, or makes jobs that can be restored, leased and ended. */
public final class EnqueueTarget {
  private static final int JOBS_RUN = 5;

  private EnqueueTarget() {}

  public static void fuzzerTestOneInput(byte[] record) {
    OneShard service = new OneShard();
    // Twice, so that the second meets the batches and the keys of the first.
    long refused =
        Stream.concat(service.produce(record).stream(), service.produce(record).stream())
            .filter(Answer.Refused.class::isInstance)
            .count();
    assertThat(service.cluster.drain(OneShard.TOPICS.rejected()))
        .hasSize((int) refused)
        .allMatch(rejected -> !Json.read(rejected).get("error").asText().isBlank());
    service.assertStoreFitsRecords();
    service.cluster.restart();
    for (int i = 0; i < JOBS_RUN; i++) {
      Mail.Leased leased = service.cluster.lease(List.of());
      if (leased != null) {
        assertThat(Json.read(leased.job().payload())).isNotNull();
        Failure failure = Failure.of("no");
        service.cluster.report(
            leased, i % 2 == 0 ? Outcome.killed(failure) : Outcome.failed(failure));
      }
    }
    assertThat(service.cluster.drain(OneShard.TOPICS.dead()))
        .allMatch(dead -> Json.read(dead).has("payload"));
  }

  static List<byte[]> seeds() {
    return Stream.concat(
            StoredJobs.ENQUEUES.stream().filter(enqueue -> enqueue.length() < 1_000),
            Stream.of(
                "\uFEFF [" + String.join(",\n", StoredJobs.ENQUEUES.subList(1, 5)) + ", 1, null]",
                """
                {"type":"t","queue":"direct","ready_at":"2020-01-31T09:00:00+01:00",\
                "payload":{"a":[{"b":[1.10,-1e400,"\\ud83d\\ude00"]}],"c":null},"max_latency":"PT15S",\
                "batch":{"limit":"2","path":".a[0].b","sorted":true,"max_bytes":30,\
                "max_delay":"1s","key":{"only":[".c",".a[0]"]}}}""",
                """
                {"type":"t","payload":[3,1,3],"batch":{"key":{"except":[".[0]"]},"bisect":true,\
                "when":"(($existing | .) + ($new | .)) | length <= 4",\
                "fold":"$existing | . = ((.) + ($new | .) | unique)"}}"""))
        .map(OneShard::utf8)
        .toList();
  }
}
