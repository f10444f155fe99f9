package dev.sheaf.engine.internal.route;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.json.JsonPath;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives what {@link EnqueueParser} gives, sooner. The contributions to one batch mostly have the
 * same bytes around their lists, and so the same settings and key. Once it knows those bytes, it
 * reads only the list. Anything in doubt goes to the parser, so that every refusal comes from
 * there.
 */
final class ParseCache {
  private static final int MAX_SURROUND_BYTES = 2_048;

  /** The list may not be at the first bracket of the text. */
  private static final int BRACKETS_TRIED = 3;

  /**
   * Only one miss in this many is cached. That takes a second parse, which is wasted on a key that
   * never comes again.
   */
  private static final int LEARN_EVERY = 8;

  /** Shared, since every partition may carry every key. The weight is roughly bytes of heap. */
  private static final Cache<ListSurround, Known> KNOWN =
      Caffeine.newBuilder()
          .maximumWeight(16 << 20)
          .<ListSurround, Known>weigher((surround, known) -> 600 + 3 * surround.size())
          .executor(Runnable::run)
          .build();

  /** {@code depth} is how many arrays and objects of the payload lie around the list. */
  private record Known(Policy policy, Payload.Listed empty, int depth) {}

  private int misses;

  ValidEnqueue parse(byte[] text, int offset, int length, long acceptedAt) {
    ValidEnqueue enqueue = recall(text, offset, length, acceptedAt);
    if (enqueue == null) {
      enqueue = EnqueueParser.parse(text, offset, length, acceptedAt);
      if (enqueue.policy().listForm() != null
          && enqueue.policy().large() == null
          && misses++ % LEARN_EVERY == 0) {
        learn(text, offset, length, enqueue);
      }
    }
    return enqueue;
  }

  /** Null unless the enqueue is valid and its surround is known. */
  static @Nullable ValidEnqueue recall(byte[] text, int offset, int length, long acceptedAt) {
    int end = offset + length;
    int searchEnd =
        length > Limits.ENQUEUE_BYTES ? offset : Math.min(end, offset + MAX_SURROUND_BYTES);
    int tried = 0;
    for (int open = offset; open < searchEnd && tried < BRACKETS_TRIED; open++) {
      if (text[open] == '[') {
        tried++;
        int after = ListText.end(text, open, end);
        Known known =
            after < 0 ? null : KNOWN.getIfPresent(new ListSurround(text, offset, open, after, end));
        if (known != null) {
          return withList(known, text, open, after, acceptedAt);
        }
      }
    }
    return null;
  }

  private static @Nullable ValidEnqueue withList(
      Known known, byte[] text, int open, int after, long acceptedAt) {
    try {
      List<byte[]> items = ListText.plainItems(text, open, after);
      if (items == null) {
        items = EnqueueParser.items(text, open, after - open, known.depth, null);
      }
      ValidEnqueue enqueue =
          new ValidEnqueue(known.policy, acceptedAt, false, known.empty.with(items), null);
      EnqueueParser.checkSizes(enqueue);
      return enqueue;
    } catch (Refusal refusal) {
      return null;
    }
  }

  private static void learn(byte[] text, int offset, int length, ValidEnqueue enqueue) {
    Payload.Listed listed = (Payload.Listed) enqueue.payload();
    JsonNode json = EnqueueParser.tree(text, offset, length);
    // A start time means something else as the clock moves, and a key with "only" may depend on
    // the list.
    if (json.has("run_at") || json.has("ready_at") || json.path("batch").path("key").has("only")) {
      return;
    }
    JsonPath path = JsonPath.parse(requireNonNull(enqueue.policy().listForm()).path());
    int end = offset + length;
    int open = ListText.start(text, offset, length, path);
    ListSurround surround =
        new ListSurround(text, offset, open, ListText.end(text, open, end), end);
    if (surround.size() <= MAX_SURROUND_BYTES) {
      KNOWN.put(
          surround.detached(),
          new Known(enqueue.policy(), listed.with(List.of()), path.steps().size()));
    }
  }
}
