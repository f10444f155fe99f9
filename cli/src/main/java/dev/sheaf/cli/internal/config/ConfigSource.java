package dev.sheaf.cli.internal.config;

import dev.sheaf.cli.internal.console.CommandFailure;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.protocol.internal.config.ConfigDocument;
import dev.sheaf.protocol.internal.config.ConfigEntry;
import dev.sheaf.protocol.internal.config.ConfigFault;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Reads a configuration's file. */
final class ConfigSource {
  private ConfigSource() {}

  /** {@code -} is standard input. Throws {@link CommandFailure} with the file and the cause. */
  static List<ConfigEntry> read(Path file, Terminal terminal) {
    boolean piped = file.toString().equals("-");
    String name = piped ? "standard input" : file.toString();
    try (InputStream in = piped ? terminal.in() : Files.newInputStream(file)) {
      // One byte too many is enough for the parser to refuse it.
      return ConfigDocument.parse(in.readNBytes(ConfigDocument.DOCUMENT_BYTES + 1));
    } catch (IOException e) {
      throw new CommandFailure("cannot read " + name + ": " + Words.cause(e), e);
    } catch (ConfigFault e) {
      throw new CommandFailure(name + ": " + e.getMessage(), e);
    }
  }
}
