package dev.sheaf.streamapp.internal.http.routes;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.http.call.Query;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A listing's order and size, and the links between its pages. A page starts behind {@code from}.
 */
record Paging(Query query, boolean descending, int limit) {
  static final List<String> PARAMETERS = List.of("from", "order", "limit");

  static final int DEFAULT_LIMIT = 50;
  static final int MAX_LIMIT = 2_000;

  static Paging of(Query query) {
    boolean descending = query.choice("order", List.of("asc", "desc")).equals("desc");
    return new Paging(query, descending, query.integer("limit", 1, MAX_LIMIT, DEFAULT_LIMIT));
  }

  /**
   * The links of a page. {@code prev} walks back from its first entry, in the opposite order.
   *
   * @param first the key of its first entry, or null if it is empty
   * @param next the key to go on after, or null at the end
   */
  ObjectNode links(String path, @Nullable Object first, @Nullable Object next) {
    return Json.object()
        .put("self", query.link(path, Map.of()))
        .put("next", link(path, next, descending))
        .put("prev", query.text("from") == null ? null : link(path, first, !descending));
  }

  private @Nullable String link(String path, @Nullable Object from, boolean down) {
    return from == null
        ? null
        : query.link(path, Map.of("from", from.toString(), "order", down ? "desc" : "asc"));
  }
}
