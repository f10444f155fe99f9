package dev.sheaf.client;

import java.time.Instant;
import java.util.Optional;

/** What a job and a receipt both show, as of one moment. Only Sheaf implements this. */
public interface JobInfo {
  /** Lowercase letters and digits. Ids sort by age. */
  String id();

  String type();

  String queue();

  JobStatus status();

  /** How many runs have failed. Snoozes, throttles, stalls and hand-backs do not count. */
  int attempts();

  /** The length of a list batch, the enqueues in a custom batch, or 1. */
  int items();

  Instant runAt();

  /** When the job became ready, or will. After a failure, that is the time of its retry. */
  Instant readyAt();

  /** When the job should have started. It still runs if that has passed. */
  Instant deadline();

  Optional<BatchState> batch();

  Optional<String> orderKey();

  Optional<String> uniqueKey();

  /** Whose work it is. A number is given as its text. */
  default Optional<String> tenant() {
    return Optional.empty();
  }

  /** What keeps the job from starting. Empty unless it is scheduled or ready. */
  default Optional<WaitingFor> waitingFor() {
    return Optional.empty();
  }

  /** The job whose items this one took over, by rejection or by bisection. */
  Optional<String> parentId();

  /** The same JSON that HTTP and the CLI show. */
  String toJson();
}
