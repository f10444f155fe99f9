package dev.sheaf.client.internal.text;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.enqueue.BatchParser;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Idempotency;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.ListCutter;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.TenantField;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonPath;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * An enqueue whose payload is held as text. In an enqueue's tree, such a payload is a {@link
 * JsonText#node}, which {@link EnqueueParser} cannot look into.
 *
 * @param settings every field but the payload, with its tenant as a string, so that all parts agree
 * @param policy with a key that is right only if it was given as a string; see {@link #key}
 * @param list the value at {@code batch.path}, for the list form
 */
public record EnqueueText(
    ObjectNode settings,
    JsonText payload,
    Policy policy,
    @Nullable Idempotency idempotency,
    @Nullable JsonText list) {
  private static final String PAYLOAD = "payload";

  /** Up to this size, a payload is made a tree so that a refusal can name the lists that it has. */
  private static final int HINT_BYTES = 2 << 20;

  /** Parses an enqueue of any size, and leaves a large payload as text. Throws {@link Refusal}. */
  public static JsonNode tree(byte[] utf8) {
    return utf8.length <= Limits.ENQUEUE_BYTES
        ? EnqueueParser.tree(utf8, 0, utf8.length)
        : tree(JsonText.parse(utf8, 1));
  }

  /** Likewise for an enqueue that is a part of some larger text. */
  public static JsonNode tree(JsonText enqueue) {
    if (enqueue.size() <= Limits.ENQUEUE_BYTES) {
      return enqueue.tree();
    }
    JsonText payload = enqueue.find(JsonPath.ROOT.then(new JsonPath.Step(PAYLOAD, 0)));
    EnqueueParser.checkSize(
        "the enqueue, without its payload,",
        enqueue.size() - (payload == null ? 0 : payload.size()));
    ObjectNode json = Json.object();
    for (JsonText.Child field : enqueue.children()) {
      String name = requireNonNull(field.step().name());
      json.set(name, name.equals(PAYLOAD) ? field.value().node() : field.value().tree());
    }
    return json;
  }

  /** Parses a payload of any size, and leaves a large one as text. Throws {@link Refusal}. */
  public static JsonNode payload(byte[] utf8) {
    return utf8.length <= Limits.ENQUEUE_BYTES
        ? EnqueueParser.tree(utf8, 0, utf8.length)
        : JsonText.parse(utf8, 0).node();
  }

  /**
   * Validates all but the sizes, or throws {@link Refusal}. The enqueue's payload must be text, or
   * a tree that has been checked.
   */
  public static EnqueueText of(JsonNode json, long acceptedAt) {
    JsonText payload = JsonText.of(json.get(PAYLOAD));
    ObjectNode settings = Json.object().setAll((ObjectNode) json);
    settings.remove(PAYLOAD);
    JsonPath tenant = TenantField.pathOf(settings.get(TenantField.FIELD));
    if (tenant != null) {
      settings.put(TenantField.FIELD, tenant(payload, tenant));
    }
    JsonPath path =
        settings.path("batch").isObject() ? BatchParser.listPath(settings.get("batch")) : null;
    JsonText list = path == null ? null : list(payload, path);
    ValidEnqueue valid =
        SenderCheck.parse(
            settings.deepCopy().set(PAYLOAD, path == null ? NullNode.instance : emptyListAt(path)),
            acceptedAt);
    BatchRule.ListForm form = valid.policy().listForm();
    if (list != null && form != null && form.dedupBy() != null) {
      checkItems(list, JsonPath.parse(form.dedupBy()));
    }
    return new EnqueueText(settings, payload, valid.policy(), valid.idempotency(), list);
  }

  /** The batch key or the unique key of a policy, which never has both. */
  public static @Nullable String keyOf(Policy policy) {
    if (policy.batch() != null) {
      return policy.batch().key();
    }
    return policy.unique() == null ? null : policy.unique().key();
  }

  /** A copy of a valid enqueue that has its batch key or unique key as this string. */
  public static ObjectNode withKey(ObjectNode enqueue, String key) {
    ObjectNode keyed = Json.object().setAll(enqueue);
    return enqueue.get("batch") instanceof ObjectNode batch
        ? keyed.set("batch", batch.deepCopy().put("key", key))
        : keyed.put("unique_key", key);
  }

  /** The batch key or the unique key, if it has one. It may read all of the payload. */
  public @Nullable String key() {
    if (keyOf(policy) == null) {
      return null;
    }
    BatchRule.ListForm form = policy.listForm();
    return TextKey.of(
        settings.at(policy.batch() == null ? "/unique_key" : "/batch/key"),
        policy.type(),
        payload,
        form == null ? null : JsonPath.parse(form.path()));
  }

  private static String tenant(JsonText payload, JsonPath path) {
    JsonText value = payload.find(path);
    if (value != null && value.size() > Limits.ENQUEUE_BYTES) {
      throw Refusal.of(
          "tenant.path",
          "%s holds %d bytes, and a tenant may have %d"
              .formatted(Json.quote(path.toString()), value.size(), Limits.NAME_BYTES));
    }
    return TenantField.found(path, value == null ? null : value.tree());
  }

  private static JsonText list(JsonText payload, JsonPath path) {
    JsonText list = payload.find(path);
    if (list != null && list.isArray()) {
      return list;
    }
    if (payload.size() <= HINT_BYTES) {
      ListCutter.cut(payload.tree(), path);
    }
    throw Refusal.of(
        "batch.path",
        Json.quote(path.toString())
            + (list == null ? " matches nothing in the payload" : " holds no list"));
  }

  /** Unlike {@link JsonPath#emptyList}, never larger than a payload that has the path. */
  private static JsonNode emptyListAt(JsonPath path) {
    JsonNode value = Json.array();
    for (int i = path.steps().size() - 1; i >= 0; i--) {
      JsonPath.Step step = path.steps().get(i);
      value =
          step.name() != null
              ? Json.object().set(step.name(), value)
              : Json.array()
                  .addAll(Collections.nCopies(step.index(), IntNode.valueOf(0)))
                  .add(value);
    }
    return value;
  }

  private static void checkItems(JsonText list, JsonPath dedupBy) {
    for (JsonText.Child item : list.children()) {
      if (item.value().find(dedupBy) == null) {
        boolean showable = item.value().size() <= Limits.ENQUEUE_BYTES;
        throw Refusal.of(
            "batch.dedup_by",
            Json.quote(dedupBy.toString())
                + " matches nothing in item "
                + item.index()
                + " of the list"
                + (showable ? ", " + Json.show(item.value().tree()) : ""));
      }
    }
  }
}
