package dev.sheaf.cli.internal.config;

import dev.sheaf.cli.internal.console.CommandFailure;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.protocol.internal.config.ConfigDocument;
import dev.sheaf.protocol.internal.config.ConfigEntry;
import dev.sheaf.protocol.internal.config.ConfigFault;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/** Reads the YAML or JSON file of a configuration, or of a schedule. */
public final class ConfigSource {
  private ConfigSource() {}

  /** {@code -} is standard input. Throws {@link CommandFailure} with the file and the cause. */
  public static List<ConfigEntry> read(Path file, Terminal terminal) {
    return read(file, terminal, ConfigDocument::parse);
  }

  /** Likewise with another parser, which may also throw {@link Refusal}. */
  public static <T> T read(Path file, Terminal terminal, Function<byte[], T> parser) {
    boolean piped = file.toString().equals("-");
    String name = piped ? "standard input" : file.toString();
    try (InputStream in = piped ? terminal.in() : Files.newInputStream(file)) {
      // One byte too many is enough for the parser to refuse it.
      return parser.apply(in.readNBytes(ConfigDocument.DOCUMENT_BYTES + 1));
    } catch (IOException e) {
      throw new CommandFailure("cannot read " + name + ": " + Words.cause(e), e);
    } catch (ConfigFault | Refusal e) {
      throw new CommandFailure(name + ": " + e.getMessage(), e);
    }
  }
}
