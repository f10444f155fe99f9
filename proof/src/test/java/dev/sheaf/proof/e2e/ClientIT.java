package dev.sheaf.proof.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.client.Enqueue;
import dev.sheaf.client.Receipt;
import dev.sheaf.client.SheafClient;
import dev.sheaf.proof.formats.LaterRelease;
import dev.sheaf.protocol.internal.wire.Frame;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The Java client's futures and its end, on a real broker. */
class ClientIT {
  private static Sheaf sheaf;

  @BeforeAll
  static void start() {
    sheaf = Sheaf.start(1);
  }

  @AfterAll
  static void stop() {
    sheaf.close();
  }

  private static <T> List<CompletableFuture<T>> twenty(
      Function<Enqueue, CompletableFuture<T>> send) {
    return IntStream.range(0, 20).mapToObj(n -> send.apply(Enqueue.of("t", n))).toList();
  }

  @Test
  void actionThatBlocksHoldsUpNoOtherReceipt() {
    CountDownLatch all = new CountDownLatch(20);
    CompletableFuture<Void> release = new CompletableFuture<>();
    sheaf.submit(Enqueue.of("t", "connect"));
    Thread caller = Thread.currentThread();
    Runnable block =
        () -> {
          all.countDown();
          if (!caller.equals(Thread.currentThread())) {
            release.join();
          }
        };
    try {
      twenty(enqueue -> sheaf.client().submit(enqueue).thenRun(block));
      Sheaf.eventually().until(() -> all.getCount() == 0);
    } finally {
      release.complete(null);
    }
  }

  @Test
  void closeCompletesEveryFutureAndEndsTheClient() {
    SheafClient client = SheafClient.connect(sheaf.connection());
    List<CompletableFuture<Receipt>> receipts = twenty(client::submit);
    client.close();
    assertThat(receipts).allMatch(CompletableFuture::isDone);
    client.close();

    SheafClient unused = SheafClient.connect(sheaf.connection());
    unused.close();
    for (SheafClient closed : List.of(client, unused)) {
      assertThatThrownBy(() -> closed.job(receipts.get(0).join().id()))
          .isInstanceOf(IllegalStateException.class)
          .hasMessage("the client is closed");
    }
  }

  @Test
  void clientOutlivesAFailureOfItsReaderOfReplies() {
    String topic = sheaf.topics().replies();
    byte[] newer = LaterRelease.ofNextVersion(Frame.REPLY);
    try (SheafClient client = SheafClient.connect(sheaf.connection());
        var consumer = sheaf.kafka().consumer(Map.of(), Map.of());
        var producer = sheaf.kafka().producer(Sheaf.PATIENCE)) {
      TopicPartition partition = new TopicPartition(topic, 0);
      consumer.assign(List.of(partition));
      consumer.seekToEnd(List.of(partition));
      consumer.position(partition);
      String id = client.submit(Enqueue.of("t", 1)).join().id();
      List<byte[]> keys = new ArrayList<>();
      Sheaf.eventually()
          .pollInSameThread()
          .until(
              () -> {
                consumer.poll(Duration.ofMillis(100)).forEach(reply -> keys.add(reply.key()));
                return !keys.isEmpty();
              });
      sheaf.kafka().await(producer.send(new ProducerRecord<>(topic, 0, keys.get(0), newer)));

      Sheaf.eventually().ignoreExceptions().until(() -> client.job(id).isPresent());
    }
  }
}
