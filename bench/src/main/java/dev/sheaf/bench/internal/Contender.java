package dev.sheaf.bench.internal;

import dev.sheaf.bench.internal.rig.ContenderRun;

/**
 * One thing to measure. Those of a group take turns, so that a slow spell of the machine hits all.
 *
 * @param repeatsItself whether one run warms up and takes all the samples, as its set-up is long
 */
record Contender(String group, String key, boolean repeatsItself, Body body) {
  /** Does one run and reports its figures. Throws if an item did not arrive. */
  interface Body {
    void measure(ContenderRun run) throws Exception;
  }

  Contender(String group, String key, Body body) {
    this(group, key, false, body);
  }

  boolean isNamed(String name) {
    return name.equals(group)
        || name.equals(key)
        || (name.equals("idle_p99_ms") && key.equals("idle_p50_ms"));
  }
}
