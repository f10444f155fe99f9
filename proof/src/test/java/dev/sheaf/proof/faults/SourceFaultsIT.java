package dev.sheaf.proof.faults;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The short part of {@link SourceFaults}, each of whose steps checks every record so far. */
class SourceFaultsIT {
  @Test
  void eachRecordIsTakenOnceAndInOrderThroughALostRegistryAndACrash() throws Exception {
    try (SourceFaults faults =
        new SourceFaults(Path.of("target", "faults", "sources"), Setup.SHORT)) {
      faults.start();
      faults.loseTheRegistry();
      faults.killDuringBackfill(150_000);
    }
  }
}
