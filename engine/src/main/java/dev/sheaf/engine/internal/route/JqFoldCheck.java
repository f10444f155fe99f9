package dev.sheaf.engine.internal.route;

import dev.sheaf.engine.internal.fold.jq.JqException;
import dev.sheaf.engine.internal.fold.jq.JqProgram;
import dev.sheaf.engine.internal.fold.jq.JqUse;
import dev.sheaf.protocol.internal.config.FoldCheck;
import dev.sheaf.protocol.internal.config.SourceEntry;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.Refusal;

/** Compiles the jq of a custom fold or a source in a configuration file. Loaded as a service. */
public final class JqFoldCheck implements FoldCheck {
  @Override
  public void check(BatchRule.Jq jq) {
    compile("batch.when", jq.when(), JqUse.FOLD);
    compile("batch.fold", jq.fold(), JqUse.FOLD);
  }

  @Override
  public void check(SourceEntry source) {
    compile("enqueue", source.enqueue(), JqUse.SOURCE);
  }

  private static void compile(String field, String source, JqUse use) {
    try {
      JqProgram.compile(source, use);
    } catch (JqException e) {
      throw new Refusal(Refusal.Kind.JQ, field, field + " is not valid jq: " + e.getMessage());
    }
  }
}
