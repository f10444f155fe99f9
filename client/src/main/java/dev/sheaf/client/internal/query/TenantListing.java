package dev.sheaf.client.internal.query;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.QueueView;
import dev.sheaf.protocol.internal.wire.TenantView;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The largest backlogs of a queue's tenants, as the command and HTTP show them. */
public final class TenantListing {
  private TenantListing() {}

  /** By ready jobs, and then by name. The jobs with no tenant, in all shards, are one entry. */
  static List<TenantView> of(List<Answer.Tenants> shards) {
    Map<String, TenantView> tenants = new HashMap<>();
    for (Answer.Tenants shard : shards) {
      shard.tenants().forEach(view -> tenants.merge(nameOf(view), view, TenantListing::sum));
    }
    return tenants.values().stream()
        .sorted(
            Comparator.comparingLong(TenantView::jobs)
                .reversed()
                .thenComparing(TenantListing::nameOf))
        .limit(TenantView.LISTED)
        .toList();
  }

  public static ObjectNode json(TenantView tenant) {
    ObjectNode json =
        Json.object()
            .put("tenant", tenant.tenant())
            .put("jobs", tenant.jobs())
            .put("items", tenant.items())
            .put("in_flight", tenant.inFlight())
            .put("weight", tenant.weight());
    if (tenant.earliestDeadline() != 0) {
      json.put("deadline", tenant.earliestDeadline());
    }
    return tenant.held() == null ? json : json.put("held", tenant.held().label());
  }

  /** No tenant's name is empty. */
  private static String nameOf(TenantView view) {
    return Objects.requireNonNullElse(view.tenant(), "");
  }

  private static TenantView sum(TenantView a, TenantView b) {
    return new TenantView(
        a.tenant(),
        a.jobs() + b.jobs(),
        a.items() + b.items(),
        a.inFlight() + b.inFlight(),
        QueueView.earlier(a.earliestDeadline(), b.earliestDeadline()),
        a.weight(),
        a.held() != null ? a.held() : b.held());
  }
}
