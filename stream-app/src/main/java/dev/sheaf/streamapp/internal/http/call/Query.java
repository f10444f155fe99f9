package dev.sheaf.streamapp.internal.http.call;

import dev.sheaf.protocol.internal.enqueue.Names;
import dev.sheaf.protocol.internal.enqueue.Suggestion;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.Utf8;
import dev.sheaf.protocol.internal.wire.Criteria;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.Status;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request's query parameters, read strictly: one that was skipped for being misspelt, repeated or
 * badly encoded could turn a narrow delete into a wide one. Throws {@link HttpFailure}.
 */
public final class Query {
  /** The parameters that {@link #filter} reads. */
  public static final List<String> FILTERS =
      Stream.concat(Stream.of("id", "queue", "type", "status"), Criteria.NAMES.stream()).toList();

  private final Map<String, String> values = new LinkedHashMap<>();

  public Query(@Nullable String raw, List<String> known) {
    for (String pair : raw == null ? new String[0] : raw.split("&", -1)) {
      if (pair.isEmpty()) {
        continue;
      }
      String[] parts = pair.split("=", 2);
      String name = decode(parts[0]);
      if (!known.contains(name)) {
        throw invalid(
            "unknown parameter "
                + Json.quote(name)
                + (known.isEmpty()
                    ? "; this route takes none"
                    : "; " + Suggestion.of(name, known, "parameters", Json::quote)));
      }
      if (values.put(name, parts.length == 2 ? decode(parts[1]) : "") != null) {
        throw invalid("parameter " + name + " is repeated; a filter takes a list, as in a,b");
      }
    }
  }

  public @Nullable String text(String name) {
    return values.get(name);
  }

  public int integer(String name, int min, int max, int absent) {
    String text = values.get(name);
    if (text == null) {
      return absent;
    }
    long value = text.matches("[0-9]{1,10}") ? Long.parseLong(text) : Long.MIN_VALUE;
    if (value < min || value > max) {
      throw invalid(
          name
              + " must be a whole number from "
              + min
              + " to "
              + max
              + ", not "
              + Json.quote(text));
    }
    return (int) value;
  }

  /** Epoch milliseconds, or 0 if the parameter is absent. */
  public long time(String name) {
    String text = values.getOrDefault(name, "0");
    if (!text.matches("[0-9]{1,15}")) {
      throw invalid(name + " must be a time in epoch milliseconds, not " + Json.quote(text));
    }
    return Long.parseLong(text);
  }

  /** The first of {@code choices} is the default. */
  public String choice(String name, List<String> choices) {
    return oneOf(name, values.getOrDefault(name, choices.get(0)), choices);
  }

  public @Nullable JobId id(String name) {
    String text = values.get(name);
    JobId id = text == null ? null : JobId.parse(text);
    if (text != null && id == null) {
      throw invalid(name + " must be a job's id, not " + Json.quote(text));
    }
    return id;
  }

  /** A comma list of queues or types, or null if the parameter is absent. */
  public @Nullable Set<String> names(String name) {
    return list(name, text -> Names.name(name, text));
  }

  /** An id that is malformed names no job, like one that is unknown. */
  public JobFilter filter() {
    Set<Optional<JobId>> ids = list("id", text -> Optional.ofNullable(JobId.parse(text)));
    List<String> labels = Arrays.stream(Status.values()).map(Status::label).toList();
    return new JobFilter(
        ids == null ? null : ids.stream().flatMap(Optional::stream).collect(Collectors.toSet()),
        names("queue"),
        names("type"),
        list("status", text -> Status.values()[labels.indexOf(oneOf("status", text, labels))]),
        Criteria.parse(values::get));
  }

  /** This query on {@code path}, with some parameters replaced. */
  public String link(String path, Map<String, String> changes) {
    Map<String, String> all = new TreeMap<>(values);
    all.putAll(changes);
    return all.entrySet().stream()
        .map(e -> e.getKey() + "=" + URLEncoder.encode(e.getValue(), StandardCharsets.UTF_8))
        .collect(Collectors.joining("&", all.isEmpty() ? path : path + "?", ""));
  }

  private <T> @Nullable Set<T> list(String name, Function<String, T> element) {
    String text = values.get(name);
    return text == null
        ? null
        : Arrays.stream(text.split(Names.COMMA, -1))
            .filter(part -> !part.isEmpty())
            .map(element)
            .collect(Collectors.toSet());
  }

  private static String oneOf(String name, String text, List<String> choices) {
    if (!choices.contains(text)) {
      throw invalid(
          name + " must be one of " + String.join(", ", choices) + ", not " + Json.quote(text));
    }
    return text;
  }

  /** Through Latin-1, which keeps the bytes, so that those that are not UTF-8 can be refused. */
  static String decode(String encoded) {
    byte[] bytes;
    try {
      String raw =
          new String(encoded.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
      bytes =
          URLDecoder.decode(raw, StandardCharsets.ISO_8859_1).getBytes(StandardCharsets.ISO_8859_1);
    } catch (IllegalArgumentException e) {
      throw invalid(Json.quote(encoded) + " has a % that starts no escape; write it as %25");
    }
    if (!Utf8.isValid(bytes, 0, bytes.length)) {
      throw invalid(Json.quote(encoded) + " does not encode UTF-8");
    }
    return new String(bytes, StandardCharsets.UTF_8);
  }

  private static HttpFailure invalid(String message) {
    return new HttpFailure(400, message);
  }
}
