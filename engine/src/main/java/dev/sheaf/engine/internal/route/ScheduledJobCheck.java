package dev.sheaf.engine.internal.route;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.engine.internal.fold.CustomFold;
import dev.sheaf.engine.internal.fold.jq.JqBudget;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Idempotency;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Judges the jobs of a schedule's entries as a router would judge their ticks now. */
public final class ScheduledJobCheck {
  private static final Map<String, String> BARRED =
      new TreeMap<>(
          Map.of(
              "run_at",
              "the expression says when",
              "ready_at",
              "the expression says when",
              Idempotency.KEY,
              "each tick enqueues once without it. To keep runs from overlapping, use unique_key",
              PayloadRef.FIELD,
              "chunks last only as long as one job"));

  private final ConfiguredParser parser;

  /** For all the jobs of one command. */
  private final JqBudget budget = new JqBudget(Router.DRY_RUN_STEPS);

  public ScheduledJobCheck(Configuration configuration, Set<String> directQueues) {
    parser = new ConfiguredParser(configuration, directQueues);
  }

  /** Returns the job's order key, if it has one. Throws a {@link Refusal} of {@code job}. */
  public @Nullable String check(String job, long now) {
    byte[] text = job.getBytes(StandardCharsets.UTF_8);
    try {
      JsonNode json = EnqueueParser.tree(text, 0, text.length);
      BARRED.forEach(
          (field, why) -> {
            if (json.hasNonNull(field)) {
              throw Refusal.of(field, "has no place in a schedule: " + why);
            }
          });
      ValidEnqueue enqueue = parser.parse(text, 0, text.length, now);
      if (enqueue.hasCustomFold() && budget.remaining() < CustomFold.STEPS) {
        throw new Refusal(
            Refusal.Kind.TOO_LARGE,
            "batch",
            "the group's jq is too much work; spread its entries over several groups");
      }
      Router.dryRun(enqueue, budget);
      return enqueue.policy().orderKey();
    } catch (Refusal plain) {
      Refusal refusal = parser.explain(plain, text);
      throw new Refusal(
          refusal.kind(),
          refusal.field().isEmpty() ? "job" : "job." + refusal.field(),
          "job: " + refusal.getMessage());
    }
  }
}
