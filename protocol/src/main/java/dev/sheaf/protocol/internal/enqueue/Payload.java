package dev.sheaf.protocol.internal.enqueue;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A payload as compact JSON, in the shape that its batch form needs. */
public sealed interface Payload {
  byte[] json();

  /** The length of {@link #json}. */
  int size();

  /** A payload that is only ever handled whole. */
  record Whole(byte[] json) implements Payload {
    @Override
    public int size() {
      return json.length;
    }
  }

  /**
   * A payload cut at its list, so that folding is appending.
   *
   * @param prefix the JSON up to and including the list's opening bracket
   * @param suffix the JSON from the list's closing bracket on
   */
  record Listed(byte[] prefix, List<byte[]> items, byte[] suffix) implements Payload {
    @Override
    public byte[] json() {
      ByteBuffer json = ByteBuffer.allocate(size()).put(prefix);
      for (int i = 0; i < items.size(); i++) {
        if (i > 0) {
          json.put((byte) ',');
        }
        json.put(items.get(i));
      }
      return json.put(suffix).array();
    }

    @Override
    public int size() {
      return prefix.length + itemBytes() + suffix.length;
    }

    /** The items and the commas between them. */
    public int itemBytes() {
      int bytes = Math.max(0, items.size() - 1);
      for (byte[] item : items) {
        bytes += item.length;
      }
      return bytes;
    }

    /** How many batches one enqueue may make of it. Each repeats what lies outside the list. */
    public int mostBatches() {
      return Math.max(
          1,
          Math.min(
              Limits.BATCHES_FROM_CONTRIBUTION,
              Limits.BYTES_FROM_CONTRIBUTION / (prefix.length + suffix.length)));
    }

    public Listed with(List<byte[]> otherItems) {
      return new Listed(prefix, otherItems, suffix);
    }

    /** Cuts into the fewest parts within both limits. An item that is too large goes alone. */
    public List<Listed> split(int maxItems, int maxBytes) {
      List<Listed> parts = new ArrayList<>();
      int empty = prefix.length + suffix.length - 1;
      int start = 0;
      long bytes = empty;
      for (int i = 0; i < items.size(); i++) {
        if (i > start && (i - start == maxItems || bytes + items.get(i).length + 1 > maxBytes)) {
          parts.add(with(items.subList(start, i)));
          start = i;
          bytes = empty;
        }
        bytes += items.get(i).length + 1;
      }
      parts.add(start == 0 ? this : with(items.subList(start, items.size())));
      return parts;
    }
  }
}
