package dev.sheaf.client;

/** How long a job holds its unique key. */
public enum UniqueWhile {
  /** Until it is first leased to a worker. */
  QUEUED,
  /** Until it is completed or dead. */
  ACTIVE,
  /** Until it is purged, when its retention ends. */
  EXISTS
}
