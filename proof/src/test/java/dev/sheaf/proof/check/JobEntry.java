package dev.sheaf.proof.check;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Status;

/** A job's entry in a shard's store, read without the shard's own classes. */
final class JobEntry {
  @JsonProperty("i")
  long serial;

  @JsonProperty("p")
  Policy policy;

  @JsonProperty("s")
  Status status;

  @JsonProperty("n")
  int items;

  @JsonProperty("a")
  int attempts;

  @JsonProperty("st")
  int stalls;

  @JsonProperty("se")
  boolean sealed;

  @JsonProperty("u")
  boolean holdsUniqueKey;

  @JsonProperty("x")
  boolean deleted;

  @JsonProperty("pa")
  long parent;

  @JsonProperty("t")
  long token;

  @JsonProperty("o")
  boolean inKeyQueue;

  @JsonProperty("op")
  long previous;

  @JsonProperty("on")
  long next;

  @JsonProperty("od")
  long indexedDeadline;

  @JsonProperty("oe")
  long earliestOfKey;

  @JsonProperty("g")
  boolean inIntervalLine;

  @JsonProperty("ga")
  long startsAfter;

  @JsonProperty("gb")
  long startsBefore;

  @JsonProperty("e")
  long errors;

  @JsonProperty("b")
  int payloadBytes;

  @JsonProperty("sg")
  int segments;

  @JsonProperty("z")
  byte[] tail;

  @JsonProperty("wp")
  int traceParts;

  @JsonProperty("wn")
  int tracesInParts;

  @JsonProperty("w")
  byte[] traceTail = {};

  final JobView.Timeline times;

  @JsonCreator
  JobEntry(
      @JsonProperty("ru") long runAt,
      @JsonProperty("r") long readyAt,
      @JsonProperty("d") long deadline,
      @JsonProperty("dq") long dequeuedAt,
      @JsonProperty("f") long failedAt,
      @JsonProperty("c") long completedAt,
      @JsonProperty("pu") long purgeAt) {
    times =
        new JobView.Timeline(runAt, readyAt, deadline, dequeuedAt, failedAt, completedAt, purgeAt);
  }

  boolean isFinished() {
    return status == Status.COMPLETED || status == Status.DEAD;
  }

  @Override
  public String toString() {
    return "job "
        + serial
        + " ("
        + policy.type()
        + ", "
        + status
        + ", "
        + items
        + " items, "
        + times
        + ")";
  }
}
