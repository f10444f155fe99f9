package dev.sheaf.examples;

import dev.sheaf.client.JobEdit;
import dev.sheaf.client.SheafClient;

/** What a support tool does when a customer still waits for a notification. */
public final class Rescue {
  private Rescue() {}

  /** Returns how many jobs were moved. */
  public static long hurry(SheafClient sheaf, String device) {
    return sheaf
        .jobs()
        .queue("push")
        .contains(device)
        .edit(JobEdit.create().queue("urgent").readyNow());
  }
}
