package dev.sheaf.engine.internal.fold.jq;

/** An allowance of steps that many runs share. For one thread at a time. */
public final class JqBudget {
  /** The most that one run may spend, however much is left. */
  public static final long STEPS_PER_RUN = 500_000;

  private long remaining;

  public JqBudget(long steps) {
    remaining = Math.max(0, steps);
  }

  /** Never negative. A run that fails has spent its steps too. */
  public long remaining() {
    return remaining;
  }

  void spend(long steps) {
    remaining = Math.max(0, remaining - steps);
  }
}
