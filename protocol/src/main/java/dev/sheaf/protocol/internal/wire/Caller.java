package dev.sheaf.protocol.internal.wire;

import org.jspecify.annotations.Nullable;

/**
 * Where an answer goes: to the partition of the replies topic that {@code client} selects.
 *
 * @param client random and new for each reader of replies
 * @param call rises with each of its calls; in a record of enqueues, by one for each enqueue
 * @param protocol the version that it speaks, and so the version of its answers
 */
public record Caller(long client, long call, int protocol) {
  /** The header of an enqueue record whose sender wants receipts. */
  public static final String HEADER = "sheaf-reply-to";

  /** The address of a notice that every client reads. */
  public static final Caller EVERYONE = new Caller(0, 0);

  /** A client of this release. */
  public Caller(long client, long call) {
    this(client, call, Versioned.PROTOCOL.current());
  }

  /** Null if the header is not one that {@link #toHeader} wrote: no one waits for that answer. */
  public static @Nullable Caller fromHeader(byte @Nullable [] header) {
    if (header == null || header.length != 17 || header[0] < Versioned.FIRST) {
      return null;
    }
    In in = new In(header, 1, header.length);
    return new Caller(in.fixed(), in.fixed(), header[0]);
  }

  public static int partition(long client, int partitions) {
    return Math.floorMod(client, partitions);
  }

  /** The key of a client's replies, by which it passes over those of others. */
  public static byte[] key(long client) {
    return new Out(8).fixed(client).toBytes();
  }

  public byte[] toHeader() {
    return new Out().number(protocol).fixed(client).fixed(call).toBytes();
  }

  public Caller plus(int calls) {
    return new Caller(client, call + calls, protocol);
  }
}
