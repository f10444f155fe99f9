package dev.sheaf.streamapp.internal.http.call;

import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.TimeoutException;
import java.util.function.IntConsumer;

/** Reads a request's body into memory, within its limit and the {@link BodyBudget}. */
public final class RequestBody {
  public static final int MAX_BYTES = 8 << 20;

  /** For enqueues: the largest payload, and room for the other fields. */
  public static final int MAX_LARGE_BYTES = Limits.LARGE_PAYLOAD_BYTES + (1 << 20);

  /** A body of enqueues that is longer than this waits its turn. */
  private static final int NEVER_WAITS_BYTES = 1 << 20;

  private final HttpServletRequest request;
  private final BodyBudget.Share share;

  RequestBody(HttpServletRequest request, BodyBudget.Share share) {
    this.request = request;
    this.share = share;
  }

  byte[] read() {
    ByteArrayBuilder body = new ByteArrayBuilder();
    if (request.getContentLengthLong() > MAX_BYTES || !fill(body, MAX_BYTES, share::addSmall)) {
      throw new HttpFailure(413, "the body is too large; the limit is " + MAX_BYTES + " bytes");
    }
    return body.toByteArray();
  }

  /** Blocks while a large body waits its turn. {@code weight} is its cost for each of its bytes. */
  byte[] readLarge(int weight) {
    long declared = request.getContentLengthLong();
    if (declared > MAX_LARGE_BYTES) {
      throw tooLarge("the body");
    }
    ByteArrayBuilder body = new ByteArrayBuilder();
    if (declared > NEVER_WAITS_BYTES || !fill(body, NEVER_WAITS_BYTES, share::addSmall)) {
      share.awaitTurn(weight * (declared < 0 ? MAX_LARGE_BYTES : declared));
      if (!fill(body, MAX_LARGE_BYTES, paidFor -> {})) {
        throw tooLarge("the body");
      }
      share.keepOnly((long) weight * body.size());
    }
    return body.toByteArray();
  }

  static Refusal tooLarge(String what) {
    return new Refusal(
        Refusal.Kind.TOO_LARGE,
        "",
        "%s is too large; the limit is 32 MiB (%s bytes) for a payload, and %s bytes in all"
            .formatted(what, Limits.LARGE_PAYLOAD_BYTES, MAX_LARGE_BYTES));
  }

  /** Reads to the end and returns true, or stops once there is more than {@code limit}. */
  private boolean fill(ByteArrayBuilder body, int limit, IntConsumer charge) {
    long began = System.nanoTime();
    byte[] piece = new byte[8_192];
    try {
      InputStream in = request.getInputStream();
      for (int length = in.read(piece); length >= 0; length = in.read(piece)) {
        charge.accept(length);
        body.write(piece, 0, length);
        if (body.size() > limit) {
          return false;
        }
        if (share.isTooSlow(body.size(), System.nanoTime() - began)) {
          throw new HttpFailure(
              503, "the body came at under 1 MB a second while other large requests waited");
        }
      }
      return true;
    } catch (IOException e) {
      throw new HttpFailure(
          e.getCause() instanceof TimeoutException ? 503 : 400, "the body did not arrive whole");
    }
  }
}
