package dev.sheaf.engine.internal.fold.jq;

import dev.sheaf.protocol.internal.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;

/** Reads the case files and runs expressions with a full budget. */
public final class Cases {
  private Cases() {}

  static List<String> lines(String resource) {
    try (InputStream in = Cases.class.getResourceAsStream(resource)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static JqBudget fullBudget() {
    return new JqBudget(JqBudget.STEPS_PER_RUN);
  }

  static String run(String source) throws JqException {
    return run(source, "null", "null");
  }

  static String run(String source, String existing, String contribution) throws JqException {
    return Json.text(
        JqProgram.compile(source).run(Json.read(existing), Json.read(contribution), fullBudget()));
  }

  public static List<String> builtins() {
    return Stream.concat(Builtins.signatures().stream(), Prelude.signatures().stream())
        .sorted()
        .toList();
  }
}
