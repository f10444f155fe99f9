package dev.sheaf.protocol.internal.wire.v1;

import dev.sheaf.protocol.internal.enqueue.Backoff;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.Retention;
import dev.sheaf.protocol.internal.enqueue.UniqueRule;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Out;

/** A {@link Policy} in version 1, which leaves out all later fields. */
public final class V1Policy {
  private static final UniqueRule.Scope[] SCOPES = UniqueRule.Scope.values();

  private V1Policy() {}

  static void write(Out out, Policy policy) {
    out.text(policy.queue())
        .text(policy.type())
        .number(policy.maxLatencyMs())
        .optional(policy.batch(), V1Policy::writeBatch)
        .optional(policy.unique(), (o, unique) -> o.text(unique.key()).choice(unique.scope()))
        .optional(policy.orderKey(), Out::text)
        .optional(policy.retryLimit(), (o, limit) -> o.number(limit))
        .optional(
            policy.backoff(),
            (o, b) ->
                o.number(b.baseMs())
                    .fixed(Double.doubleToLongBits(b.exponent()))
                    .number(b.jitterMs()))
        .optional(policy.retention(), (o, r) -> o.number(r.completedMs()).number(r.deadMs()));
  }

  public static Policy read(In in) {
    return Policy.ofFirstRelease(
        in.text(),
        in.text(),
        in.number(),
        in.optional(V1Policy::readBatch),
        in.optional(i -> new UniqueRule(i.text(), i.choice(SCOPES))),
        in.optional(In::text),
        in.optional(In::count),
        in.optional(i -> new Backoff(i.number(), Double.longBitsToDouble(i.fixed()), i.number())),
        in.optional(i -> new Retention(i.number(), i.number())));
  }

  private static void writeBatch(Out out, BatchRule batch) {
    out.text(batch.key());
    if (batch.form() instanceof BatchRule.ListForm list) {
      out.flag(true)
          .number(list.limit())
          .text(list.path())
          .flag(list.dedup())
          .flag(list.sorted())
          .flag(list.bisect())
          .optional(list.asSent(), V1Policy::writeJq);
    } else {
      writeJq(out.flag(false), batch.form());
    }
    out.number(batch.maxBytes()).number(batch.maxDelayMs() + 1);
  }

  private static BatchRule readBatch(In in) {
    return new BatchRule(
        in.text(),
        in.flag()
            ? new BatchRule.ListForm(
                in.count(),
                in.text(),
                in.flag(),
                in.flag(),
                in.flag(),
                in.optional(V1Policy::readJq),
                null)
            : readJq(in),
        in.count(),
        in.number() - 1,
        0,
        0);
  }

  private static void writeJq(Out out, BatchRule.Form form) {
    out.text(form.when()).text(form.fold());
  }

  private static BatchRule.Jq readJq(In in) {
    return new BatchRule.Jq(in.text(), in.text());
  }
}
