package dev.sheaf.examples;

import dev.sheaf.client.BatchKind;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.Receipt;
import dev.sheaf.client.SheafClient;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Tells each user what has happened, in few messages, and of each event once. */
public final class Digests {
  /** What a user has not been told yet. Each user has batches of their own. */
  public record Digest(String user, List<String> events) {}

  /** One digest when things go quiet, and at most one a minute. */
  public static final BatchKind<Digest, String> DIGEST =
      JobKind.of("digest", Digest.class)
          .batch(".events", String.class)
          .limit(100)
          .maxDelay(Duration.ofSeconds(60))
          .quiet(Duration.ofSeconds(10))
          .minInterval(Duration.ofSeconds(60));

  private Digests() {}

  /** May be called again for the same event, as after a timeout or a crash. */
  public static CompletableFuture<Receipt> tell(
      SheafClient sheaf, String user, String eventId, String text) {
    return sheaf.submit(DIGEST.job(new Digest(user, List.of(text))).idempotencyKey(eventId));
  }
}
