package dev.sheaf.proof.e2e;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The command's classes, parsed and verified once for all the JVMs that tests start. That about
 * halves what a start costs. Making it takes as long as ten starts, so a quick build does without.
 */
public final class ClassArchive {
  private static final String PROPERTY = "sheaf.archive";

  private static boolean making;

  private ClassArchive() {}

  /** The flags for a JVM whose class path starts with the command's jar. Others ignore them. */
  public static synchronized List<String> flags() {
    String archive = System.getProperty(PROPERTY, "");
    if (archive.isEmpty() || making) {
      return List.of();
    }
    makeIfStale(Path.of(archive));
    return List.of(
        "-XX:SharedArchiveFile=" + archive, "-Xlog:cds*=off:stderr", "-Xlog:cds*=off:stdout");
  }

  /** The properties by which a child JVM's own children find the archive. */
  public static List<String> properties() {
    return Stream.of(PROPERTY, "sheaf.root", "sheaf.version")
        .filter(name -> System.getProperty(name) != null)
        .map(name -> "-D" + name + "=" + System.getProperty(name))
        .toList();
  }

  /** This JVM's class path, with the command's jar first and in place of its libraries. */
  public static String classPath() {
    String own = System.getProperty("java.class.path");
    if (flags().isEmpty()) {
      return own;
    }
    Path jar = jar();
    Stream<String> others =
        Stream.of(own.split(File.pathSeparator))
            .filter(entry -> !entry.endsWith(jar.getFileName().toString()))
            .filter(
                entry ->
                    !Files.exists(jar.resolveSibling("lib").resolve(new File(entry).getName())));
    return Stream.concat(Stream.of(jar.toString()), others)
        .collect(Collectors.joining(File.pathSeparator));
  }

  private static Path jar() {
    return Launched.ROOT.resolve(
        "cli/target/sheaf-cli-" + System.getProperty("sheaf.version") + ".jar");
  }

  /** The JVMs of the tests share the archive, and the first to need it makes it. */
  private static void makeIfStale(Path archive) {
    making = true;
    try (FileChannel lock = FileChannel.open(Path.of(archive + ".lock"), CREATE, WRITE)) {
      lock.lock();
      if (archive.toFile().lastModified() < jar().toFile().lastModified()) {
        Path directory = Kafka.scratch("archive");
        Path classes = Files.write(directory.resolve("all.txt"), classesInUse(directory));
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> dump =
            List.of(
                java,
                "-Xshare:dump",
                "-XX:SharedClassListFile=" + classes,
                "-XX:SharedArchiveFile=" + archive,
                "-cp",
                jar().toString());
        new Launched(directory, Map.of(), dump).exitsWith(0);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    } finally {
      making = false;
    }
  }

  /** What a broker, the service, a client and a worker load to run one job. */
  private static Set<String> classesInUse(Path directory) throws IOException, InterruptedException {
    List<Path> lists = new ArrayList<>();
    try (Launched dev =
        listing(directory, lists, Map.of(), "dev", "--kafka-port=0", "--http-port=0")) {
      Map<String, String> kafka =
          Map.of("SHEAF_BOOTSTRAP_SERVER", dev.says("Kafka at (\\S+),").group(1));
      listing(directory, lists, kafka, "enqueue")
          .type("{\"type\":\"t\",\"payload\":1}")
          .exitsWith(0);
      listing(directory, lists, kafka, "work", "--max-jobs=1").exitsWith(0);
    }
    Set<String> lines = new LinkedHashSet<>();
    for (Path list : lists) {
      // The last line of a process that was killed may be cut short.
      List<String> loaded = Files.readAllLines(list);
      lines.addAll(loaded.subList(0, loaded.size() - 1));
    }
    return lines;
  }

  private static Launched listing(
      Path directory, List<Path> lists, Map<String, String> environment, String... args)
      throws IOException {
    Path list = directory.resolve(args[0] + ".txt");
    lists.add(list);
    Map<String, String> listed = new HashMap<>(environment);
    listed.put("SHEAF_JAVA_OPTS", "-XX:DumpLoadedClassList=" + list.getFileName());
    return Launched.sheaf(directory, listed, args);
  }
}
