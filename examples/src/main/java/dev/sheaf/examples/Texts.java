package dev.sheaf.examples;

import dev.sheaf.client.JobKind;
import dev.sheaf.worker.Work;
import java.time.Duration;
import java.util.function.Function;

/** Sends text messages through a provider that may say to slow down. */
public final class Texts {
  /** One message. */
  public record Text(String number, String body) {}

  /** The provider's HTTP status, and the wait that it asks for with a 429. */
  public record Reply(int status, Duration retryAfter) {}

  public static final JobKind<Text> TEXT = JobKind.of("text", Text.class).queue("texts");

  private final Function<Text, Reply> provider;

  public Texts(Function<Text, Reply> provider) {
    this.provider = provider;
  }

  public void send(Work<Text> work) {
    Reply reply = provider.apply(work.payload());
    if (reply.status() == 429) {
      work.throttle(reply.retryAfter());
    } else if (reply.status() != 200) {
      throw new IllegalStateException("the provider answered " + reply.status());
    }
  }
}
