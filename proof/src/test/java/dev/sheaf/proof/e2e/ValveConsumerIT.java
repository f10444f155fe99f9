package dev.sheaf.proof.e2e;

import static dev.sheaf.proof.e2e.Sheaf.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.streamapp.internal.valve.Inlet;
import dev.sheaf.streamapp.internal.valve.Laps;
import dev.sheaf.streamapp.internal.valve.Valve;
import dev.sheaf.streamapp.internal.valve.ValveConsumer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** To Streams, the records that the valve holds must be as if they were not yet fetched. */
class ValveConsumerIT {
  private static final Laps NO_OTHER_WORK =
      new Laps() {
        @Override
        public boolean end() {
          return false;
        }

        @Override
        public void begin() {}
      };

  private final Sheaf sheaf = Sheaf.namespace(1);
  private final TopicPartition partition = new TopicPartition(sheaf.topics().routed(), 0);
  private final List<Long> seen = new ArrayList<>();
  private ValveConsumer consumer;

  @BeforeEach
  void fill() {
    try (Admin admin = sheaf.kafka().admin()) {
      sheaf
          .kafka()
          .await(admin.createTopics(List.of(new NewTopic(partition.topic(), 1, (short) 1))).all());
    }
    // Compressed, one fetch has them all, and they are far more than may be held.
    try (Producer<byte[], byte[]> producer =
        Records.producer(sheaf, Map.of("compression.type", "gzip"))) {
      for (int i = 0; i < 100; i++) {
        producer.send(new ProducerRecord<>(partition.topic(), new byte[100_000]));
      }
    }
    consumer =
        sheaf.own(
            new ValveConsumer(
                sheaf
                    .kafka()
                    .config(
                        Map.of(),
                        Map.of(
                            "group.id",
                            partition.topic(),
                            "auto.offset.reset",
                            "earliest",
                            "enable.auto.commit",
                            false,
                            "fetch.max.wait.ms",
                            10,
                            "max.poll.records",
                            32)),
                () -> NO_OTHER_WORK,
                () -> false));
    Valve.ofThisThread().add(partition, new Inlet(Inlet.Kind.ROUTED, () -> true));
    subscribe();
    pollUntil(1);
  }

  @AfterEach
  void stop() {
    Valve.ofThisThread().remove(partition);
    sheaf.close();
  }

  @Test
  void everyRecordComesOnceAndNoOffsetIsAheadOfThoseThatCame() {
    consumer.pause(List.of(partition));
    assertThat(consumer.poll(Duration.ofMillis(50))).isEmpty();
    assertThat(consumer.paused()).containsExactly(partition);
    consumer.resume(List.of(partition));

    pollUntil(100);
    assertThat(seen).isEqualTo(LongStream.range(0, 100).boxed().toList());
  }

  @Test
  void seekOrLostPartitionForgetsWhatIsHeld() {
    consumer.seek(partition, 50);
    seen.clear();
    pollUntil(1);
    assertThat(seen).first().isEqualTo(50L);

    consumer.unsubscribe();
    subscribe();
    seen.clear();
    pollUntil(1);
    assertThat(seen).first().isEqualTo(0L);
  }

  private void subscribe() {
    consumer.subscribe(
        List.of(partition.topic()),
        new ConsumerRebalanceListener() {
          @Override
          public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}

          @Override
          public void onPartitionsAssigned(Collection<TopicPartition> partitions) {}
        });
  }

  private void pollUntil(int count) {
    eventually()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(1))
        .until(
            () -> {
              ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ofMillis(20));
              records.forEach(record -> seen.add(record.offset()));
              if (!records.isEmpty()) {
                long next = seen.get(seen.size() - 1) + 1;
                assertThat(records.count()).isLessThanOrEqualTo(16);
                assertThat(records.nextOffsets().get(partition).offset()).isEqualTo(next);
                assertThat(consumer.position(partition)).isEqualTo(next);
                assertThat(consumer.paused()).isEmpty();
              }
              return seen.size() >= count;
            });
  }
}
