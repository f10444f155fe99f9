package dev.sheaf.client.internal.send;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.protocol.internal.json.Json;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(30)
class UploadLinesTest {
  private static final String BIG = "'" + "x".repeat(1_000_000) + "'";

  private final List<CompletableFuture<List<byte[]>>> uploads = new CopyOnWriteArrayList<>();
  private final List<String> events = new CopyOnWriteArrayList<>();
  private final UploadLines lines =
      new UploadLines(
          enqueue -> {
            uploads.add(new CompletableFuture<>());
            return uploads.get(uploads.size() - 1);
          },
          2_500_000);

  private void add(String name, String payload, String fields) {
    String json = "{'type':'t','payload':[" + payload + "]," + fields + "}";
    Outgoing enqueue = Outgoing.of(Json.read(json.replace('\'', '"')), 1_900_000_000_000L);
    if (lines.isFree(enqueue)) {
      events.add(name);
    } else {
      lines.hold(enqueue, texts -> events.add(name), failure -> events.add(name + " failed"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"'order_key':'%s'", "'batch':{'limit':9,'key':'%s'}", "'unique_key':'%s'"})
  void onlyEnqueuesOfItsOwnKeyWaitForAnUpload(String key) {
    add("first", BIG, key.formatted("a"));
    add("behind", "1", key.formatted("a"));
    add("second", BIG, key.formatted("a"));
    add("other key", "1", key.formatted("b"));
    add("no key", "1", "'queue':'q'");
    uploads.get(1).complete(List.of());
    assertThat(events).containsExactly("other key", "no key");

    uploads.get(0).complete(List.of());
    lines.flush();
    add("after", "1", key.formatted("a"));

    assertThat(events).containsExactly("other key", "no key", "first", "behind", "second", "after");
  }

  @Test
  void failedUploadSendsNothingAndItsLineGoesOn() {
    add("large", BIG, "'order_key':'a'");
    add("small", "1", "'order_key':'a'");
    uploads.get(0).completeExceptionally(new SheafException("no"));
    lines.close();

    assertThat(events).containsExactly("large failed", "small");
    assertThatThrownBy(() -> add("late", BIG, "'queue':'q'")).hasMessage("the client is closed");
  }

  @Test
  void callerPastTheBudgetWaitsWhileSmallEnqueuesPass() throws InterruptedException {
    add("first", BIG, "'queue':'q'");
    add("second", BIG, "'queue':'q'");
    Thread third = Threads.start("third", () -> add("third", BIG, "'queue':'q'"));
    while (third.isAlive() && (uploads.size() < 3 || third.getState() != Thread.State.WAITING)) {
      third.join(1);
    }
    add("small", "1", "'order_key':'a'");
    assertThat(third.isAlive()).isTrue();

    uploads.get(0).complete(List.of());
    third.join();

    assertThat(events).containsExactly("small", "first");
  }
}
