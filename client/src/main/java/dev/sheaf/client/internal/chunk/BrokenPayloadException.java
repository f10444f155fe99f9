package dev.sheaf.client.internal.chunk;

import dev.sheaf.client.SheafException;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.Outcome;

/** A large payload is proven to be missing or damaged, so fetching it again cannot help. */
public final class BrokenPayloadException extends SheafException {
  private static final long serialVersionUID = 1;

  private BrokenPayloadException(PayloadRef ref, String state, String cause) {
    super("the large payload " + ref.id() + " is " + state + ": " + cause);
  }

  static BrokenPayloadException missing(PayloadRef ref, String cause) {
    return new BrokenPayloadException(ref, "missing", cause);
  }

  static BrokenPayloadException damaged(PayloadRef ref, String cause) {
    return new BrokenPayloadException(ref, "damaged", cause);
  }

  /** What a worker reports of the job: it is dead, with this as its error. */
  public Outcome outcome() {
    return Outcome.killed(new Failure(String.valueOf(getMessage()), "payload", null));
  }
}
