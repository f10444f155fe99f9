package dev.sheaf.cli.internal.config;
import dev.sheaf.cli.internal.console.CommandFailure;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.console.Words;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.clients.admin.ConfigEntry;

/** Reads a configuration's file. */
final class ConfigSource {
  /** Enough for the parser to refuse a document that is too large, in any encoding. */
  private static final int MOST_BYTES = 17 << 20;

  private ConfigSource() {}

  /** {@code -} is standard input. Throws {@link CommandFailure} with the file and the cause. */
  static List<ConfigEntry> read(Path file, Terminal terminal) {
    boolean piped = file.toString().equals("-");
    String name = piped ? "standard input" : file.toString();
    try (InputStream in = piped ? terminal.in() : Files.newInputStream(file)) {
      byte[] document = in.readNBytes(MOST_BYTES);
      if (document.length == MOST_BYTES) {
        throw new CommandFailure(name + " is too large; the limit is 4 MB");
      }
      return ConfigDocument.parse(document);
    } catch (IOException e) {
      throw new CommandFailure("cannot read " + name + ": " + Words.cause(e), e);
    } catch (ConfigFault e) {
      throw new CommandFailure(name + ": " + e.getMessage(), e);
    }
  }
}
