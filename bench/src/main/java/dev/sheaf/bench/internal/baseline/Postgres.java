package dev.sheaf.bench.internal.baseline;

import dev.sheaf.bench.internal.rig.Programs;
import dev.sheaf.bench.internal.rig.Rig;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

/**
 * A temporary PostgreSQL cluster on loopback, with the default settings, except that a deadlock
 * does not cost a whole second.
 */
public final class Postgres implements AutoCloseable {
  private static final Path DEBIAN_HOME = Path.of("/usr/lib/postgresql");

  /** PostgreSQL refuses to run as root, so root runs it as the account that its package made. */
  private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

  private final Path directory = Files.createTempDirectory("sheaf-bench-postgres");
  private final int port = Programs.freePort();

  /** The server is no child of this process, and would outlive a benchmark that is interrupted. */
  private final Thread atExit = new Thread(this::stop);

  public Postgres() throws IOException, InterruptedException {
    if (IS_ROOT) {
      Files.setOwner(
          directory,
          directory
              .getFileSystem()
              .getUserPrincipalLookupService()
              .lookupPrincipalByName("postgres"));
    }
    run("initdb", "--pgdata=data", "--username=bench", "--auth=trust", "--no-sync");
    Runtime.getRuntime().addShutdownHook(atExit);
    run(
        "pg_ctl",
        "start",
        "--pgdata=data",
        "--log=log",
        "--wait",
        "-o",
        "-c deadlock_timeout=50ms -h 127.0.0.1 -k '' -p " + port);
  }

  /** Whether the server's programs are on this machine. */
  public static boolean isInstalled() throws IOException {
    String initdb = find("initdb");
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .anyMatch(folder -> Files.isExecutable(Path.of(folder).resolve(initdb)));
  }

  /** Makes the outbox's table with the file that the starter ships. */
  public void createOutbox() {
    new ResourceDatabasePopulator(new ClassPathResource("dev/sheaf/spring/outbox-postgresql.sql"))
        .execute(new DriverManagerDataSource(jdbcUrl()));
  }

  public String jdbcUrl() {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=bench";
  }

  String url() {
    return "postgres://bench@127.0.0.1:" + port + "/postgres";
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(atExit);
    stop();
  }

  private void stop() {
    try {
      run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate", "--wait");
      Rig.deleteTree(directory);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run(String program, String... arguments) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(IS_ROOT ? List.of("runuser", "-u", "postgres", "--") : List.of());
    command.add(find(program));
    command.addAll(List.of(arguments));
    Programs.run(new ProcessBuilder(command).directory(directory.toFile()));
  }

  /** Debian keeps the server's programs off the path. */
  private static String find(String program) throws IOException {
    if (!Files.isDirectory(DEBIAN_HOME)) {
      return program;
    }
    try (Stream<Path> versions = Files.list(DEBIAN_HOME)) {
      return versions
          .map(version -> version.resolve("bin").resolve(program))
          .filter(Files::exists)
          .map(Path::toString)
          .max(Comparator.naturalOrder())
          .orElse(program);
    }
  }
}
