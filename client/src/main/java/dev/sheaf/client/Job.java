package dev.sheaf.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** A job with its payload. Only Sheaf implements this. */
public interface Job extends JobInfo {
  /**
   * For a batch, the payload with every contribution folded in.
   *
   * @throws SheafException for a large payload that was not fetched: {@link SheafClient#retry}
   *     fetches none, and {@link SheafClient#job} cannot if its chunks are missing or damaged
   */
  JsonNode payload();

  /** The payload as a Java type. Throws {@link SheafException} if it does not fit. */
  <P> P payload(Class<P> type);

  /**
   * For a dead job of rejected items, the reason for each, in the items' order. The first 32 KB of
   * reasons are kept. Empty for any other job.
   */
  List<String> reasons();

  /**
   * The first 128 distinct W3C trace contexts of the enqueues that made or joined it, oldest first.
   * A job that takes over items of another has all of that one's.
   */
  default List<String> traceparents() {
    return List.of();
  }
}
