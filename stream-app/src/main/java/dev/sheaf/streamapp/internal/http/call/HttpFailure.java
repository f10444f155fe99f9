package dev.sheaf.streamapp.internal.http.call;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.query.ConflictException;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Ends a request with a status and {@code {"error": message}}. */
public final class HttpFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;

  public HttpFailure(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }

  /** What a failure means to the caller, or null if it is a fault of Sheaf's own. */
  public static @Nullable HttpFailure of(Throwable failure) {
    Throwable cause = failure;
    while (cause instanceof CompletionException && cause.getCause() != null) {
      cause = cause.getCause();
    }
    if (cause instanceof HttpFailure known) {
      return known;
    }
    if (cause instanceof Refusal refusal) {
      int status =
          switch (refusal.kind()) {
            case INVALID -> 400;
            case TOO_LARGE -> 413;
            case JQ -> 422;
          };
      return new HttpFailure(status, refusal.getMessage());
    }
    return cause instanceof SheafException
        ? new HttpFailure(
            cause instanceof ConflictException ? 409 : 503, String.valueOf(cause.getMessage()))
        : null;
  }

  public int status() {
    return status;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
