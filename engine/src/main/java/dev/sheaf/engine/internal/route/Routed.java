package dev.sheaf.engine.internal.route;

import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.wire.Caller;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Out;
import dev.sheaf.protocol.internal.wire.PolicyCodec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A valid enqueue on its way to its shard.
 *
 * @param age orders the jobs of all shards: the time of acceptance, then the place among the
 *     enqueues of that millisecond
 */
public record Routed(Source source, long age, @Nullable Caller caller, ValidEnqueue enqueue) {
  /** How many low bits of an age, and so of a job's serial, are not time. */
  public static final int AGE_SHIFT = 16;

  /** Where an enqueue stood in the enqueue topic; {@code index} is its place in its record. */
  public record Source(int partition, long offset, int index, long timestamp) {
    public static Source read(In in) {
      return new Source(in.count(), in.number(), in.count(), in.number());
    }

    public static void write(Out out, Source source) {
      out.number(source.partition)
          .number(source.offset)
          .number(source.index)
          .number(source.timestamp);
    }
  }

  public static List<Routed> decode(byte @Nullable [] message) {
    In in = Frame.ROUTED.open(message);
    List<Routed> enqueues = new ArrayList<>();
    List<Policy> policies = new ArrayList<>();
    while (in.hasMore()) {
      enqueues.add(
          new Routed(
              Source.read(in),
              in.number(),
              in.optional(Caller::read),
              new ValidEnqueue(readPolicy(in, policies), in.number(), in.flag(), readPayload(in))));
    }
    return enqueues;
  }

  public static byte[] encode(List<Routed> enqueues) {
    Out out = Frame.ROUTED.begin();
    Map<Policy, Integer> policies = new HashMap<>();
    enqueues.forEach(routed -> routed.write(out, policies));
    return Frame.end(out);
  }

  /** A record spells each policy once, and then names it by its place among {@code policies}. */
  void write(Out out, Map<Policy, Integer> policies) {
    Source.write(out, source);
    int known = policies.size();
    int place = policies.computeIfAbsent(enqueue.policy(), unused -> known);
    out.number(age).optional(caller, Caller::write).number(place);
    if (place == known) {
      PolicyCodec.write(out, enqueue.policy());
    }
    out.number(enqueue.runAt()).flag(enqueue.future());
    if (enqueue.payload() instanceof Payload.Listed listed) {
      out.flag(true).bytes(listed.prefix()).list(listed.items(), Out::bytes).bytes(listed.suffix());
    } else {
      out.flag(false).bytes(enqueue.payload().json());
    }
  }

  private static Policy readPolicy(In in, List<Policy> policies) {
    int place = (int) in.upTo(policies.size());
    if (place == policies.size()) {
      policies.add(PolicyCodec.read(in));
    }
    return policies.get(place);
  }

  private static Payload readPayload(In in) {
    return in.flag()
        ? new Payload.Listed(in.bytes(), in.list(In::bytes), in.bytes())
        : new Payload.Whole(in.bytes());
  }
}
