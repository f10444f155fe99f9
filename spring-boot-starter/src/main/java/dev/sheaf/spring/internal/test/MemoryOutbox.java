package dev.sheaf.spring.internal.test;

import dev.sheaf.client.Enqueue;
import dev.sheaf.client.SheafClient;
import dev.sheaf.client.Tracing;
import dev.sheaf.spring.SheafOutbox;
import dev.sheaf.spring.internal.outbox.TableOutbox;
import java.util.ArrayList;
import java.util.List;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * An outbox with no table, which enqueues as its transaction commits.
 *
 * @param hasTransactions false for a slice with no transaction manager, which enqueues at once
 */
public record MemoryOutbox(SheafClient client, Tracing tracing, boolean hasTransactions)
    implements SheafOutbox {
  @Override
  public void enqueue(Enqueue enqueue) {
    Enqueue traced = tracing.withCurrentContext(enqueue);
    TableOutbox.row(traced);
    if (hasTransactions) {
      TableOutbox.requireTransaction();
      TransactionSynchronizationManager.registerSynchronization(new Pending(traced));
    } else {
      client.enqueue(traced).join();
    }
  }

  private final class Pending implements TransactionSynchronization {
    private final Enqueue enqueue;
    private final List<Object> laterSavepoints = new ArrayList<>();
    private boolean undone;

    Pending(Enqueue enqueue) {
      this.enqueue = enqueue;
    }

    @Override
    public void savepoint(Object savepoint) {
      laterSavepoints.add(savepoint);
    }

    @Override
    public void savepointRollback(Object savepoint) {
      undone |= !laterSavepoints.contains(savepoint);
    }

    @Override
    public void afterCommit() {
      if (!undone) {
        client.enqueue(enqueue).join();
      }
    }
  }
}
