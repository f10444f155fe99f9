package dev.sheaf.streamapp.internal.http.routes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.enqueue.Fields;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.streamapp.internal.http.call.HttpFailure;
import dev.sheaf.streamapp.internal.http.call.HttpJob;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * One entry of a bulk success.
 *
 * @param id as it was sent, and so perhaps malformed
 * @param token {@link Command.Finish#CURRENT_LEASE} if it has none
 */
record SuccessBody(String id, long token) {
  private static final int MAX_BULK = 10_000;

  /** The distinct entries of {@code jobs}, then of {@code ids}. Throws {@link Refusal}. */
  static List<SuccessBody> parseAll(JsonNode body) {
    Fields fields = new Fields("", body, List.of("ids", "jobs"));
    if (!fields.has("ids") && !fields.has("jobs")) {
      throw Refusal.of(
          "ids", "must be an array of job ids, as strings; or send jobs, with ids and tokens");
    }
    JsonNode ids = Objects.requireNonNullElseGet(fields.get("ids"), Json::array);
    JsonNode jobs = Objects.requireNonNullElseGet(fields.get("jobs"), Json::array);
    if (!ids.isArray() || !ids.valueStream().allMatch(JsonNode::isTextual)) {
      throw Refusal.of("ids", "must be an array of job ids, as strings; tokens go in jobs");
    }
    if (!jobs.isArray()) {
      throw Refusal.of("jobs", "must be an array of objects, each with an id and a token");
    }
    int count = ids.size() + jobs.size();
    if (count > MAX_BULK) {
      throw new HttpFailure(413, "the body has " + count + " ids; the limit is " + MAX_BULK);
    }
    List<SuccessBody> reports = new ArrayList<>();
    for (int i = 0; i < jobs.size(); i++) {
      reports.add(withToken(new Fields("jobs[" + i + "]", jobs.get(i), List.of("id", "token"))));
    }
    ids.forEach(id -> reports.add(new SuccessBody(id.textValue(), Command.Finish.CURRENT_LEASE)));
    return reports.stream().distinct().toList();
  }

  private static SuccessBody withToken(Fields job) {
    String id = job.text("id");
    if (id == null) {
      throw job.refuse("id", "is required");
    }
    if (!job.has("token")) {
      throw job.refuse("token", "is required; a job with no token goes in ids");
    }
    return new SuccessBody(id, HttpJob.token(job));
  }
}
