package dev.sheaf.bench.internal.rig;

import dev.sheaf.client.BatchKind;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.JobKind;
import dev.sheaf.worker.Worker;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Enqueues of about 150 bytes, each with one device id that holds the number of its item. */
public final class PushWorkload implements Workload.Listed {
  /** The payload. Those of one app fold together. */
  public record Push(String app, List<String> deviceIds) {}

  /** A field that differs from one enqueue to the next, since it holds the device id. */
  private enum Mark {
    NONE,
    KEY,
    TRACE
  }

  private static final HexFormat HEX = HexFormat.of();
  private static final int DIGITS = 8;
  private static final String APP = "app-";
  private static final String EVENT = "event-";
  private static final String TRACE = "00-4bf92f3577b34da6";

  /** Stands for the bytes of the batch rule, so that all enqueues are of a size. */
  private static final String PADDING = "-".repeat(54);

  private final JobKind<Push> kind;
  private final @Nullable BatchKind<Push, String> batched;
  private final int keys;
  private final int limit;
  private final Mark mark;
  private final byte[] template;
  private final int keyAt;
  private final int deviceAt;
  private final int markAt;

  private PushWorkload(
      JobKind<Push> kind,
      @Nullable BatchKind<Push, String> batched,
      int keys,
      int limit,
      Mark mark) {
    this.mark = mark;
    this.kind = kind;
    this.batched = batched;
    this.keys = keys;
    this.limit = limit;
    String text = enqueue(0).toJson();
    template = text.getBytes(StandardCharsets.US_ASCII);
    keyAt = text.indexOf(APP) + APP.length();
    deviceAt = text.indexOf('"' + device(0)) + 1;
    String before = mark == Mark.TRACE ? TRACE : EVENT;
    markAt = text.indexOf(before) + before.length();
  }

  public static PushWorkload single(String queue) {
    return new PushWorkload(kind(queue), null, 1_000, 1, Mark.NONE);
  }

  public static PushWorkload folding(
      String queue, int keys, int limit, UnaryOperator<BatchKind<Push, String>> rules) {
    JobKind<Push> kind = kind(queue);
    return new PushWorkload(
        kind,
        rules.apply(kind.batch(".deviceIds", String.class).limit(limit)),
        keys,
        limit,
        Mark.NONE);
  }

  /** The same, with an idempotency key of its own on every enqueue. */
  public PushWorkload idempotent() {
    return new PushWorkload(kind, batched, keys, limit, Mark.KEY);
  }

  /** The same, with a trace context of its own on every enqueue. */
  public PushWorkload traced() {
    return new PushWorkload(kind, batched, keys, limit, Mark.TRACE);
  }

  public static int item(String device) {
    return HexFormat.fromHexDigits(device, DIGITS, 2 * DIGITS);
  }

  @Override
  public int limit() {
    return limit;
  }

  /** The count nearest to {@code items} that leaves no batch part full. */
  @Override
  public int evenCount(int items) {
    int round = keys * limit;
    return Math.max(1, Math.round((float) items / round)) * round;
  }

  public Enqueue enqueue(int item) {
    String app = APP + HEX.toHexDigits(key(item));
    List<String> devices = List.of(device(item));
    Enqueue enqueue =
        batched != null
            ? batched.job(new Push(app, devices))
            : kind.job(new Push(app + PADDING, devices));
    return switch (mark) {
      case NONE -> enqueue;
      case KEY -> enqueue.idempotencyKey(EVENT + device(item));
      case TRACE -> enqueue.traceparent(TRACE + device(item) + "-00f067aa0ba902b7-01");
    };
  }

  /** The same enqueue as text, made quickly enough to outrun any contender. */
  @Override
  public byte[] text(int item) {
    return text(item, key(item));
  }

  @Override
  public byte[] probe(int item) {
    return text(item, keys);
  }

  @Override
  public int itemIn(byte[] text) {
    return item(new String(text, deviceAt, 2 * DIGITS, StandardCharsets.US_ASCII));
  }

  @Override
  public byte[] keyIn(byte[] text) {
    return Arrays.copyOfRange(text, keyAt, keyAt + DIGITS);
  }

  @Override
  public String list() {
    return "deviceIds";
  }

  @Override
  public void tally(byte[] payload, Tally tally) {
    tally.seeAll(Listed.bind(payload, Push.class).deviceIds());
  }

  @Override
  public Worker.Builder tallying(Worker.Builder worker, Tally tally) {
    return handle(worker, tally::seeAll);
  }

  /** Adds a handler that passes on each job's device ids. */
  Worker.Builder handle(Worker.Builder worker, Consumer<List<String>> handler) {
    return batched != null
        ? worker.handle(batched, batch -> handler.accept(batch.values()))
        : worker.handle(kind, work -> handler.accept(work.payload().deviceIds()));
  }

  private byte[] text(int item, int key) {
    byte[] text = template.clone();
    writeHex(text, keyAt, key);
    writeHex(text, deviceAt, scramble(item));
    writeHex(text, deviceAt + DIGITS, item);
    if (mark != Mark.NONE) {
      System.arraycopy(text, deviceAt, text, markAt, 2 * DIGITS);
    }
    return text;
  }

  /** Any {@code keys} items in a row have every key once, in scattered order. */
  private int key(int item) {
    return (int) (item * 2_654_435_761L % keys);
  }

  private static JobKind<Push> kind(String queue) {
    return JobKind.of("push", Push.class).queue(queue);
  }

  /** Real ids do not come sorted. */
  private static int scramble(int item) {
    return item * 0x9E3779B1;
  }

  private static String device(int item) {
    return HEX.toHexDigits(scramble(item)) + HEX.toHexDigits(item);
  }

  private static void writeHex(byte[] text, int at, int value) {
    for (int i = 0; i < DIGITS; i++) {
      text[at + i] = (byte) HEX.toLowHexDigit(value >>> (4 * (DIGITS - 1 - i)));
    }
  }
}
