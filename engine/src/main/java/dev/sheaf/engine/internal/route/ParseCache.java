package dev.sheaf.engine.internal.route;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.wire.Out;
import java.nio.ByteBuffer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives what a {@link ConfiguredParser} gives, sooner. An application has few kinds of enqueue,
 * however many keys it has. Once the parser has accepted one, others of its {@link EnqueueShape}
 * need one pass over their bytes, and no tree. Anything in doubt goes to the parser, so that every
 * refusal comes from there.
 */
final class ParseCache implements Router.Parser {
  private static final int MOST_SHAPE_BYTES = 8_192;

  /**
   * Only one miss in this many is cached. That takes a second parse, which is wasted on a shape
   * that never comes again.
   */
  private static final int LEARN_EVERY = 8;

  /**
   * Shared, since every partition may carry every shape. So are the namespaces of one process in
   * it, which the configuration's version in each key keeps apart. The weight is roughly bytes of
   * heap.
   */
  private static final Cache<ByteBuffer, EnqueueShape> KNOWN =
      Caffeine.newBuilder()
          .maximumWeight(16 << 20)
          .<ByteBuffer, EnqueueShape>weigher(
              (text, shape) -> 1_500 + 30 * (text.capacity() + shape.sharedBytes()))
          .executor(Runnable::run)
          .build();

  private final Supplier<ConfiguredParser> parser;
  private final Tape tape = new Tape();
  private final Out shape = new Out();
  private int misses;

  /** The shape of the last enqueue, if that was known. Most are like the one before. */
  private @Nullable EnqueueShape last;

  private byte[] lastText = {};

  ParseCache(Supplier<ConfiguredParser> parser) {
    this.parser = parser;
  }

  @Override
  public ValidEnqueue parse(byte[] text, int offset, int length, long acceptedAt) {
    ValidEnqueue enqueue = recall(text, offset, length, acceptedAt);
    if (enqueue != null) {
      return enqueue;
    }
    enqueue = parser.get().parse(text, offset, length, acceptedAt);
    if (misses++ % LEARN_EVERY == 0
        && enqueue.policy().large() == null
        && !parser.get().isLoosened(enqueue.policy())) {
      if (scan(text, offset, length)) {
        KNOWN.put(
            ByteBuffer.wrap(shape.toBytes()),
            new EnqueueShape(enqueue, parser.get().completed(text, offset, length), tape));
      }
    }
    return enqueue;
  }

  /** Null unless the enqueue is valid and its shape is known. */
  @Nullable ValidEnqueue recall(byte[] text, int offset, int length, long acceptedAt) {
    if (!scan(text, offset, length)) {
      return null;
    }
    if (last == null || !shape.isSameAs(lastText)) {
      lastText = shape.toBytes();
      last = KNOWN.getIfPresent(ByteBuffer.wrap(lastText));
    }
    try {
      return last == null ? null : last.read(tape, acceptedAt);
    } catch (Refusal refusal) {
      return null;
    }
  }

  /** Puts the enqueue on the tape, and its shape's text in {@link #shape}, or returns false. */
  private boolean scan(byte[] text, int offset, int length) {
    if (!TapeScanner.scan(text, offset, length, tape) || tape.kind(Tape.ROOT) != '{') {
      return false;
    }
    shape.cutTo(0);
    EnqueueShape.write(tape, shape.fixed(parser.get().configuration().typesVersion()));
    return shape.size() <= MOST_SHAPE_BYTES;
  }
}
