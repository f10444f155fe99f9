package dev.sheaf.proof.check;

import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.PolicyCodec;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.WorkerId;

/** A job's entry in a shard's store, read without the shard's own classes. */
final class JobEntry {
  final long serial;
  final Policy policy;
  final Status status;
  final int items;
  final int attempts;
  final int stalls;
  final boolean sealed;
  final boolean holdsUniqueKey;
  final boolean deleted;
  final JobView.Timeline times;
  final long parent;
  final long token;
  final boolean inLine;
  final long previous;
  final long next;
  final long lineDeadline;
  final long lineEarliest;
  final long errors;
  final int payloadBytes;
  final int segments;
  final byte[] tail;

  JobEntry(long serial, In in) {
    this.serial = serial;
    policy = PolicyCodec.read(in);
    status = in.choice(Status.values());
    items = in.count();
    attempts = in.count();
    stalls = in.count();
    sealed = in.flag();
    in.flag(); // Whether it is a suspect.
    holdsUniqueKey = in.flag();
    deleted = in.flag();
    times =
        new JobView.Timeline(
            in.number(),
            in.number(),
            in.number(),
            in.number(),
            in.number(),
            in.number(),
            in.number());
    parent = in.number();
    in.list(In::text); // The reasons of rejected items.
    token = in.number();
    if (in.flag()) { // Who is told when its lease ends.
      WorkerId.read(in);
      in.text();
      in.count();
    }
    inLine = in.flag();
    previous = in.number();
    next = in.number();
    lineDeadline = in.number();
    lineEarliest = in.number();
    errors = in.number();
    payloadBytes = in.count();
    segments = in.count();
    tail = in.bytes();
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
