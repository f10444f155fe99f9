package dev.sheaf.proof.sim;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sheaf.engine.internal.dispatch.Offer;
import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.engine.internal.stage.Store;
import dev.sheaf.proof.check.Flight;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.config.QueueLimits;
import dev.sheaf.protocol.internal.enqueue.JobPatch;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Request;
import dev.sheaf.protocol.internal.wire.Result;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Bugs that wrap the stages' inputs, outputs, stores and clocks. */
final class PlantedBugs {
  private PlantedBugs() {}

  static Bug onInput(String topic, UnaryOperator<Input> change) {
    return new Bug() {
      @Override
      public Input input(Input input) {
        return input.topic().endsWith(topic) ? change.apply(input) : input;
      }
    };
  }

  static Bug onOutput(String name, Function<byte[], List<byte[]>> change) {
    return new Bug() {
      @Override
      public List<byte[]> output(String topic, byte[] value) {
        return topic.endsWith(name) ? change.apply(value) : List.of(value);
      }
    };
  }

  static Bug onEnqueueText(UnaryOperator<String> change) {
    return onInput(
        "enqueue",
        input ->
            with(
                input,
                change
                    .apply(new String(input.value(), StandardCharsets.UTF_8))
                    .getBytes(StandardCharsets.UTF_8)));
  }

  /** A store that does not find some keys, and does not delete others. */
  static Bug onStore(Predicate<byte[]> hidden, Predicate<byte[]> kept) {
    return new Bug() {
      @Override
      public Store store(Store store) {
        return new ForwardingStore(store) {
          @Override
          public byte[] get(byte[] key) {
            return hidden.test(key) ? null : store.get(key);
          }

          @Override
          public void delete(byte[] key) {
            if (!kept.test(key)) {
              store.delete(key);
            }
          }
        };
      }
    };
  }

  /** A running shard never reads its pages, so only a start would notice. */
  static Bug emptiesPages() {
    return new Bug() {
      @Override
      public Store disk(Store store) {
        return new ForwardingStore(store) {
          @Override
          public void put(byte[] key, byte[] value) {
            store.put(key, key[0] == 'I' && key.length > 1 ? new byte[] {value[0]} : value);
          }
        };
      }
    };
  }

  static Bug trustsAnyCopy() {
    return new Bug() {
      @Override
      public boolean trustsAnyCopy() {
        return true;
      }

      @Override
      public Store store(Store store) {
        return new ForwardingStore(store) {
          @Override
          public boolean isKnownStale() {
            return false;
          }
        };
      }
    };
  }

  /** The router numbers records as it reads them, so that a replay looks new. */
  static Bug forgetsPositions() {
    AtomicLong reads = new AtomicLong();
    return onInput(
        "enqueue",
        input ->
            new Input(
                input.topic(),
                input.partition(),
                reads.incrementAndGet(),
                input.timestamp(),
                input.value(),
                null));
  }

  static Bug reversesRecords() {
    return onEnqueueText(
        text -> {
          if (!text.startsWith("[{")) {
            return text;
          }
          // Receipts go by place in the record, and those of keyed enqueues are checked.
          ArrayNode enqueues = (ArrayNode) Json.read(text);
          List<Integer> places =
              IntStream.range(0, enqueues.size())
                  .filter(
                      i ->
                          enqueues.get(i).has("order_key")
                              && !enqueues.get(i).has("idempotency_key"))
                  .boxed()
                  .toList();
          ArrayNode reversed = enqueues.deepCopy();
          for (int i = 0; i < places.size(); i++) {
            reversed.set(places.get(i), enqueues.get(places.get(places.size() - 1 - i)));
          }
          return Json.text(reversed);
        });
  }

  static Bug timersRunAhead() {
    return new Bug() {
      @Override
      public long tickTime(long now) {
        return now + 500;
      }
    };
  }

  /** Every result counts as one of the job's latest lease. */
  static Bug ignoresTokens() {
    Map<JobId, Long> latest = new HashMap<>();
    return new Bug() {
      @Override
      public List<byte[]> output(String topic, byte[] value) {
        if (Frame.DELIVERY.labels(value) && Mail.decode(value) instanceof Mail.Delivery delivery) {
          delivery.jobs().forEach(leased -> latest.put(leased.job().id(), leased.token()));
        }
        return List.of(value);
      }

      @Override
      public Input input(Input input) {
        return changeResults(
            input,
            result ->
                new Result(
                    result.job(),
                    latest.getOrDefault(result.job(), result.token()),
                    result.report()));
      }
    };
  }

  static Bug hearsOnlyTheFirstRenewal() {
    Set<Result> heard = new HashSet<>();
    return onInput(
        "results",
        input ->
            changeResults(
                input,
                result ->
                    result.report() != Result.Signal.RUNNING || heard.add(result)
                        ? result
                        : new Result(result.job(), 0, result.report())));
  }

