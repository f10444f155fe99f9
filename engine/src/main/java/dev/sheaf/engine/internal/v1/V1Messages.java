package dev.sheaf.engine.internal.v1;

import dev.sheaf.engine.internal.dispatch.Grant;
import dev.sheaf.engine.internal.dispatch.Lane;
import dev.sheaf.engine.internal.dispatch.Offer;
import dev.sheaf.engine.internal.route.Routed;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.v1.V1Policy;
import dev.sheaf.protocol.internal.wire.v1.V1Values;
import java.util.ArrayList;
import java.util.List;

/** What an instance of release 0.1.0 may have left unread on the service's topics. */
public final class V1Messages {
  private V1Messages() {}

  public static List<Routed> readRouted(In in) {
    List<Routed> enqueues = new ArrayList<>();
    List<Policy> policies = new ArrayList<>();
    while (in.hasMore()) {
      enqueues.add(
          new Routed(
              readSource(in),
              in.number(),
              in.optional(V1Values::readCaller),
              new ValidEnqueue(
                  readPolicy(in, policies), in.number(), in.flag(), readPayload(in), null, null)));
    }
    return enqueues;
  }

  public static Routed.Source readSource(In in) {
    return new Routed.Source(in.count(), in.number(), in.count(), in.number());
  }

  public static Offer readOffer(In in) {
    return new Offer(
        in.count(), in.number(), in.list(V1Messages::readSupply), Offer.Intake.PROMPT, 0, 0);
  }

  public static Grant readGrant(In in) {
    return new Grant(
        in.number(),
        V1Values.readWorker(in),
        in.text(),
        in.count(),
        in.flag(),
        in.text(),
        in.count(),
        in.number(),
        Lane.PLAIN,
        null,
        null,
        0);
  }

  private static Policy readPolicy(In in, List<Policy> policies) {
    int place = (int) in.upTo(policies.size());
    if (place == policies.size()) {
      policies.add(V1Policy.read(in));
    }
    return policies.get(place);
  }

  private static Payload readPayload(In in) {
    return in.flag()
        ? new Payload.Listed(in.bytes(), in.list(In::bytes), in.bytes())
        : new Payload.Whole(in.bytes());
  }

  private static Offer.Supply readSupply(In in) {
    return new Offer.Supply(
        in.text(),
        in.flag(),
        List.of(
            new Offer.Ready(
                Lane.PLAIN, in.list(i -> new Offer.Mark(i.count(), i.number(), i.number())))),
        in.count(),
        new Offer.Activity(in.number(), in.number(), in.number(), 0, 0),
        0,
        null);
  }
}
