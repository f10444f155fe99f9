package dev.sheaf.engine.internal.stage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.wire.Frame;
import java.util.ArrayList;
import java.util.List;

/** An outlet that keeps what it is sent, and fails on a record that Kafka would not take. */
public final class RecordingOutlet implements Outlet {
  public Configuration configuration = Configuration.NONE;

  /** One record. */
  public record Sent(String topic, int partition, byte[] value) {}

  private final List<Sent> sent = new ArrayList<>();

  public List<Sent> sentTo(String topic) {
    return sent.stream().filter(record -> record.topic.equals(topic)).toList();
  }

  @Override
  public void send(String topic, int partition, byte[] key, byte[] value) {
    assertThat(value.length)
        .as("a record of %s", topic)
        .isLessThanOrEqualTo(Frame.MAX_RECORD_BYTES);
    sent.add(new Sent(topic, partition, value));
  }

  @Override
  public boolean exists(String topic, int partition) {
    return true;
  }

  @Override
  public Configuration configuration() {
    return configuration;
  }

  @Override
  public long foldedUpTo() {
    return 0;
  }

  @Override
  public void needMailboxes(String pool, int members) {}
}
