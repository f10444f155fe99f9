package dev.sheaf.protocol.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.enqueue.Durations;
import dev.sheaf.protocol.internal.enqueue.Fields;
import dev.sheaf.protocol.internal.enqueue.Names;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads an entry of {@code queues}, or throws {@link Refusal}. */
final class QueueEntry {
  static final List<String> FIELDS = List.of("concurrency", "rate", "per_tenant", "tenants");
  static final List<String> LIMIT = List.of("concurrency", "rate");
  static final List<String> TENANT = List.of("concurrency", "rate", "weight");
  static final List<String> RATE = List.of("jobs", "items", "per", "burst");

  private static final int MAX_CONCURRENCY = 1_000_000;
  private static final int MAX_COUNT = 1_000_000_000;
  private static final int MAX_WEIGHT = 1_000;
  private static final long MAX_PER_MS = 31 * 86_400_000L;

  private QueueEntry() {}

  static QueueLimits read(JsonNode entry) {
    Fields fields = new Fields("", entry, FIELDS);
    JsonNode each = fields.get("per_tenant");
    return new QueueLimits(
        limit("", fields),
        each == null ? Limit.NONE : limit("per_tenant.", new Fields("per_tenant", each, LIMIT)),
        tenants(fields.get("tenants")));
  }

  private static Map<String, QueueLimits.OfTenant> tenants(@Nullable JsonNode json) {
    if (json == null) {
      return Map.of();
    }
    if (!json.isObject()) {
      throw Refusal.of("tenants", "must hold tenants by their names, not " + Json.show(json));
    }
    Map<String, QueueLimits.OfTenant> tenants = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> tenant : json.properties()) {
      String field = "tenants." + tenant.getKey();
      try {
        Names.key("a tenant's name", tenant.getKey());
      } catch (Refusal refusal) {
        throw new Refusal(refusal.kind(), field, refusal.getMessage());
      }
      Fields fields = new Fields(field, tenant.getValue(), TENANT);
      tenants.put(
          tenant.getKey(),
          new QueueLimits.OfTenant(
              limit(field + ".", fields), (int) fields.integer("weight", 1, MAX_WEIGHT, 1)));
    }
    return Collections.unmodifiableMap(tenants);
  }

  private static Limit limit(String prefix, Fields fields) {
    JsonNode rate = fields.get("rate");
    return new Limit(
        (int) fields.integer("concurrency", 1, MAX_CONCURRENCY, 0),
        rate == null ? null : rate(prefix + "rate", rate));
  }

  private static Rate rate(String field, JsonNode json) {
    if (!json.isObject()) {
      throw Refusal.of(field, "must be written as {jobs: 5, per: 1s}, not " + Json.show(json));
    }
    Fields fields = new Fields(field, json, RATE);
    boolean ofItems = fields.has("items");
    if (ofItems == fields.has("jobs")) {
      throw Refusal.of(field, ofItems ? "may have jobs or items, not both" : "needs jobs or items");
    }
    long count = fields.integer(ofItems ? "items" : "jobs", 1, MAX_COUNT, 0);
    if (!fields.has("per")) {
      throw fields.refuse("per", "is required, as in per: 1s");
    }
    long perMs = fields.duration("per", 0);
    if (perMs == 0 || perMs > MAX_PER_MS) {
      throw fields.refuse("per", "must be from 1ms to 31d, not " + Durations.format(perMs));
    }
    long usualBurst = Rate.of(count, perMs, ofItems).burst();
    return new Rate(count, perMs, fields.integer("burst", 1, MAX_COUNT, usualBurst), ofItems);
  }
}
