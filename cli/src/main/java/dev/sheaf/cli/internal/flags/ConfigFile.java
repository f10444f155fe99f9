package dev.sheaf.cli.internal.flags;

import dev.sheaf.cli.internal.console.CommandFailure;
import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.cli.internal.input.TextFile;
import dev.sheaf.protocol.internal.enqueue.Names;
import dev.sheaf.protocol.internal.json.Json;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;

/** The Kafka client properties that {@code --command-config} names. */
final class ConfigFile {
  /**
   * Kafka ignores names that it does not know, since plug-ins have their own. Without one of these,
   * a command would go to another cluster, or go unencrypted.
   */
  private static final List<String> VITAL = List.of("bootstrap.servers", "security.protocol");

  private ConfigFile() {}

  /** Throws {@link CommandFailure}, which never shows a value: it could be a secret. */
  static Properties load(Path file) {
    String cannot = "cannot read " + file + ", named by --command-config: ";
    Properties properties = new Properties();
    try {
      // Kafka's own tools read such files as ISO 8859-1.
      properties.load(new StringReader(TextFile.read(file, StandardCharsets.ISO_8859_1)));
    } catch (IOException e) {
      throw new CommandFailure(cannot + Words.cause(e), e);
    } catch (IllegalArgumentException e) {
      throw new CommandFailure(
          cannot + "a backslash starts an escape there; in a path, write / or \\\\ instead", e);
    }
    for (String vital : VITAL) {
      for (String name : properties.stringPropertyNames()) {
        if (!properties.containsKey(vital) && Names.resembles(name, vital)) {
          throw new CommandFailure(
              cannot + "Kafka has no property " + Json.quote(name) + "; write " + vital + "=...");
        }
      }
    }
    return properties;
  }
}
