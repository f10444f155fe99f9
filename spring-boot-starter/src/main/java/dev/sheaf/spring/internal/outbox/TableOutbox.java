package dev.sheaf.spring.internal.outbox;

import dev.sheaf.client.Enqueue;
import dev.sheaf.client.SheafException;
import dev.sheaf.client.Tracing;
import dev.sheaf.protocol.internal.json.Utf8;
import dev.sheaf.spring.SheafOutbox;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Writes enqueues to the table, and tells this process's relay of each commit. */
public final class TableOutbox implements SheafOutbox {
  private final OutboxTable table;
  private final Tracing tracing;

  /** One object, so that a transaction has it once however many rows it writes. */
  private final TransactionSynchronization waking;

  public TableOutbox(OutboxTable table, Tracing tracing, Runnable committed) {
    this.table = table;
    this.tracing = tracing;
    this.waking =
        new TransactionSynchronization() {
          @Override
          public void afterCommit() {
            committed.run();
          }
        };
  }

  /** A listener that runs after a commit still sees the transaction, but no synchronization. */
  public static void requireTransaction() {
    if (!TransactionSynchronizationManager.isActualTransactionActive()
        || !TransactionSynchronizationManager.isSynchronizationActive()) {
      throw noTransaction();
    }
  }

  /** The text of the enqueue's row. Throws if the relay would refuse that. */
  public static String row(Enqueue enqueue) {
    // The relay will add a key of this length.
    enqueue.idempotent().validate();
    String text = enqueue.toJson();
    int bytes = Utf8.length(text);
    if (bytes > OutboxTable.ROW_BYTES) {
      throw new SheafException(
          "the enqueue has %d bytes, and a row of the outbox may have %d; enqueue its list in parts"
              .formatted(bytes, OutboxTable.ROW_BYTES));
    }
    return text;
  }

  static IllegalStateException noTransaction() {
    return new IllegalStateException(
        "SheafOutbox needs a transaction on its data source; call it within @Transactional,"
            + " or enqueue with SheafClient");
  }

  @Override
  public void enqueue(Enqueue enqueue) {
    String row = row(tracing.withCurrentContext(enqueue));
    requireTransaction();
    table.insert(row);
    TransactionSynchronizationManager.registerSynchronization(waking);
  }
}
