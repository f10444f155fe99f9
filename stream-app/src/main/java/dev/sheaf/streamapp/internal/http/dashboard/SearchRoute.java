package dev.sheaf.streamapp.internal.http.dashboard;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.query.RankingStep;
import dev.sheaf.client.internal.query.SearchCursor;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Rank;
import dev.sheaf.protocol.internal.wire.Ranking;
import dev.sheaf.streamapp.internal.http.call.HttpFailure;
import dev.sheaf.streamapp.internal.http.call.Query;
import dev.sheaf.streamapp.internal.http.call.Response;
import dev.sheaf.streamapp.internal.http.call.Route;
import java.util.List;

/**
 * A step of the search behind a list of jobs. Unlike the public one, it counts the matches and
 * finds the first of them in one pass, also by their time of death.
 */
final class SearchRoute {
  private static final int MOST_RANKS = 100_000;

  private SearchRoute() {}

  static Route of(JobQueries queries) {
    return Route.read(
            "/dashboard/api/search",
            call -> {
              Query query = call.query();
              String cursor = query.text("cursor");
              return queries
                  .rank(
                      query.filter(),
                      ranking(query),
                      cursor == null ? null : SearchCursor.parse(cursor))
                  .thenApply(step -> Response.ok(json(step)));
            })
        .taking(Query.FILTERS)
        .taking(List.of("by", "order", "from", "limit", "error", "group", "cursor"));
  }

  private static Ranking ranking(Query query) {
    String from = query.text("from");
    Rank after = from == null ? null : Rank.parse(from);
    if (from != null && after == null) {
      throw new HttpFailure(400, "from must be a place in the list, not " + Json.quote(from));
    }
    return new Ranking(
        query.choice("by", List.of("id", "death")).equals("death"),
        query.choice("order", List.of("desc", "asc")).equals("asc"),
        after,
        query.integer("limit", 0, MOST_RANKS, 0),
        query.text("error"),
        query.choice("group", List.of("none", "error")).equals("error"));
  }

  private static ObjectNode json(RankingStep step) {
    SearchCursor cursor = step.cursor();
    ObjectNode body = cursor.putInto(Json.object());
    body.put("rounds", (double) step.slices() / cursor.places().size());
    step.ranks().stream().map(Rank::toString).forEach(body.putArray("ranks")::add);
    ArrayNode errors = body.putArray("errors");
    for (Ranking.Group group : step.groups()) {
      errors
          .addObject()
          .put("error", group.error())
          .put("jobs", group.jobs())
          .put("latest", group.latest());
    }
    return body;
  }
}
