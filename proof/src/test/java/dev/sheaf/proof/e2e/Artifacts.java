package dev.sheaf.proof.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the build has made, for tests that use it as an outside project would. */
public final class Artifacts {
  public static final String VERSION = System.getProperty("sheaf.version");

  private Artifacts() {}

  /** A file of a module's, by its suffix such as {@code -sources.jar}. */
  public static Path built(String module, String suffix) {
    return Launched.ROOT.resolve(module + "/target/sheaf-" + module + "-" + VERSION + suffix);
  }

  /** Puts a module's POM, and its files with these suffixes, into a Maven repository. */
  public static void install(Path repository, String module, String... suffixes)
      throws IOException {
    String name = "sheaf-" + module;
    Path folder = Files.createDirectories(repository.resolve("dev/sheaf/" + name + "/" + VERSION));
    Files.copy(
        Launched.ROOT.resolve(module.equals("parent") ? "pom.xml" : module + "/pom.xml"),
        folder.resolve(name + "-" + VERSION + ".pom"));
    for (String suffix : suffixes) {
      Files.copy(built(module, suffix), folder.resolve(name + "-" + VERSION + suffix));
    }
  }
}
