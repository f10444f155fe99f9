package dev.sheaf.streamapp.internal.http.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PresenceTest {
  @Test
  void workerWithNoMailboxIsJoiningNotBusy() {
    Presence joining = new Presence(request(WorkRequest.NO_MAILBOX, 0), 0);

    assertThat(joining.isJoining()).isTrue();
    assertThat(joining.busy()).isZero();
  }

  @Test
  void busySlotsAreAveragedOverTime() {
    Presence busy = new Presence(request(0, 0), 1_000);
    Presence betweenJobs = busy.then(new Presence(request(0, 4), 1_900));

    assertThat(busy.busy()).isEqualTo(4);
    assertThat(betweenJobs.then(new Presence(request(0, 4), 2_000)).busy()).isEqualTo(4);
    assertThat(betweenJobs.then(new Presence(request(0, 4), 3_000)).busy()).isEqualTo(2);
  }

  private static WorkRequest request(int mailbox, int idle) {
    return new WorkRequest(
        new WorkerId(1, 0), "p", mailbox, List.of(), 4, idle, 0, 0, false, Map.of(), 0, 0);
  }
}
