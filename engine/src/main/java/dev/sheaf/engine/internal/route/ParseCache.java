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
import dev.sheaf.protocol.internal.enqueue.Traceparent;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.json.JsonPath;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives what a {@link ConfiguredParser} gives, sooner. The contributions to one batch mostly have
 * the same bytes around their lists, and so the same settings and key. Once it knows those bytes,
 * it reads only the list, and any idempotency key and trace context. Anything in doubt goes to the
 * parser, so that every refusal comes from there.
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
   * @param keyPlace as in {@link BlankedSurround}, and so is {@code tracePlace}
   */
  private record Known(
      Policy policy,
      Payload.Listed empty,
      int depth,
      @Nullable JsonPath dedupBy,
      int keyPlace,
      int tracePlace,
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
    int end = offset + length;
    int searchEnd = Math.min(end, offset + MAX_SURROUND_BYTES);
    int tried = 0;
    for (int open = offset; open < searchEnd && tried < BRACKETS_TRIED; open++) {
      if (text[open] == '[') {
        tried++;
        int after = ListText.end(text, open, end);
        ValidEnqueue enqueue =
            after < 0
                ? null
                : recall(new ListSurround(version(), text, offset, open, after, end), acceptedAt);
        if (enqueue != null) {
          return enqueue;
        }
      }
    }
    return null;
  }

  private static @Nullable ValidEnqueue recall(ListSurround whole, long acceptedAt) {
    if (whole.size() > MAX_SURROUND_BYTES + BlankedSurround.MOST_CUT) {
      return null;
    }
    Known known = KNOWN.getIfPresent(whole);
    BlankedSurround blanked =
        known != null ? BlankedSurround.unchanged(whole) : BlankedSurround.of(whole);
    if (blanked == null) {
      return null;
    }
    known = known != null ? known : KNOWN.getIfPresent(blanked.surround());
    return known != null
            && known.keyPlace == blanked.keyPlace()
            && known.tracePlace == blanked.tracePlace()
        ? withList(known, whole, blanked, acceptedAt)
        : null;
  }

  private static @Nullable ValidEnqueue withList(
      Known known, ListSurround whole, BlankedSurround blanked, long acceptedAt) {
    byte[] text = whole.text();
    int open = whole.listStart();
    int after = whole.listEnd();
    try {
      List<byte[]> items = known.dedupBy == null ? ListText.plainItems(text, open, after) : null;
      if (items == null) {
        items = EnqueueParser.items(text, open, after - open, known.depth, known.dedupBy);
      }
      ValidEnqueue enqueue =
          new ValidEnqueue(
              known.policy,
              acceptedAt,
              false,
              known.empty.with(items),
              blanked.key() == null ? null : new Idempotency(blanked.key(), known.windowMs),
              blanked.trace());
      EnqueueParser.checkSizes(enqueue);
      return enqueue;
    } catch (Refusal refusal) {
      return null;
    }
  }

  private void learn(byte[] text, int offset, int length, ValidEnqueue enqueue) {
    BatchRule.ListForm form = requireNonNull(enqueue.policy().listForm());
    JsonPath path = JsonPath.parse(form.path());
    int open = ListText.start(text, offset, length, path);
    int end = offset + length;
    ListSurround whole =
        new ListSurround(version(), text, offset, open, ListText.end(text, open, end), end);
    Idempotency once = enqueue.idempotency();
    BlankedSurround blanked =
        once == null && enqueue.traceparent() == null
            ? BlankedSurround.unchanged(whole)
            : BlankedSurround.of(whole);
    if (blanked != null
        && blanked.surround().size() <= MAX_SURROUND_BYTES
        && (blanked.key() == null) == (once == null)
        && (blanked.trace() == null) == (enqueue.traceparent() == null)
        && meansTheSameAlways(blanked.surround(), path)) {
      KNOWN.put(
          blanked.surround().detached(),
          new Known(
              enqueue.policy(),
              ((Payload.Listed) enqueue.payload()).with(List.of()),
              path.steps().size(),
              form.dedupBy() == null ? null : JsonPath.parse(form.dedupBy()),
              blanked.keyPlace(),
              blanked.tracePlace(),
              once == null ? 0 : once.windowMs()));
    }
  }

  /**
   * A start time means something else as the clock moves. A key with "only", and a tenant's path,
   * may lead into the list. An idempotency key and a trace context must be the very text that was
   * blanked.
   */
  private boolean meansTheSameAlways(ListSurround surround, JsonPath list) {
    byte[] text = surround.aroundEmptyList();
    JsonNode json = parser.get().completed(text, 0, text.length);
    JsonPath tenant = TenantField.pathOf(json.get(TenantField.FIELD));
    return !json.has("run_at")
        && !json.has("ready_at")
        && !json.path("batch").path("key").has("only")
        && (tenant == null || !tenant.startsWith(list))
        && json.path(Idempotency.KEY).asText("").isEmpty()
        && json.path(Traceparent.NAME).asText("").isEmpty();
  }

  private long version() {
    return parser.get().configuration().typesVersion();
  }
}
