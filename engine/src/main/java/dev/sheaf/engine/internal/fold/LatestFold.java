package dev.sheaf.engine.internal.fold;

import static java.util.Objects.requireNonNull;

import dev.sheaf.engine.internal.fold.jq.JqBudget;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonPath;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The list form with {@code dedup_by}. An item that is replaced stays in the log, and is passed
 * over when that is read. The log is rewritten once it is twice the size of what remains, so one id
 * that is updated for ever takes constant space.
 */
final class LatestFold implements Fold {
  private static final int ENTRY_BYTES = 130;

  /** The items that remain of some list, in order. */
  private final class Latest {
    final Payload.Listed surround;
    final Map<String, byte[]> byIdentity = new LinkedHashMap<>();

    /** Of the items that remain, each with a comma. */
    long bytes;

    /** Likewise of all that were put. */
    long loggedBytes;

    long identityChars;

    Latest(Payload.Listed list) {
      surround = list.with(List.of());
      for (byte[] item : list.items()) {
        put(ItemSet.identity(requireNonNull(path().find(Json.read(item)))), item);
      }
    }

    void put(String identity, byte[] item) {
      byte[] replaced = byIdentity.remove(identity);
      byIdentity.put(identity, item);
      bytes += weight(item) - weight(replaced);
      loggedBytes += weight(item);
      identityChars += replaced == null ? identity.length() : 0;
    }

    Payload.Listed list() {
      return surround.with(List.copyOf(byIdentity.values()));
    }
  }

  private final BatchRule.ListForm form;
  private final int maxBytes;
  private @Nullable JsonPath path;

  /** The batch's items, once a fold has had to read them. */
  private @Nullable Latest batch;

  LatestFold(BatchRule.ListForm form, int maxBytes) {
    this.form = form;
    this.maxBytes = maxBytes;
  }

  @Override
  public boolean runsJq() {
    return false;
  }

  @Override
  public void dryRun(Payload contribution, JqBudget budget) {}

  @Override
  public List<Payload.Listed> split(Payload contribution) {
    Payload.Listed list = (Payload.Listed) contribution;
    return (list.items().size() > 1 ? new Latest(list).list() : list).split(form.limit(), maxBytes);
  }

  @Override
  public void write(PayloadLog log, Payload payload) {
    ListLog.write(log, (Payload.Listed) payload);
    batch = null;
  }

  @Override
  public Events.@Nullable Seal add(
      PayloadLog log, ValidEnqueue contribution, FoldAllowance allowance) {
    if (!form.takes(contribution.policy().listForm())) {
      return Events.Seal.FORM;
    }
    if (batch == null) {
      if (!allowance.pay(
          log.payloadBytes() * FoldAllowance.PARSE_BYTE, contribution.payload().size())) {
        return Events.Seal.COST;
      }
      batch = new Latest(ListLog.read(log));
    }
    Latest added = new Latest((Payload.Listed) contribution.payload());
    int items = batch.byIdentity.size();
    long bytes = batch.bytes + added.bytes;
    for (String identity : added.byIdentity.keySet()) {
      byte[] replaced = batch.byIdentity.get(identity);
      items += replaced == null ? 1 : 0;
      bytes -= weight(replaced);
    }
    long size = batch.surround.size() + Math.max(0, bytes - 1);
    if (items > form.limit() || size > maxBytes) {
      return items > form.limit() ? Events.Seal.LIMIT : Events.Seal.BYTES;
    }
    added.byIdentity.forEach(batch::put);
    // The surround is rewritten too, so it counts towards what that costs.
    if (batch.loggedBytes - batch.bytes > size) {
      ListLog.write(log, batch.list());
      batch.loggedBytes = batch.bytes;
    } else {
      ListLog.append(log, added.list().items());
      log.setSize(items, (int) size);
    }
    return null;
  }

  @Override
  public boolean isFull(int items) {
    return items >= form.limit();
  }

  @Override
  public Payload.Listed read(PayloadLog log) {
    if (batch != null) {
      return batch.list();
    }
    Payload.Listed logged = ListLog.read(log);
    return logged.items().size() == log.items() ? logged : new Latest(logged).list();
  }

  @Override
  public void flush(PayloadLog log) {}

  @Override
  public long heapBytes() {
    return batch == null
        ? 0
        : batch.surround.size()
            + batch.bytes
            + 2 * batch.identityChars
            + (long) ENTRY_BYTES * batch.byIdentity.size();
  }

  private JsonPath path() {
    if (path == null) {
      path = JsonPath.parse(requireNonNull(form.dedupBy()));
    }
    return path;
  }

  private static int weight(byte @Nullable [] item) {
    return item == null ? 0 : item.length + 1;
  }
}
