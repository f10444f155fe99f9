package dev.sheaf.engine.internal.route;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.wire.Out;
import java.nio.ByteBuffer;
import java.util.Arrays;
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
          .<ByteBuffer, EnqueueShape>weigher((text, shape) -> 1_500 + 30 * text.capacity())
          .executor(Runnable::run)
          .build();

  private final Supplier<ConfiguredParser> parser;
  private final Tape tape = new Tape();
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
      byte[] shape = scan(text, offset, length);
      if (shape != null) {
        KNOWN.put(
            ByteBuffer.wrap(shape),
            new EnqueueShape(enqueue, parser.get().completed(text, offset, length), tape));
      }
    }
    return enqueue;
  }

  /** Null unless the enqueue is valid and its shape is known. */
  @Nullable ValidEnqueue recall(byte[] text, int offset, int length, long acceptedAt) {
    byte[] shape = scan(text, offset, length);
    if (shape == null) {
      return null;
    }
    if (last == null || !Arrays.equals(shape, lastText)) {
      last = KNOWN.getIfPresent(ByteBuffer.wrap(shape));
      lastText = shape;
    }
    try {
      return last == null ? null : last.read(tape, acceptedAt);
    } catch (Refusal refusal) {
      return null;
    }
  }

  /** Puts the enqueue on the tape, and returns the text of its shape; or null. */
  private byte @Nullable [] scan(byte[] text, int offset, int length) {
    if (!TapeScanner.scan(text, offset, length, tape) || tape.kind(Tape.ROOT) != '{') {
      return null;
    }
    Out shape = new Out(128).fixed(parser.get().configuration().typesVersion());
    EnqueueShape.write(tape, shape);
    return shape.size() > MOST_SHAPE_BYTES ? null : shape.toBytes();
  }
}
