package dev.sheaf.engine.internal.route;

import dev.sheaf.engine.internal.fold.CustomFold;
import dev.sheaf.engine.internal.fold.Fold;
import dev.sheaf.engine.internal.fold.jq.JqBudget;
import dev.sheaf.engine.internal.stage.Attempt;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.engine.internal.stage.FailureLog;
import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.engine.internal.stage.Layout;
import dev.sheaf.engine.internal.stage.Origin;
import dev.sheaf.engine.internal.stage.Origins;
import dev.sheaf.engine.internal.stage.Outlet;
import dev.sheaf.engine.internal.stage.Stage;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.enqueue.Idempotency;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.RecordSplitter;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Caller;
import dev.sheaf.protocol.internal.wire.ShardChoice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads one partition of the enqueue topic. It gathers the valid enqueues of a whole transaction
 * into few records for each shard, so the hop costs little for each. A record is bounded in bytes
 * and in the work that it asks of the shard, since no record may outlast a transaction.
 */
public final class Router implements Stage {
  private static final int RECORD_BYTES = 65_536;

  /**
   * The most jobs that one record may create. An enqueue that runs jq counts as many, by the steps
   * of its dry run.
   */
  private static final int RECORD_WORK = 1_000;

  private static final int LEAST_JQ_WORK = 25;
  private static final int JQ_STEPS_IN_WORK = 20;

  static final long DRY_RUN_STEPS = Limits.FULL_DRY_RUNS_IN_RECORD * CustomFold.STEPS;

  /** A few bytes can claim many items, and each costs the router and the shard a little. */
  private static final int LARGE_ITEMS_IN_RECORD = 10 * Limits.BATCH_LIMIT;

  /** Makes one enqueue's text into its value, or throws {@link Refusal}. */
  public interface Parser {
    ValidEnqueue parse(byte[] text, int offset, int length, long acceptedAt);
  }

  private static final class Parcel {
    final RoutedRecord record;
    int work;

    Parcel(int likelyBytes) {
      record = new RoutedRecord(likelyBytes);
    }
  }

  private final Layout layout;
  private final Outlet outlet;
  private final Events events;
  private final Rejections rejections;
  private final @Nullable Parcel[] parcels;
  private final Parser parser;
  private final FailureLog failures;

  /** Follows the configuration from one record to the next. */
  private ConfiguredParser configured;

  private long lastAcceptedAt;
  private int placeInMillisecond;

  /** How many items the large payloads of the current record have claimed so far. */
  private long largeItems;

  public Router(Layout layout, Outlet outlet, Events events) {
    this(layout, outlet, events, UnaryOperator.identity());
  }

  /** For a test that makes the parser fail. */
  public Router(Layout layout, Outlet outlet, Events events, UnaryOperator<Parser> aroundParser) {
    this.configured = new ConfiguredParser(Configuration.NONE, layout.directQueues());
    this.parser = aroundParser.apply(new ParseCache(() -> configured));
    this.failures = new FailureLog(Events.StageKind.ROUTER, events);
    this.layout = layout;
    this.outlet = outlet;
    this.events = events;
    this.rejections = new Rejections(layout, outlet, events);
    this.parcels = new Parcel[layout.shards()];
  }

  @Override
  public void receive(Input input, long now) {
    byte[] record = input.value() != null ? input.value() : new byte[0];
    // A topic that a producer auto-created may hold its timestamps, which can be anything.
    long acceptedAt = input.timestamp() > 0 ? Math.min(input.timestamp(), now) : now;
    List<RecordSplitter.Span> spans = new ArrayList<>(1);
    Throwable failure = Attempt.failureOf(() -> spans.addAll(RecordSplitter.split(record)));
    if (failure != null) {
      rejections.reject(
          source(input, 0), null, record, refusal(input, failure, now), input.caller());
    }
    Configuration configuration = outlet.configuration();
    if (configuration != configured.configuration()) {
      configured = new ConfiguredParser(configuration, layout.directQueues());
    }
    largeItems = 0;
    JqBudget budget = new JqBudget(DRY_RUN_STEPS);
    Origins origins = input.origins();
    BitSet refused = new BitSet(0);
    for (int i = 0; i < spans.size(); i++) {
      RecordSplitter.Span span = spans.get(i);
      Routed.Source source = source(input, i);
      Caller caller = input.caller() == null ? null : input.caller().plus(i);
      Origin origin = origins == null ? null : origins.of(i);
      failure =
          Attempt.failureOf(
              () -> {
                checkLargeItems();
                ValidEnqueue enqueue =
                    parser
                        .parse(record, span.offset(), span.length(), acceptedAt)
                        .orTracedBy(input.traceparent());
                checkLarge(enqueue.policy());
                int work = dryRun(enqueue, budget);
                pass(new Routed(source, age(acceptedAt), caller, enqueue, origin), work);
              });
      if (failure != null) {
        byte[] text = Arrays.copyOfRange(record, span.offset(), span.offset() + span.length());
        Refusal refusal =
            failure instanceof Refusal plain
                ? configured.explain(plain, text)
                : refusal(input, failure, now);
        rejections.reject(source, origin, text, refusal, caller);
        refused.set(i);
      }
    }
    if (origins != null) {
      origins.count(refused, events);
    }
  }

