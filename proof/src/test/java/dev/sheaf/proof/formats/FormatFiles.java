package dev.sheaf.proof.formats;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The files that hold what the formats have looked like. They never change. {@code v1} is what
 * release 0.1.0 writes, and {@code v1-additions} has the fields and tables that it passes over.
 */
record FormatFiles(String name) {
  static final FormatFiles LATEST = new FormatFiles("v1-additions");

  static final HexFormat HEX = HexFormat.of();

  static Stream<FormatFiles> everyVersion() {
    return Stream.of(new FormatFiles("v1"), LATEST);
  }

  Path folder() {
    return Path.of("src", "test", "resources", "formats", name);
  }

  /** By key, in hexadecimal. */
  Map<String, byte[]> store() {
    return pairs("store.txt");
  }

  /** By the names that {@link Messages} gives them. */
  Map<String, byte[]> messages() {
    return pairs("messages.txt");
  }

  List<JsonNode> keys() {
    return lines("keys.jsonl").stream().map(Json::read).toList();
  }

  private Map<String, byte[]> pairs(String file) {
    Map<String, byte[]> pairs = new LinkedHashMap<>();
    lines(file).stream()
        .map(line -> line.split(" "))
        .forEach(pair -> pairs.put(pair[0], HEX.parseHex(pair[1])));
    return pairs;
  }

  private List<String> lines(String file) {
    try {
      return Files.readAllLines(folder().resolve(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
