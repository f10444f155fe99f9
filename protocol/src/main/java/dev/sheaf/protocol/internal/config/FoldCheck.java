package dev.sheaf.protocol.internal.config;

import dev.sheaf.protocol.internal.enqueue.BatchRule;

/**
 * Checks the jq of a type's custom fold or of a source, as far as can be done without data. This
 * module has no jq, so the engine provides it, as a {@link java.util.ServiceLoader} service.
 */
public interface FoldCheck {
  /** Throws a refusal of {@code batch.when} or {@code batch.fold}. */
  void check(BatchRule.Jq jq);

  /** Throws a refusal of {@code enqueue}. */
  void check(SourceEntry source);
}
