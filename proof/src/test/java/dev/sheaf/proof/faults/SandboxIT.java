package dev.sheaf.proof.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

/**
 * The short set of partitions and full disks. A running JVM cannot move into a sandbox, so the
 * faults and their checks run in a child.
 */
class SandboxIT {
  private static final Path DIRECTORY = Path.of("target", "faults", "sandbox");

  @Test
  void partitionsAndAFullDiskLoseNothingAndFoldNothingTwice() throws Exception {
    Sandbox.obstacle().ifPresent(SandboxIT::skipOrFail);
    Child child =
        new Child("checks", DIRECTORY, Sandbox.launcher(), List.of(), Inside.class, List.of());
    try {
      int status = child.awaitExit(Duration.ofMinutes(10));

      assertThat(status).withFailMessage(child.output()).isZero();
    } finally {
      child.kill();
    }
  }

  private static void skipOrFail(String obstacle) {
    if (!Sandbox.maySkip()) {
      throw new AssertionError(obstacle + ", and CI skips no test");
    }
    System.err.println("SKIPPED " + SandboxIT.class.getName() + ": " + obstacle);
    Assumptions.abort(obstacle);
  }

  /** Ends with status 0 if every check holds. */
  public static final class Inside {
    private Inside() {}

    public static void main(String[] args) {
      System.setProperty("faults.libraries", "error");
      try (Site site =
          new Site(Sandbox.enter(), DIRECTORY.resolve("cluster"), Setup.SHORT, Duration.ZERO)) {
        strike(site);
      } catch (Exception | AssertionError e) {
        e.printStackTrace();
        System.exit(1);
      }
      System.exit(0);
    }

    private static void strike(Site site) throws Exception {
      site.cluster.start();
      site.cuts.cutWorker(Cuts.Way.FROM_BROKER);
      InstanceProcess cutOff = site.cluster.instance(true);
      site.cuts.cutInstance(cutOff, Cuts.Way.BOTH);
      // The instance that was cut off must now run every shard.
      site.fullDisks.fillUnder(site.cluster.otherThan(cutOff));

      Findings findings = site.findings();

      assertThat(findings.lost()).isZero();
      assertThat(findings.foldedTwice()).isZero();
      assertThat(findings.stalls()).as("stalls of the cut-off worker's jobs").isPositive();
    }
  }
}
