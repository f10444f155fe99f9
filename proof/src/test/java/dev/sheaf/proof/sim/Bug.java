package dev.sheaf.proof.sim;

import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.engine.internal.stage.Store;
import dev.sheaf.protocol.internal.config.Configuration;
import java.util.List;

/** Stands between the stages and their surroundings, so that a test can plant a bug there. */
interface Bug {
  Bug NONE = new Bug() {};

  default Store store(Store store) {
    return store;
  }

  /** Stands beneath the journal, where {@link #store} stands above it. */
  default Store disk(Store store) {
    return store;
  }

  /** Whether a shard runs on whatever local copy it finds. */
  default boolean trustsAnyCopy() {
    return false;
  }

  /** What a stage gets in place of this record; null for nothing. */
  default Input input(Input input) {
    return input;
  }

  /** What is written in place of a record that a stage sends. */
  default List<byte[]> output(String topic, byte[] value) {
    return List.of(value);
  }

  /** The time that a stage is told when it ticks. */
  default long tickTime(long now) {
    return now;
  }

  /** What a stage is told in place of the time up to which all enqueues are folded. */
  default long foldedUpTo(long time) {
    return time;
  }

  default Configuration configuration(Configuration configuration) {
    return configuration;
  }
}
