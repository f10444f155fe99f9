package dev.sheaf.engine.internal.route;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.enqueue.DerivedKey;
import dev.sheaf.protocol.internal.enqueue.Names;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.TenantField;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonPath;
import dev.sheaf.protocol.internal.wire.Out;
import dev.sheaf.protocol.internal.wire.Tagged;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Reads the keys of an enqueue on a {@link Tape}, and puts them into the policy of its shape. */
final class TapeKeys {
  /** Gives one key, in two steps, of which the second is the costly one. */
  interface Reader {
    /** Writes JSON that decides the key. Returns false if it cannot. */
    boolean writeText(Tape tape, int payload, Out out);

    /** May throw {@link Refusal}. */
    String keyOf(byte[] text);
  }

  private record Recent(long owner, byte[] texts, Policy policy) {}

  private static final int MOST_RECENT_BYTES = 256;

  /**
   * Spares a busy key its digest, and gives it one policy object. Threads share it without a lock:
   * an entry never changes, and any is right.
   */
  private static final @Nullable Recent[] RECENT = new Recent[8_192];

  private static final AtomicLong IDS = new AtomicLong();

  private final long id = IDS.incrementAndGet();
  private final Policy sample;

  /** An entry outlives its shape, so it may not hold on to long jq. */
  private final boolean isSmall;

  /** In the order of {@link Policy#withKeys}. */
  private final List<Reader> readers = new ArrayList<>();

  /** {@code json} is the sample's enqueue, which is on the tape, with its type's defaults. */
  TapeKeys(Policy sample, JsonNode json, @Nullable JsonPath list, Tape tape) {
    this.sample = sample;
    isSmall = Tagged.write(sample).length <= 2 * MOST_RECENT_BYTES;
    if (sample.batch() != null) {
      readers.add(keyAt(".batch.key", json, list, tape));
    }
    if (sample.unique() != null) {
      readers.add(keyAt(".unique_key", json, null, tape));
    }
    if (sample.orderKey() != null) {
      readers.add(spelledAt(".order_key", sample.orderKey(), tape));
    }
    if (sample.tenant() != null) {
      JsonPath path = TenantField.pathOf(json.get(TenantField.FIELD));
      readers.add(
          path == null
              ? spelledAt(".tenant", sample.tenant(), tape)
              : new Value(
                  true, Tape.Step.of(path), text -> TenantField.found(path, Tape.node(text))));
    }
  }

  /** Null if it cannot tell. May throw {@link Refusal}. */
  @Nullable Policy policy(Tape tape, int payload) {
    if (readers.isEmpty()) {
      return sample;
    }
    Out out = new Out(64);
    int[] ends = new int[readers.size()];
    for (int i = 0; i < ends.length; i++) {
      if (!readers.get(i).writeText(tape, payload, out)) {
        return null;
      }
      ends[i] = out.size();
      // No JSON has this byte.
      out.number(0);
    }
    byte[] texts = out.toBytes();
    if (texts.length > MOST_RECENT_BYTES || !isSmall) {
      return withKeys(texts, ends);
    }
    CRC32C crc = new CRC32C();
    crc.update(texts);
    int place = (int) ((crc.getValue() + id) & (RECENT.length - 1));
    Recent recent = RECENT[place];
    if (recent == null || recent.owner != id || !Arrays.equals(recent.texts, texts)) {
      recent = new Recent(id, texts, withKeys(texts, ends));
      RECENT[place] = recent;
    }
    return recent.policy;
  }

  private Policy withKeys(byte[] texts, int[] ends) {
    List<String> keys = new ArrayList<>(ends.length);
    for (int i = 0; i < ends.length; i++) {
      keys.add(
          readers.get(i).keyOf(Arrays.copyOfRange(texts, i == 0 ? 0 : ends[i - 1] + 1, ends[i])));
    }
    Iterator<String> each = keys.iterator();
    return sample.withKeys(unused -> each.next());
  }

  private Reader keyAt(String path, JsonNode json, @Nullable JsonPath list, Tape tape) {
    JsonNode spec = JsonPath.parse(path).find(json);
    if (spec != null && spec.isTextual()) {
      return spelledAt(path, spec.textValue(), tape);
    }
    JsonNode given = spec == null || spec.isNull() ? Json.object() : spec;
    return new DerivedKeyText(sample.type(), DerivedKey.recipe(path, given, list));
  }

  /** Unless the sample spells the key out, it is the same for all: a default, or a number. */
  private static Reader spelledAt(String path, String key, Tape tape) {
    List<Tape.Step> steps = Tape.Step.of(JsonPath.parse(path));
    int own = tape.find(Tape.ROOT, steps);
    return own == Tape.NONE || tape.kind(own) != '"'
        ? new Fixed(key)
        : new Value(false, steps, text -> Names.key(path, Tape.node(text).textValue()));
  }

  private record Fixed(String key) implements Reader {
    @Override
    public boolean writeText(Tape tape, int payload, Out out) {
      return true;
    }

    @Override
    public String keyOf(byte[] text) {
      return key;
    }
  }

  /** A key that one value decides. */
  private record Value(boolean inPayload, List<Tape.Step> path, Function<byte[], String> key)
      implements Reader {
    @Override
    public boolean writeText(Tape tape, int payload, Out out) {
      int value = tape.find(inPayload ? payload : Tape.ROOT, path);
      if (value != Tape.NONE) {
        tape.write(tape.start(value), tape.end(value), out);
      }
      return value != Tape.NONE;
    }

    @Override
    public String keyOf(byte[] text) {
      return key.apply(text);
    }
  }
}
