package dev.sheaf.engine.internal.fold;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.engine.internal.fold.jq.JqBudget;
import dev.sheaf.engine.internal.fold.jq.JqException;
import dev.sheaf.engine.internal.fold.jq.JqProgram;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import org.jspecify.annotations.Nullable;

/** The custom form: {@code when} and {@code fold}, run as jq. */
public final class CustomFold {
  /** The most steps that one fold or dry run can take. */
  public static final long STEPS = 2 * JqBudget.STEPS_PER_RUN;

  private CustomFold() {}

  /** Returns null if the batch took the contribution. If not, why it is to be sealed unchanged. */
  public static Events.@Nullable Seal fold(
      BatchRule rule, ParsedPayload batch, byte[] contribution, JqBudget budget) {
    JsonNode added = Json.read(contribution);
    try {
      JsonNode fits = JqProgram.compile(rule.form().when()).run(batch.value(), added, budget);
      if (fits.isNull() || (fits.isBoolean() && !fits.booleanValue())) {
        return Events.Seal.WHEN;
      }
      JsonNode folded = JqProgram.compile(rule.form().fold()).run(batch.value(), added, budget);
      return batch.replace(folded, rule.maxBytes()) ? null : Events.Seal.BYTES;
    } catch (JqException e) {
      return Events.Seal.ERROR;
    }
  }

  /** Runs both expressions with the payload as both variables. Throws {@link Refusal}. */
  public static void dryRun(BatchRule.Form form, byte[] payload, JqBudget budget) {
    JsonNode value = Json.read(payload);
    dryRun("batch.when", form.when(), value, budget);
    dryRun("batch.fold", form.fold(), value, budget);
  }

  private static void dryRun(String field, String source, JsonNode payload, JqBudget budget) {
    try {
      JqProgram.compile(source).run(payload, payload, budget);
    } catch (JqException e) {
      throw new Refusal(Refusal.Kind.JQ, field, field + " cannot run: " + e.getMessage());
    }
  }
}
