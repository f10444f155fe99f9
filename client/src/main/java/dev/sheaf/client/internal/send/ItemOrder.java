package dev.sheaf.client.internal.send;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.internal.text.JsonText;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.json.JsonOrder;
import dev.sheaf.protocol.internal.json.JsonPath;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Applies {@code sorted}, {@code dedup} or {@code dedup_by} to a list that no shard will see. */
final class ItemOrder {
  private record Keyed(JsonNode key, JsonText item) {}

  private ItemOrder() {}

  static List<JsonText> of(List<JsonText> items, BatchRule.ListForm form) {
    if (items.size() < 2) {
      return items;
    }
    if (form.dedupBy() != null) {
      return latest(items, JsonPath.parse(form.dedupBy()));
    }
    if (!form.dedup() && !form.sorted()) {
      return items;
    }
    Set<JsonNode> seen = new TreeSet<>(JsonOrder::compare);
    return items.stream()
        .map(item -> new Keyed(item.tree(), item))
        .filter(keyed -> !form.dedup() || seen.add(keyed.key))
        .sorted(Comparator.comparing(Keyed::key, JsonOrder::compare))
        .map(Keyed::item)
        .toList();
  }

  private static List<JsonText> latest(List<JsonText> items, JsonPath by) {
    Map<JsonNode, Integer> last = new TreeMap<>(JsonOrder::compare);
    for (int i = 0; i < items.size(); i++) {
      last.put(requireNonNull(items.get(i).find(by)).tree(), i);
    }
    return last.values().stream().sorted().map(items::get).toList();
  }
}
