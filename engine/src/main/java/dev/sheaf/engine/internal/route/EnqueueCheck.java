package dev.sheaf.engine.internal.route;

import dev.sheaf.engine.internal.fold.jq.JqBudget;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import java.util.Set;

/** Judges one enqueue as a router with this configuration would, and sends it nowhere. */
public final class EnqueueCheck {
  private final ConfiguredParser parser;

  public EnqueueCheck(Configuration configuration) {
    parser = new ConfiguredParser(configuration, Set.of());
  }

  /** Throws {@link Refusal}. */
  public void check(byte[] text, long now) {
    try {
      Router.dryRun(parser.parse(text, 0, text.length, now), new JqBudget(Router.DRY_RUN_STEPS));
    } catch (Refusal plain) {
      throw parser.explain(plain, text);
    }
  }
}