  @Override
  public boolean tick(long now) {
    return false;
  }

  @Override
  public void beforeCommit(long now) {
    for (int shard = 0; shard < parcels.length; shard++) {
      send(shard);
    }
  }

  /** An enqueue that makes the router throw is refused like any other, and so is not lost. */
  private Refusal refusal(Input input, Throwable failure, long now) {
    if (failure instanceof Refusal refusal) {
      return refusal;
    }
    failures.report("Refused an enqueue at " + input.place(), failure, now);
    return new Refusal(
        Refusal.Kind.INVALID,
        "",
        "the service failed on this enqueue: " + Attempt.describe(failure));
  }

  private void checkLargeItems() {
    if (largeItems >= LARGE_ITEMS_IN_RECORD) {
      throw new Refusal(
          Refusal.Kind.TOO_LARGE,
          "",
          "the large payloads before this enqueue have %d items, the limit for one record; send fewer in one"
              .formatted(LARGE_ITEMS_IN_RECORD));
    }
  }

  private void checkLarge(Policy policy) {
    PayloadRef ref = policy.large();
    if (ref == null) {
      return;
    }
    largeItems += ref.items();
    String topic = layout.topics().chunks();
    if (layout.directQueues().contains(policy.queue())) {
      throw new Refusal(
          Refusal.Kind.TOO_LARGE,
          "queue",
          "queue %s is direct, and takes no payload above %d bytes"
              .formatted(Json.quote(policy.queue()), Limits.ENQUEUE_BYTES));
    }
    if (!outlet.exists(topic, 0)) {
      throw Refusal.of(
          PayloadRef.FIELD,
          "needs topic %s and the right to write to it; sheaf topics plan lists them"
              .formatted(topic));
    }
    if (!outlet.exists(topic, ref.partition())) {
      throw Refusal.of(
          PayloadRef.FIELD + ".partition",
          "is %d, which topic %s does not have".formatted(ref.partition(), topic));
    }
  }

  /** Returns the work that the enqueue asks of its shard, or throws {@link Refusal}. */
  static int dryRun(ValidEnqueue enqueue, JqBudget budget) {
    Fold fold = Fold.of(enqueue.policy());
    if (fold == null) {
      return 1;
    }
    if (fold.runsJq() && budget.remaining() < CustomFold.STEPS) {
      throw new Refusal(
          Refusal.Kind.JQ,
          "batch",
          "the enqueues before this one have spent the record's budget of "
              + DRY_RUN_STEPS
              + " jq steps; send fewer custom folds in one record");
    }
    long before = budget.remaining();
    fold.dryRun(enqueue.payload(), budget);
    return fold.runsJq()
        ? LEAST_JQ_WORK + (int) ((before - budget.remaining()) / JQ_STEPS_IN_WORK)
        : enqueue.batches();
  }

  private void pass(Routed routed, int work) {
    ValidEnqueue enqueue = routed.enqueue();
    int shard = shardOf(routed);
    Parcel parcel = parcels[shard];
    if (parcel == null
        || parcel.work + work > RECORD_WORK
        || parcel.record.size() + enqueue.payload().size() > RECORD_BYTES) {
      send(shard);
      // After a full one, another is likely.
      parcel = new Parcel(parcel == null ? 0 : parcel.record.size() * 9 / 8);
      parcels[shard] = parcel;
    }
    parcel.record.add(routed);
    parcel.work += work;
  }

  private void send(int shard) {
    Parcel parcel = parcels[shard];
    if (parcel != null) {
      parcels[shard] = null;
      outlet.send(layout.topics().routed(), shard, null, parcel.record.end());
    }
  }

  /** Part of the stored format: a key must always reach the shard that has its jobs. */
  private int shardOf(Routed routed) {
    Policy policy = routed.enqueue().policy();
    Idempotency once = routed.enqueue().idempotency();
    long hash;
    if (policy.tenant() != null) {
      hash = policy.tenant().hashCode();
    } else if (policy.orderKey() != null) {
      hash = policy.orderKey().hashCode();
    } else if (policy.batch() != null) {
      hash = policy.batch().key().hashCode();
    } else if (policy.unique() != null) {
      hash = policy.unique().key().hashCode();
    } else if (once != null) {
      hash = once.key().hashCode();
    } else if (policy.large() != null) {
      hash = policy.large().id().hashCode();
    } else {
      Routed.Source source = routed.source();
      hash = (source.offset() * 1_009 + source.index()) * 1_009 + source.partition();
    }
    return ShardChoice.of(hash, layout.shards());
  }

  private long age(long acceptedAt) {
    placeInMillisecond =
        acceptedAt == lastAcceptedAt
            ? Math.min(placeInMillisecond + 1, (1 << Routed.AGE_SHIFT) - 1)
            : 0;
    lastAcceptedAt = acceptedAt;
    return (acceptedAt << Routed.AGE_SHIFT) + placeInMillisecond;
  }

  private static Routed.Source source(Input input, int index) {
    return new Routed.Source(input.partition(), input.offset(), index, input.timestamp());
  }
}
