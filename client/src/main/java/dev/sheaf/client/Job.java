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
}
