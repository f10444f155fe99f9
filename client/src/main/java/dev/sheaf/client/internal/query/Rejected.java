package dev.sheaf.client.internal.query;

import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * One record of the rejected topic.
 *
 * @param timestamp the record's, in epoch milliseconds
 * @param json as the service wrote it; for any other record, an {@code error} that says so
 */
public record Rejected(int partition, long offset, long timestamp, ObjectNode json) {
  /** Names the record. The time tells it from one at that offset before the topic was made anew. */
  public String place() {
    return partition + "-" + offset + "-" + timestamp;
  }

  public String error() {
    return json.path("error").asText();
  }

  /** The original text; empty if it was not UTF-8. */
  public String enqueue() {
    return json.path("enqueue").asText("");
  }
}
