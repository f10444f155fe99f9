package dev.sheaf.engine.internal.route;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Idempotency;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.TenantField;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.json.JsonPath;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives what a {@link ConfiguredParser} gives, sooner. The contributions to one batch mostly have
 * the same bytes around their lists, and so the same settings and key. Once it knows those bytes,
 * it reads only the list and any idempotency key. Anything in doubt goes to the parser, so that
 * every refusal comes from there.
 */
final class ParseCache implements Router.Parser {
  private static final int MAX_SURROUND_BYTES = 2_048;

  /** The list may not be at the first bracket of the text. */
  private static final int BRACKETS_TRIED = 3;

  /**
   * Only one miss in this many is cached. That takes a second parse, which is wasted on a key that
   * never comes again.
   */
  private static final int LEARN_EVERY = 8;

  /**
   * Shared, since every partition may carry every key. So are the namespaces of one process in it,
   * which the version in each key keeps apart. The weight is roughly bytes of heap.
   */
  private static final Cache<ListSurround, Known> KNOWN =
      Caffeine.newBuilder()
          .maximumWeight(16 << 20)
          .<ListSurround, Known>weigher((surround, known) -> 600 + 3 * surround.size())
          .executor(Runnable::run)
          .build();

  /**
   * What a surround means.
   *
   * @param depth how many arrays and objects of the payload lie around the list
   * @param keyPlace where an idempotency key was cut out of it; 0 if it has none
   */
  private record Known(
      Policy policy,
      Payload.Listed empty,
      int depth,
      @Nullable JsonPath dedupBy,
      int keyPlace,
      long windowMs) {}

  private final Supplier<ConfiguredParser> parser;
  private int misses;

  ParseCache(Supplier<ConfiguredParser> parser) {
    this.parser = parser;
  }

  @Override
  public ValidEnqueue parse(byte[] text, int offset, int length, long acceptedAt) {
    ValidEnqueue enqueue = recall(text, offset, length, acceptedAt);
    if (enqueue == null) {
      enqueue = parser.get().parse(text, offset, length, acceptedAt);
      if (enqueue.policy().listForm() != null
          && enqueue.policy().large() == null
          && misses++ % LEARN_EVERY == 0
          && !parser.get().isLoosened(enqueue.policy())) {
        learn(text, offset, length, enqueue);
      }
    }
    return enqueue;
  }

  /** Null unless the enqueue is valid and its surround is known. */
  @Nullable ValidEnqueue recall(byte[] text, int offset, int length, long acceptedAt) {
    if (length > Limits.ENQUEUE_BYTES) {
      return null;
    }
    ValidEnqueue enqueue = recall(text, offset, offset + length, null, acceptedAt);
    Unkeyed unkeyed = enqueue != null ? null : Unkeyed.of(text, offset, length);
    return unkeyed == null
        ? enqueue
        : recall(unkeyed.text(), 0, unkeyed.text().length, unkeyed, acceptedAt);
  }

  private @Nullable ValidEnqueue recall(
      byte[] text, int offset, int end, @Nullable Unkeyed unkeyed, long acceptedAt) {
    int searchEnd = Math.min(end, offset + MAX_SURROUND_BYTES);
    int tried = 0;
    for (int open = offset; open < searchEnd && tried < BRACKETS_TRIED; open++) {
      if (text[open] == '[') {
        tried++;
        int after = ListText.end(text, open, end);
        Known known =
            after < 0
                ? null
                : KNOWN.getIfPresent(new ListSurround(version(), text, offset, open, after, end));
        if (known == null) {
          continue;
        }
        if (unkeyed == null) {
          return known.keyPlace == 0 ? withList(known, text, open, after, null, acceptedAt) : null;
        }
        return known.keyPlace != 0 && known.keyPlace == unkeyed.placeAround(open, after)
            ? withList(
                known,
                text,
                open,
                after,
                new Idempotency(unkeyed.key(), known.windowMs),
                acceptedAt)
            : null;
      }
    }
    return null;
  }

  private static @Nullable ValidEnqueue withList(
      Known known, byte[] text, int open, int after, @Nullable Idempotency once, long acceptedAt) {
    try {
      List<byte[]> items = known.dedupBy == null ? ListText.plainItems(text, open, after) : null;
      if (items == null) {
        items = EnqueueParser.items(text, open, after - open, known.depth, known.dedupBy);
      }
      ValidEnqueue enqueue =
          new ValidEnqueue(known.policy, acceptedAt, false, known.empty.with(items), once);
      EnqueueParser.checkSizes(enqueue);
      return enqueue;
    } catch (Refusal refusal) {
      return null;
    }
  }

  private void learn(byte[] text, int offset, int length, ValidEnqueue enqueue) {
    Unkeyed unkeyed = enqueue.idempotency() == null ? null : Unkeyed.of(text, offset, length);
    if (unkeyed != null) {
      learn(unkeyed.text(), 0, unkeyed.text().length, unkeyed, enqueue);
    } else {
      learn(text, offset, length, null, enqueue);
    }
  }

  private void learn(
      byte[] text, int offset, int length, @Nullable Unkeyed unkeyed, ValidEnqueue enqueue) {
    JsonNode json = parser.get().completed(text, offset, length);
    BatchRule.ListForm form = requireNonNull(enqueue.policy().listForm());
    JsonPath path = JsonPath.parse(form.path());
    JsonPath tenant = TenantField.pathOf(json.get(TenantField.FIELD));
    // A start time means something else as the clock moves. A key with "only", and a tenant's path,
    // may lead into the list. An idempotency key must be the very text that was cut out.
    if (json.has("run_at")
        || json.has("ready_at")
        || json.path("batch").path("key").has("only")
        || (tenant != null && tenant.startsWith(path))
        || !json.path(Idempotency.KEY).asText("").isEmpty()) {
      return;
    }
    int end = offset + length;
    int open = ListText.start(text, offset, length, path);
    int after = ListText.end(text, open, end);
    ListSurround surround = new ListSurround(version(), text, offset, open, after, end);
    if (surround.size() <= MAX_SURROUND_BYTES) {
      KNOWN.put(
          surround.detached(),
          new Known(
              enqueue.policy(),
              ((Payload.Listed) enqueue.payload()).with(List.of()),
              path.steps().size(),
              form.dedupBy() == null ? null : JsonPath.parse(form.dedupBy()),
              unkeyed == null ? 0 : unkeyed.placeAround(open, after),
              enqueue.idempotency() == null ? 0 : enqueue.idempotency().windowMs()));
    }
  }

  private long version() {
    return parser.get().configuration().typesVersion();
  }
}
