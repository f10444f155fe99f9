package dev.sheaf.examples;

import dev.sheaf.client.CronEntry;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.Key;
import dev.sheaf.client.SheafClient;
import dev.sheaf.client.UniqueWhile;
import java.time.ZoneId;
import java.util.List;

/** Has a report made each working morning, and never two at once. */
public final class Reports {
  /** Which report to make. */
  public record Report(String name) {}

  public static final JobKind<Report> REPORT = JobKind.of("report", Report.class);

  private Reports() {}

  /** Every instance of the application calls this when it starts. */
  public static void install(SheafClient sheaf) {
    Enqueue sales = REPORT.job(new Report("sales")).unique(Key.of("sales"), UniqueWhile.ACTIVE);
    sheaf
        .cron("reports")
        .put(ZoneId.of("Europe/Berlin"), List.of(CronEntry.of("sales", "30 6 * * MON-FRI", sales)));
  }
}
