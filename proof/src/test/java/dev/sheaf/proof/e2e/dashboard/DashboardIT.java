package dev.sheaf.proof.e2e.dashboard;

import org.junit.platform.suite.api.SelectClasses;
import org.junit.platform.suite.api.Suite;

/**
 * Uses the dashboard in a real browser. One suite, so that its classes share a {@link Dashboard}.
 */
@Suite
@SelectClasses({
  Welcome.class,
  QueueViews.class,
  JobViews.class,
  DeadView.class,
  RefusedView.class,
  Searches.class,
  Edits.class,
  SetupViews.class,
  Frame.class
})
class DashboardIT {}
