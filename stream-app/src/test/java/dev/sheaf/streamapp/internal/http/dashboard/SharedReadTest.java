package dev.sheaf.streamapp.internal.http.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.client.UnavailableException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class SharedReadTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final AtomicInteger reads = new AtomicInteger();
  private final CompletableFuture<Void> gate = new CompletableFuture<>();
  private final CompletableFuture<Void> released = new CompletableFuture<>();

  @Test
  void viewersShareTheReadInProgressButNeverAnOldAnswer() {
    try (SharedRead<Integer> shared = shared(PATIENCE, Duration.ofDays(1))) {
      CompletableFuture<Integer> first = shared.get();
      CompletableFuture<Integer> second = shared.get();
      gate.complete(null);

      assertThat(List.of(first.join(), second.join(), shared.get().join()))
          .containsExactly(1, 1, 2);
      assertThat(released).isNotDone();
    }
    assertThat(released).succeedsWithin(PATIENCE);
  }

  @Test
  void releasesOnceNobodyAsks() {
    gate.complete(null);
    try (SharedRead<Integer> shared = shared(PATIENCE, Duration.ofMillis(1))) {
      assertThat(shared.get().join()).isEqualTo(1);

      assertThat(released).succeedsWithin(PATIENCE);
      assertThat(reads).hasValue(1);
    }
  }

  @Test
  void readThatHangsIsUnavailable() {
    try (SharedRead<Integer> shared = shared(Duration.ZERO, Duration.ZERO)) {
      assertThatThrownBy(shared.get()::join)
          .hasCauseInstanceOf(UnavailableException.class)
          .hasMessageContaining("did not give the workers in time");
      gate.complete(null);
    }
  }

  private SharedRead<Integer> shared(Duration limit, Duration linger) {
    Supplier<Integer> read =
        () -> {
          gate.join();
          return reads.incrementAndGet();
        };
    return new SharedRead<>("workers", read, limit, () -> released.complete(null), linger);
  }
}
