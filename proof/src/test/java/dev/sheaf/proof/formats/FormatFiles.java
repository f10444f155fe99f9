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

/** The files that hold what the formats have looked like. They never change. */
record FormatFiles(String name, int protocol) {
  static final FormatFiles FIRST = new FormatFiles("v1", 1);
  static final FormatFiles LATEST = new FormatFiles("v2", 2);

  static final HexFormat HEX = HexFormat.of();

  static Stream<FormatFiles> everyVersion() {
    return Stream.of(FIRST, LATEST);
  }

  Path folder() {
    return Path.of("src", "test", "resources", "formats", name);
  }

  /** By key, in hexadecimal. */
  Map<String, byte[]> store() {
    return pairs("store.txt");
  }

  /** The same store, with some of it in a journal. Version 1 has none. */
  Map<String, byte[]> journalledStore() {
    return pairs("journal.txt");
  }

  /** By the names that {@link Messages} gives them. */
  Map<String, byte[]> messages() {
    return pairs("messages.txt");
  }

  List<String> tags() {
    return lines("tags.txt");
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
