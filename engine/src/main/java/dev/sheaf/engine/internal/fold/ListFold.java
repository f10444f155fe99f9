package dev.sheaf.engine.internal.fold;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.engine.internal.fold.jq.JqBudget;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonOrder;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The list form, which runs no jq. */
final class ListFold implements Fold {
  private record Item(JsonNode value, byte[] json) {}

  private final BatchRule.ListForm form;
  private final int maxBytes;

  /** With {@code dedup}, the batch's items, once a fold has had to read them. */
  private @Nullable ItemSet distinct;

  ListFold(BatchRule.ListForm form, int maxBytes) {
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
    if (form.dedup() && list.items().size() > 1) {
      list = list.with(new ItemSet().addAll(list.items()));
    }
    return list.split(form.limit(), maxBytes);
  }

  @Override
  public void write(PayloadLog log, Payload payload) {
    ListLog.write(log, (Payload.Listed) payload);
    distinct = null;
  }

  @Override
  public Events.@Nullable Seal add(
      PayloadLog log, ValidEnqueue contribution, FoldAllowance allowance) {
    if (!form.takes(contribution.policy().listForm())) {
      return Events.Seal.FORM;
    }
    Payload.Listed added = (Payload.Listed) contribution.payload();
    if (log.items() + added.items().size() > form.limit()) {
      return Events.Seal.LIMIT;
    }
    if (sizeWith(log, added) > maxBytes) {
      return Events.Seal.BYTES;
    }
    if (form.dedup()) {
      if (distinct == null) {
        if (!allowance.pay(log.payloadBytes() * FoldAllowance.READ_BYTE, added.size())) {
          return Events.Seal.COST;
        }
        distinct = new ItemSet();
        distinct.addAll(ListLog.read(log).items());
      }
      added = added.with(distinct.addAll(added.items()));
    }
    ListLog.append(log, added.items());
    log.setSize(log.items() + added.items().size(), sizeWith(log, added));
    return null;
  }

  @Override
  public boolean isFull(int items) {
    return items >= form.limit();
  }

  /** The sort is stable, so an index means the same item at delivery and when the result comes. */
  @Override
  public Payload.Listed read(PayloadLog log) {
    Payload.Listed list = ListLog.read(log);
    if (list.items().size() < 2 || !(form.dedup() || form.sorted())) {
      return list;
    }
    return list.with(
        list.items().stream()
            .map(json -> new Item(Json.read(json), json))
            .sorted(Comparator.comparing(Item::value, JsonOrder::compare))
            .map(Item::json)
            .toList());
  }

  @Override
  public byte[] json(PayloadLog log) {
    return form.dedup() || form.sorted() ? read(log).json() : ListLog.json(log);
  }

  @Override
  public void flush(PayloadLog log) {}

  @Override
  public long heapBytes() {
    return distinct == null ? 0 : distinct.heapBytes();
  }

  private static int sizeWith(PayloadLog log, Payload.Listed added) {
    int comma = log.items() > 0 && !added.items().isEmpty() ? 1 : 0;
    return log.payloadBytes() + comma + added.itemBytes();
  }
}
