package dev.sheaf.engine.internal.route;

import dev.sheaf.engine.internal.stage.Origin;
import dev.sheaf.protocol.internal.enqueue.Idempotency;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.Traceparent;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.wire.Caller;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.MalformedException;
import dev.sheaf.protocol.internal.wire.Out;
import dev.sheaf.protocol.internal.wire.Tagged;
import dev.sheaf.protocol.internal.wire.Versioned;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Many enqueues for one shard in one message. Every enqueue passes through here, so what each of
 * them has is packed by hand. New fields belong in the {@link Policy}, which is tagged.
 *
 * <p>A record spells each policy once, and then names it by its place. Policies mostly differ only
 * in their keys, so the tagged rest of them is shared in the same way.
 */
final class RoutedRecord {
  private final Out out = Frame.ROUTED.begin(Versioned.SERVICE.current());

  /** By identity, which is quick: the parse cache gives a busy key one object. */
  private final IdentityHashMap<Policy, Integer> policies = new IdentityHashMap<>();

  private final Map<Policy, Integer> keyless = new HashMap<>();
  private @Nullable Origin lastOrigin;

  RoutedRecord(int likelyBytes) {
    out.reserve(likelyBytes);
  }

  static List<Routed> read(In in) {
    List<Routed> enqueues = new ArrayList<>();
    List<Policy> policies = new ArrayList<>();
    List<Policy> keyless = new ArrayList<>();
    Supplier<Policy> newKeyless = () -> Tagged.read(new In(in.bytes()), Policy.class);
    Supplier<Policy> newPolicy =
        () -> readShared(in, keyless, newKeyless).withKeys(blank -> in.text());
    Origin last = null;
    while (in.hasMore()) {
      Routed routed =
          new Routed(
              new Routed.Source(in.count(), in.number(), in.count(), in.number()),
              in.number(),
              in.optional(i -> new Caller(i.fixed(), i.number(), i.count())),
              new ValidEnqueue(
                  readShared(in, policies, newPolicy),
                  in.number(),
                  in.flag(),
                  readPayload(in),
                  in.optional(i -> new Idempotency(i.text(), i.number())),
                  in.optional(
                      i -> new Traceparent(i.fixed(), i.fixed(), i.fixed(), (byte) i.upTo(0xff)))),
              readOrigin(in, last));
      last = routed.origin();
      enqueues.add(routed);
    }
    return enqueues;
  }

  /** Whole or not at all: half an enqueue would make the others unreadable. */
  void add(Routed routed) {
    int size = out.size();
    int knownPolicies = policies.size();
    int knownKeyless = keyless.size();
    try {
      write(routed);
    } catch (RuntimeException e) {
      out.cutTo(size);
      policies.values().removeIf(place -> place >= knownPolicies);
      keyless.values().removeIf(place -> place >= knownKeyless);
      throw e;
    }
  }

  int size() {
    return out.size();
  }

  byte[] end() {
    return Frame.end(out);
  }

  private void write(Routed routed) {
    Routed.Source source = routed.source();
    ValidEnqueue enqueue = routed.enqueue();
    out.number(source.partition())
        .number(source.offset())
        .number(source.index())
        .number(source.timestamp())
        .number(routed.age())
        .optional(
            routed.caller(),
            (o, caller) ->
                o.fixed(caller.client()).number(caller.call()).number(caller.protocol()));
    if (writePlace(enqueue.policy(), policies)) {
      Policy rest = enqueue.policy().withKeys(key -> "");
      if (writePlace(rest, keyless)) {
        out.bytes(Tagged.write(rest));
      }
      enqueue.policy().keys().forEach(out::text);
    }
    out.number(enqueue.runAt()).flag(enqueue.future());
    if (enqueue.payload() instanceof Payload.Listed listed) {
      out.flag(true).bytes(listed.prefix()).list(listed.items(), Out::bytes).bytes(listed.suffix());
    } else {
      out.flag(false).bytes(enqueue.payload().json());
    }
    out.optional(enqueue.idempotency(), (o, once) -> o.text(once.key()).number(once.windowMs()));
    out.optional(
        enqueue.traceparent(),
        (o, trace) ->
            o.fixed(trace.traceHigh())
                .fixed(trace.traceLow())
                .fixed(trace.span())
                .number(trace.flags() & 0xff));
    out.optional(routed.origin(), this::writeOrigin);
    lastOrigin = routed.origin();
  }

  /** Only the offset, if the rest is as in the enqueue before. */
  private void writeOrigin(Out to, Origin origin) {
    boolean alike = lastOrigin != null && lastOrigin.at(origin.offset()).equals(origin);
    to.flag(alike);
    if (!alike) {
      to.text(origin.source()).text(origin.topic()).number(origin.partition());
    }
    to.number(origin.offset());
  }

  private static @Nullable Origin readOrigin(In in, @Nullable Origin last) {
    if (!in.flag()) {
      return null;
    }
    if (!in.flag()) {
      return new Origin(in.text(), in.text(), in.count(), in.number());
    }
    if (last == null) {
      throw new MalformedException("an origin refers to one that is not there");
    }
    return last.at(in.number());
  }

  /** Returns whether the policy is new, and so must be spelled. */
  private boolean writePlace(Policy policy, Map<Policy, Integer> places) {
    int known = places.size();
    int place = places.computeIfAbsent(policy, unused -> known);
    out.number(place);
    return place == known;
  }

  private static Policy readShared(In in, List<Policy> known, Supplier<Policy> spelled) {
    int place = (int) in.upTo(known.size());
    if (place == known.size()) {
      known.add(spelled.get());
    }
    return known.get(place);
  }

  private static Payload readPayload(In in) {
    return in.flag()
        ? new Payload.Listed(in.bytes(), in.list(In::bytes), in.bytes())
        : new Payload.Whole(in.bytes());
  }
}
