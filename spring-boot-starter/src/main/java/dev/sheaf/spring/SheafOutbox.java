package dev.sheaf.spring;

import dev.sheaf.client.Enqueue;

/**
 * Enqueues within a database transaction. With {@code sheaf.outbox.enabled=true} there is a bean of
 * this type, and a relay that sends what it has written.
 */
@FunctionalInterface
public interface SheafOutbox {
  /**
   * Writes the enqueue to the outbox's table, in the caller's transaction. It is sent if, and only
   * if, that commits. Enqueues of one order key keep their order within a transaction, and between
   * transactions that do not overlap.
   *
   * @throws dev.sheaf.client.InvalidEnqueueException for a fault that a client can see
   * @throws dev.sheaf.client.SheafException for a list that is too long for a row
   * @throws IllegalStateException if there is no transaction on the outbox's data source
   */
  void enqueue(Enqueue enqueue);
}
