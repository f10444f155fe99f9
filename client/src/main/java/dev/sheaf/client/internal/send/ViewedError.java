package dev.sheaf.client.internal.send;

import dev.sheaf.client.JobError;
import dev.sheaf.protocol.internal.wire.ErrorView;
import dev.sheaf.protocol.internal.wire.Failure;
import java.time.Instant;
import java.util.Optional;

/** Presents an {@link ErrorView}, as a shard sends it, through the public interface. */
public record ViewedError(
    int attempt,
    String message,
    Optional<String> errorType,
    Optional<String> backtrace,
    Instant dequeuedAt,
    Instant failedAt)
    implements JobError {
  public static JobError of(ErrorView error) {
    Failure failure = error.failure();
    return new ViewedError(
        error.attempt(),
        failure.message(),
        Optional.ofNullable(failure.errorType()),
        Optional.ofNullable(failure.backtrace()),
        Instant.ofEpochMilli(error.dequeuedAt()),
        Instant.ofEpochMilli(error.failedAt()));
  }
}
