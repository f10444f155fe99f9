package dev.sheaf.proof.faults;

import org.junit.platform.suite.api.SelectClasses;
import org.junit.platform.suite.api.Suite;

/**
 * Runs the fault tests one after another, beside the other tests. A cluster under load needs about
 * a core, and falls ever further behind its load without one.
 */
@Suite
@SelectClasses({
  CrashIT.class,
  SandboxIT.class,
  HealthIT.class,
  PayloadFaultsIT.class,
  SourceFaultsIT.class
})
class ShortSetIT {}
