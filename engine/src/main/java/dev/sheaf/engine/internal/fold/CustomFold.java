package dev.sheaf.engine.internal.fold;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.engine.internal.fold.jq.JqBudget;
import dev.sheaf.engine.internal.fold.jq.JqException;
import dev.sheaf.engine.internal.fold.jq.JqProgram;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Out;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The custom form: {@code when} and {@code fold}, run as jq. Its log is the payload's JSON. A large
 * payload stays parsed between folds, and is written once for each commit.
 */
public final class CustomFold implements Fold {
  /** The most steps that one fold or dry run can take. */
  public static final long STEPS = 2 * JqBudget.STEPS_PER_RUN;

  private static final byte[] NOTHING = {};

  private final BatchRule rule;
  private @Nullable ParsedPayload parsed;

  /** What {@link #flush} last wrote, for as long as the log holds that. */
  private byte[] flushed = NOTHING;

  /** The jq steps of the last fold, which is the estimate for the next. */
  private long lastSteps;

  public CustomFold(BatchRule rule) {
    this.rule = rule;
  }

  @Override
  public boolean runsJq() {
    return true;
  }

  @Override
  public void dryRun(Payload contribution, JqBudget budget) {
    JsonNode value = Json.read(contribution.json());
    dryRun("batch.when", rule.form().when(), value, budget);
    dryRun("batch.fold", rule.form().fold(), value, budget);
  }

  private static void dryRun(String field, String source, JsonNode payload, JqBudget budget) {
    try {
      JqProgram.compile(source).run(payload, payload, budget);
    } catch (JqException e) {
      throw new Refusal(Refusal.Kind.JQ, field, field + " cannot run: " + e.getMessage());
    }
  }

  @Override
  public List<Payload> split(Payload contribution) {
    return List.of(contribution);
  }

  @Override
  public void write(PayloadLog log, Payload payload) {
    log.replace(new Out(payload.size()).raw(payload.json()));
    log.setSize(log.items(), payload.size());
    parsed = null;
    flushed = NOTHING;
  }

  @Override
  public Events.@Nullable Seal add(
      PayloadLog log, ValidEnqueue contribution, FoldAllowance allowance) {
    if (!contribution.hasCustomFold()) {
      return Events.Seal.FORM;
    }
    if (!allowance.pay(cost(log.payloadBytes()), contribution.payload().size())) {
      return Events.Seal.COST;
    }
    ParsedPayload batch = parsed != null ? parsed : new ParsedPayload(log.read());
    long estimate = lastSteps;
    Events.Seal refusal = fold(batch, contribution.payload().json());
    allowance.overran(Math.max(0, lastSteps - estimate) * FoldAllowance.JQ_STEP);
    if (refusal == null) {
      parsed = batch;
      log.setSize(log.items() + 1, batch.size());
      if (batch.size() <= PayloadLog.TAIL_BYTES) {
        write(log, new Payload.Whole(batch.write()));
      }
    }
    return refusal;
  }

  /** Runs the jq. Returns null if the batch took the contribution, and otherwise why not. */
  Events.@Nullable Seal fold(ParsedPayload batch, byte[] contribution) {
    JsonNode added = Json.read(contribution);
    JqBudget budget = new JqBudget(STEPS);
    try {
      JsonNode fits = JqProgram.compile(rule.form().when()).run(batch.value(), added, budget);
      if (fits.isNull() || (fits.isBoolean() && !fits.booleanValue())) {
        return Events.Seal.WHEN;
      }
      JsonNode folded = JqProgram.compile(rule.form().fold()).run(batch.value(), added, budget);
      return batch.replace(folded, rule.maxBytes()) ? null : Events.Seal.BYTES;
    } catch (JqException e) {
      return Events.Seal.ERROR;
    } finally {
      lastSteps = STEPS - budget.remaining();
    }
  }

  /** A payload that has changed already will be written anyway, so that write is not charged. */
  private long cost(int payloadBytes) {
    return lastSteps * FoldAllowance.JQ_STEP
        + (parsed == null ? payloadBytes * FoldAllowance.PARSE_BYTE : 0)
        + (parsed != null && parsed.isChanged() ? 0 : payloadBytes * FoldAllowance.WRITE_BYTE);
  }

  @Override
  public boolean isFull(int items) {
    return false;
  }

  @Override
  public Payload read(PayloadLog log) {
    flush(log);
    return new Payload.Whole(log.read());
  }

  @Override
  public void flush(PayloadLog log) {
    if (parsed != null && parsed.isChanged()) {
      byte[] json = parsed.write();
      log.overwrite(flushed, json);
      log.setSize(log.items(), json.length);
      flushed = json;
    }
  }

  @Override
  public long heapBytes() {
    long tree = parsed == null ? 0 : parsed.heapBytes();
    return tree + rule.form().when().length() + rule.form().fold().length();
  }
}
