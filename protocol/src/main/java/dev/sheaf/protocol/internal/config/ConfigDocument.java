package dev.sheaf.protocol.internal.config;

import com.fasterxml.jackson.core.JsonEncoding;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.ByteSourceJsonBootstrapper;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.Utf8;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Reads and writes a configuration file. YAML needs SnakeYAML, which is an optional dependency of
 * this module.
 */
public final class ConfigDocument {
  public static final int ENTRIES = 10_000;

  /** Of one entry, as compact JSON. */
  public static final int ENTRY_BYTES = 64 << 10;

  public static final int DOCUMENT_BYTES = 4 << 20;

  private static final String CONFIGURATION = "the configuration";

  /** By which an editor finds the schema of a JSON file. */
  private static final String SCHEMA = "$schema";

  /** YAML could read most JSON, but not its tabs, and would explain a mistake in its own terms. */
  private static final Pattern JSON_START = Pattern.compile("\\s*(\\{\\s*[\"}/]|/[/*])");

  private static final List<FoldCheck> FOLD_CHECKS =
      ServiceLoader.load(FoldCheck.class, FoldCheck.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();

  private ConfigDocument() {}

  /** The entries, all checked, in the file's order. Throws {@link ConfigFault}. */
  public static List<ConfigEntry> parse(byte[] yamlOrJson) {
    Located document = read(yamlOrJson, CONFIGURATION, Set.of());
    if (!document.value().isObject()) {
      throw new ConfigFault(
          document.line(),
          "a configuration has sections such as types: and queues:, and is not "
              + Json.show(document.value()));
    }
    List<ConfigEntry> entries = new ArrayList<>();
    document
        .members()
        .forEach(
            (section, content) -> {
              if (!section.equals(SCHEMA)) {
                addSection(section, content, entries);
              }
            });
    return List.copyOf(entries);
  }

  /** Likewise for a text that holds only the value of one entry. */
  public static ConfigEntry parseEntry(String section, String name, byte[] yamlOrJson) {
    checkSection(section, 0);
    return entry(section, name, read(yamlOrJson, CONFIGURATION, Set.of()));
  }

  /**
   * Reads another kind of file by the same rules. It may hold enqueues, in whose payloads no name
   * is one of Sheaf's. Throws {@link ConfigFault}.
   *
   * @param what how messages name the file
   */
  public static JsonNode tree(byte[] yamlOrJson, String what) {
    return read(yamlOrJson, what, Set.of("payload")).value();
  }

  /** Indented, and sorted by section and name. It ends with a line end. */
  public static String toJson(Collection<ConfigEntry> entries) {
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withObjectEmptySeparator("");
    try {
      return Json.MAPPER
              .writer(
                  new DefaultPrettyPrinter(separators)
                      .withObjectIndenter(new DefaultIndenter("  ", "\n")))
              .writeValueAsString(toTree(entries))
          + "\n";
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sorted by section and name. It ends with a line end. */
  public static String toYaml(Collection<ConfigEntry> entries) {
    return YamlPrinter.print(toTree(entries));
  }

  /** The document as a tree. It always has {@code types} and {@code queues}. */
  public static ObjectNode toTree(Collection<ConfigEntry> entries) {
    ObjectNode document = Json.object();
    document.putObject(ConfigEntry.TYPES);
    document.putObject(ConfigEntry.QUEUES);
    entries.stream()
        .sorted(Comparator.comparing(ConfigEntry::section).thenComparing(ConfigEntry::name))
        .forEach(
            entry -> document.withObjectProperty(entry.section()).set(entry.name(), entry.value()));
    return document;
  }

  /** The line, counted from 1, of the character that follows this text. */
  static int lineAfter(String start) {
    return (int) (start + ".").lines().count();
  }

  private static Located read(byte[] bytes, String what, Set<String> free) {
    if (bytes.length > DOCUMENT_BYTES) {
      throw new ConfigFault(
          0, what + " is too large; the limit is 4 MB (" + DOCUMENT_BYTES + " bytes)");
    }
    String text = decode(bytes, what);
    Located document =
        JSON_START.matcher(text).lookingAt() ? ConfigJson.read(text) : yaml(text, free);
    if (document.value().isNull()) {
      // More often a failed download or template than a wish, and with pruning it would delete all.
      throw new ConfigFault(
          0,
          what + " is empty" + (what.equals(CONFIGURATION) ? "; if that is meant, write {}" : ""));
    }
    return document;
  }

  private static Located yaml(String text, Set<String> free) {
    if (ConfigDocument.class.getResource("/org/yaml/snakeyaml/Yaml.class") == null) {
      throw new ConfigFault(
          0, "to read YAML, add org.yaml:snakeyaml 2.x to the class path; JSON needs nothing");
    }
    return ConfigYaml.read(text, free);
  }

  /** Jackson tells the encoding, and needs no byte-order mark for it. */
  private static String decode(byte[] bytes, String what) {
    IOContext context = new IOContext(null, null, null, null, ContentReference.unknown(), false);
    JsonEncoding encoding;
    try {
      encoding = new ByteSourceJsonBootstrapper(context, bytes, 0, bytes.length).detectEncoding();
    } catch (IOException e) {
      throw new ConfigFault(0, what + " is not text; save the file as UTF-8");
    }
    Charset charset = Charset.forName(encoding.getJavaName());
    CharBuffer chars = CharBuffer.allocate(bytes.length);
    boolean invalid = charset.newDecoder().decode(ByteBuffer.wrap(bytes), chars, true).isError();
    String text = chars.flip().toString();
    if (invalid) {
      throw new ConfigFault(
          lineAfter(text), "the text is not valid " + charset + "; save the file as UTF-8");
    }
    return text.replaceFirst("^\uFEFF", "");
  }

  private static void addSection(String section, Located content, List<ConfigEntry> entries) {
    checkSection(section, content.line());
    if (!content.value().isObject() && !content.value().isNull()) {
      throw new ConfigFault(
          content.line(),
          "",
          section,
          section + " must hold entries by their names, not " + Json.show(content.value()));
    }
    for (Map.Entry<String, Located> member : content.members().entrySet()) {
      if (entries.size() == ENTRIES) {
        throw new ConfigFault(
            member.getValue().line(), "there are too many entries; the limit is " + ENTRIES);
      }
      entries.add(entry(section, member.getKey(), member.getValue()));
    }
  }

  private static void checkSection(String section, int line) {
    try {
      Configuration.checkSection(section);
    } catch (Refusal refusal) {
      throw new ConfigFault(line, "", refusal.field(), refusal.getMessage());
    }
  }

  private static ConfigEntry entry(String section, String name, Located written) {
    ConfigEntry entry = new ConfigEntry(section, name, written.value());
    try {
      int bytes = Json.bytes(entry.value()).length;
      if (bytes > ENTRY_BYTES) {
        throw Configuration.refuse(
            "the entry has %d bytes as JSON; the limit is 64 KB (%d bytes)"
                .formatted(bytes, ENTRY_BYTES));
      }
      checkFilledIn("", entry.value());
      Configuration checked = Configuration.check(entry);
      for (SourceEntry source : checked.sources().values()) {
        FOLD_CHECKS.forEach(check -> check.check(source));
      }
      TypeEntry type = checked.type(name);
      if (type != null && type.customFold() != null) {
        BatchRule.Jq jq = type.customFold();
        FOLD_CHECKS.forEach(check -> check.check(jq));
      }
      return entry;
    } catch (Refusal refusal) {
      throw new ConfigFault(
          written.lineOf(refusal.field()),
          section + "." + Utf8.shorten(name, Limits.NAME_BYTES).replaceAll("\\p{Cc}", "?"),
          refusal.field(),
          refusal.getMessage());
    }
  }

  /** A blank is mostly a template's missing value, and would silently lift a limit. */
  private static void checkFilledIn(String field, JsonNode value) {
    if (value.isNull()) {
      throw field.isEmpty()
          ? Configuration.refuse("the entry has no value; indent its fields below it, or write {}")
          : new Refusal(
              Refusal.Kind.INVALID,
              field,
              Json.quote(field) + " has no value; give it one, or leave it out");
    }
    for (Map.Entry<String, JsonNode> member : value.properties()) {
      checkFilledIn((field.isEmpty() ? "" : field + ".") + member.getKey(), member.getValue());
    }
  }
}
