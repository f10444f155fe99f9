package dev.sheaf.engine.internal.stage;

/** The record of a source's topic that an enqueue was made from. */
public record Origin(String source, String topic, int partition, long offset) {
  public Origin at(long otherOffset) {
    return new Origin(source, topic, partition, otherOffset);
  }
}
