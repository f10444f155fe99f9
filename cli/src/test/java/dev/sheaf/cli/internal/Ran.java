package dev.sheaf.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.protocol.internal.json.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;

/** A command that was run in the test's own process, which saves the start of a JVM. */
public record Ran(int status, String out, String err) {
  public static Ran of(Map<String, String> environment, String input, String... args) {
    return run(environment, input, "", args);
  }

  /** With a person at the terminal, who types {@code answer}. */
  public static Ran asking(Map<String, String> environment, String answer, String... args) {
    return run(environment, answer, "012", args);
  }

  public static Ran withClosedOutput(Map<String, String> environment, String... args) {
    OutputStream closed =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new IOException("Broken pipe");
          }
        };
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Main.run(new Terminal(InputStream.nullInputStream(), closed, err, ""), environment, args);
    return new Ran(status, "", err.toString(UTF_8));
  }

  private static Ran run(
      Map<String, String> environment, String input, String terminals, String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    InputStream in = new ByteArrayInputStream(input.getBytes(UTF_8));
    int status = Main.run(new Terminal(in, out, err, terminals), environment, args);
    return new Ran(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  public Ran succeeded() {
    return exitedWith(0);
  }

  public Ran exitedWith(int expected) {
    assertThat(status).as("exit status; standard error: %s", err).isEqualTo(expected);
    return this;
  }

  public List<JsonNode> jsonLines() {
    return out.lines().map(Json::read).toList();
  }
}
