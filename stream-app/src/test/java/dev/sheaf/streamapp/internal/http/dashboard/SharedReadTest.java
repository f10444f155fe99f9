package dev.sheaf.streamapp.internal.http.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.client.UnavailableException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SharedReadTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final AtomicInteger reads = new AtomicInteger();
  private final CompletableFuture<Void> gate = new CompletableFuture<>();
  private final CompletableFuture<Void> released = new CompletableFuture<>();

  @Test
  void viewersShareTheReadInProgressButNeverAnOldAnswer() {
    try (SharedRead<Integer> shared = shared(PATIENCE, Duration.ofDays(1))) {
      CompletableFuture<Integer> first = shared.get("all", this::read);
      CompletableFuture<Integer> second = shared.get("all", this::read);
      CompletableFuture<Integer> another = shared.get("another page", this::read);
      gate.complete(null);

      assertThat(
              List.of(
                  first.join(),
                  second.join(),
                  another.join(),
                  shared.get("all", this::read).join()))
          .containsExactly(1, 1, 2, 3);
      assertThat(released).isNotDone();
    }
    assertThat(released).succeedsWithin(PATIENCE);
  }

  @Test
  void releasesOnceNobodyAsks() {
    gate.complete(null);
    try (SharedRead<Integer> shared = shared(PATIENCE, Duration.ofMillis(1))) {
      assertThat(shared.get("all", this::read).join()).isEqualTo(1);

      assertThat(released).succeedsWithin(PATIENCE);
      assertThat(reads).hasValue(1);
    }
  }

  @Test
  void readThatHangsIsUnavailable() {
    try (SharedRead<Integer> shared = shared(Duration.ZERO, Duration.ZERO)) {
      assertThatThrownBy(shared.get("all", this::read)::join)
          .hasCauseInstanceOf(UnavailableException.class)
          .hasMessageContaining("did not give the workers in time");
      gate.complete(null);
    }
  }

  private SharedRead<Integer> shared(Duration limit, Duration linger) {
    return new SharedRead<>("workers", limit, () -> released.complete(null), linger);
  }

  private int read() {
    gate.join();
    return reads.incrementAndGet();
  }
}
