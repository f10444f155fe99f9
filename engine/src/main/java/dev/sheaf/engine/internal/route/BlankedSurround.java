package dev.sheaf.engine.internal.route;

import dev.sheaf.protocol.internal.enqueue.Idempotency;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Traceparent;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The text around a list, with what look like the enqueue's idempotency key and trace context made
 * empty, so that it equals the text around others. Only a parse can tell whether those were the
 * enqueue's own fields.
 *
 * @param keyPlace where in the blanked text the key was; 0 if there is none
 * @param tracePlace likewise
 */
record BlankedSurround(
    ListSurround surround,
    @Nullable String key,
    int keyPlace,
    @Nullable Traceparent trace,
    int tracePlace) {
  /** The most that blanking takes away. */
  static final int MOST_CUT = 2 * Limits.NAME_BYTES;

  private static final byte[] KEY = member(Idempotency.KEY);
  private static final byte[] TRACE = member(Traceparent.NAME);

  /** Where the characters of a string lie. */
  private record Gap(int from, int length) {
    static final Gap NONE = new Gap(0, 0);

    /** How many bytes this takes from the text before a place. */
    int before(int place) {
      return from < place ? length : 0;
    }

    String in(byte[] text) {
      return new String(text, from, length, StandardCharsets.US_ASCII);
    }
  }

  static BlankedSurround unchanged(ListSurround surround) {
    return new BlankedSurround(surround, null, 0, null, 0);
  }

  /** Null if there is nothing to blank, or the trace context is malformed. */
  static @Nullable BlankedSurround of(ListSurround whole) {
    Gap key = find(whole, KEY);
    Gap trace = find(whole, TRACE);
    Traceparent context = trace.length == 0 ? null : Traceparent.ofText(trace.in(whole.text()));
    if (context == null && (trace.length > 0 || key.length == 0)) {
      return null;
    }
    Gap[] gaps = key.from < trace.from ? new Gap[] {key, trace} : new Gap[] {trace, key};
    if (gaps[0].from + gaps[0].length > gaps[1].from) {
      return null;
    }
    ByteBuffer rest = ByteBuffer.allocate(whole.size() - key.length - trace.length);
    copyAround(gaps, whole.text(), whole.start(), whole.listStart(), rest);
    int list = rest.position();
    copyAround(gaps, whole.text(), whole.listEnd(), whole.end(), rest);
    return new BlankedSurround(
        new ListSurround(whole.typesVersion(), rest.array(), 0, list, list, rest.capacity()),
        key.length == 0 ? null : key.in(whole.text()),
        place(key, trace, whole),
        context,
        place(trace, key, whole));
  }

  private static byte[] member(String name) {
    return ('"' + name + "\":").getBytes(StandardCharsets.US_ASCII);
  }

  private static Gap find(ListSurround whole, byte[] name) {
    Gap gap = find(whole.text(), whole.start(), whole.listStart(), name);
    return gap.length > 0 ? gap : find(whole.text(), whole.listEnd(), whole.end(), name);
  }

  /** The value of the first such member, if that is 1 to 255 bytes of unescaped ASCII. */
  private static Gap find(byte[] text, int from, int end, byte[] name) {
    for (int at = from; at + name.length + 2 < end; at++) {
      if (text[at + 1] == name[1]
          && text[at] == '"'
          && Arrays.equals(text, at, at + name.length, name, 0, name.length)) {
        int quote = at + name.length + (text[at + name.length] == ' ' ? 1 : 0);
        int length = text[quote] == '"' ? ListText.stringEnd(text, quote, end) - quote - 2 : 0;
        return length < 1 || length > Limits.NAME_BYTES ? Gap.NONE : new Gap(quote + 1, length);
      }
    }
    return Gap.NONE;
  }

  private static void copyAround(Gap[] gaps, byte[] text, int from, int to, ByteBuffer out) {
    int at = from;
    for (Gap gap : gaps) {
      if (gap.from > from && gap.from < to) {
        out.put(text, at, gap.from - at);
        at = gap.from + gap.length;
      }
    }
    out.put(text, at, to - at);
  }

  private static int place(Gap gap, Gap other, ListSurround whole) {
    Gap list = new Gap(whole.listStart(), whole.listEnd() - whole.listStart());
    return gap.length == 0
        ? 0
        : gap.from - whole.start() - list.before(gap.from) - other.before(gap.from);
  }
}
