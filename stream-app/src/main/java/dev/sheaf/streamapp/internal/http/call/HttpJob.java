package dev.sheaf.streamapp.internal.http.call;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.enqueue.Fields;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.JobJson;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;

/** Jobs and receipts as HTTP shows them. */
public final class HttpJob {
  /** Means nothing to Sheaf. Zizq's Rust client cannot decode a job that has no priority. */
  private static final int NEUTRAL_PRIORITY = 32_768;

  private HttpJob() {}

  public static ObjectNode of(JobView job) {
    return JobJson.job(job).put("priority", NEUTRAL_PRIORITY);
  }

  public static ObjectNode receipt(Answer.Accepted receipt) {
    return JobJson.receipt(receipt).put("priority", NEUTRAL_PRIORITY);
  }

  /** The token is text, since JavaScript would round it as a number. */
  public static ObjectNode taken(Mail.Leased leased) {
    return of(leased.job()).put("token", Long.toString(leased.token()));
  }

  /** The {@code token} of a result, or {@link Command.Finish#CURRENT_LEASE} if it has none. */
  public static long token(Fields result) {
    return result.integer("token", 1, Long.MAX_VALUE, Command.Finish.CURRENT_LEASE);
  }
}
