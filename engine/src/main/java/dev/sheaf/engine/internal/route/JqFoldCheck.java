package dev.sheaf.engine.internal.route;

import dev.sheaf.engine.internal.fold.jq.JqException;
import dev.sheaf.engine.internal.fold.jq.JqProgram;
import dev.sheaf.protocol.internal.config.FoldCheck;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.Refusal;

/** Compiles the jq of a custom fold in a configuration file. Loaded as a service. */
public final class JqFoldCheck implements FoldCheck {
  @Override
  public void check(BatchRule.Jq jq) {
    compile("batch.when", jq.when());
    compile("batch.fold", jq.fold());
  }

  private static void compile(String field, String source) {
    try {
      JqProgram.compile(source);
    } catch (JqException e) {
      throw new Refusal(Refusal.Kind.JQ, field, field + " is not valid jq: " + e.getMessage());
    }
  }
}
