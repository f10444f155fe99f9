package dev.sheaf.engine.internal.fold;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonOrder;
import java.util.List;

/** A list batch is stored in arrival order, and put in its delivered order only when it is read. */
public final class ItemOrder {
  private record Parsed(JsonNode value, byte[] json) {}

  private ItemOrder() {}

  /** The sort is stable, so an index means the same item at delivery and when the result comes. */
  public static List<byte[]> delivered(List<byte[]> items, BatchRule.ListForm form) {
    if (items.size() < 2 || !(form.dedup() || form.sorted())) {
      return items;
    }
    return items.stream()
        .map(item -> new Parsed(Json.read(item), item))
        .sorted((a, b) -> JsonOrder.compare(a.value, b.value))
        .map(Parsed::json)
        .toList();
  }
}