  /** A job's first delivery lacks its last item, as if that were folded in afterwards. */
  static Bug withholdsAnItemAtFirst() {
    Set<JobId> delivered = new HashSet<>();
    return onOutput(
        "batches.default",
        record -> {
          if (!(Mail.decode(record) instanceof Mail.Delivery mail)) {
            return List.of(record);
          }
          List<Mail.Leased> jobs =
              mail.jobs().stream()
                  .map(
                      leased ->
                          delivered.add(leased.job().id()) && leased.job().items() > 1
                              ? new Mail.Leased(
                                  leased.token(),
                                  leased.suspect(),
                                  leased.rank(),
                                  lessOneItem(leased.job()),
                                  false,
                                  0)
                              : leased)
                  .toList();
          return List.of(
              new Mail.Delivery(mail.worker(), mail.shard(), mail.grant(), mail.askedAt(), jobs)
                  .encode());
        });
  }

  private static JobView lessOneItem(JobView job) {
    JsonNode payload = Json.read(job.payload());
    ((ArrayNode) payload.get("ids")).remove(job.items() - 1);
    return new JobView(
        job.id(),
        job.policy(),
        job.status(),
        job.attempts(),
        job.stalls(),
        job.items() - 1,
        job.sealed(),
        job.times(),
        job.parent(),
        job.reasons(),
        Json.bytes(payload),
        null,
        job.traceparents());
  }

  private static Input changeResults(Input input, UnaryOperator<Result> change) {
    if (!input.topic().endsWith("results") || !Frame.RESULTS.labels(input.value())) {
      return input;
    }
    List<byte[]> records = new ArrayList<>();
    Result.encode(
        Result.decode(input.value()).stream().map(change).toList(),
        (part, record) -> records.add(record));
    return with(input, records.get(0));
  }

  private static Input with(Input input, byte[] value) {
    return new Input(
        input.topic(), input.partition(), input.offset(), input.timestamp(), value, input.caller());
  }

  /** A patch is answered as ever, but moves no job. */
  static Bug dropsTheQueueOfAPatch() {
    return onInput(
        "commands",
        input -> {
          Request request = Request.decode(input.value());
          if (!(request.command() instanceof Command.Patch sent)) {
            return input;
          }
          JobPatch whole = sent.patch();
          JobPatch rest =
              new JobPatch(
                  null,
                  whole.readyAt(),
                  whole.maxLatencyMs(),
                  whole.retryLimit(),
                  whole.backoff(),
                  whole.completedMs(),
                  whole.deadMs(),
                  whole.resets());
          return with(
              input,
              new Request(
                      request.caller(), request.timeoutMs(), new Command.Patch(sent.serial(), rest))
                  .encode());
        });
  }

  /** Purges idempotency keys by the clock, whatever is still unread. */
  static Bug purgesAheadOfIntake() {
    return new Bug() {
      @Override
      public long foldedUpTo(long time) {
        return Long.MAX_VALUE;
      }
    };
  }

  /** The stages get other limits than the checks do. */
  static Bug misreadsLimits(UnaryOperator<QueueLimits> change) {
    Map<Configuration, Configuration> misread = new IdentityHashMap<>();
    return new Bug() {
      @Override
      public Configuration configuration(Configuration right) {
        return misread.computeIfAbsent(
            right,
            unused ->
                Configuration.ofQueues(
                    right.queues().entrySet().stream()
                        .collect(
                            Collectors.toMap(
                                Map.Entry::getKey, entry -> change.apply(entry.getValue())))));
      }
    };
  }

  /** The dispatcher hears nothing of the jobs in flight. */
  static Bug hidesJobsInFlight() {
    return onOutput(
        "offers",
        record -> {
          Offer offer = Offer.decode(record);
          List<Offer.Supply> queues =
              offer.queues().stream()
                  .map(
                      each ->
                          new Offer.Supply(
                              each.queue(),
                              each.paused(),
                              each.lanes(),
                              each.running(),
                              each.activity(),
                              0,
                              each.restraints()))
                  .toList();
          return List.of(
              new Offer(
                      offer.shard(),
                      offer.lastGrant(),
                      queues,
                      offer.intake(),
                      offer.firstGrant(),
                      offer.sentAt())
                  .encode());
        });
  }

  /** Each throttle is stored as a minute longer than the shard keeps to. */
  static Bug endsThrottlesEarly() {
    return new Bug() {
      @Override
      public Store store(Store store) {
        return new ForwardingStore(store) {
          @Override
          public void put(byte[] key, byte[] value) {
            store.put(key, key[0] == 'Q' ? Flight.withLongerThrottle(value) : value);
          }
        };
      }
    };
  }
}
