package dev.sheaf.proof.e2e.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.proof.e2e.Launched;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
  @TempDir Path directory;

  @Test
  void freshCheckoutBuildsShowsBatchesAndLeavesNothingBehind() throws Exception {
    Path checkout = directory.resolve("fresh checkout");
    for (String name : List.of("sheaf", "pom.xml", ".mvn")) {
      copy(Launched.ROOT.resolve(name), checkout);
    }
    Matcher module =
        Pattern.compile("<module>(.*)</module>")
            .matcher(Files.readString(checkout.resolve("pom.xml")));
    while (module.find()) {
      copy(Launched.ROOT.resolve(module.group(1) + "/pom.xml"), checkout);
      copy(Launched.ROOT.resolve(module.group(1) + "/src"), checkout);
    }
    Path temporary = Files.createDirectory(directory.resolve("tmp"));
    Map<String, String> environment = Map.of("SHEAF_JAVA_OPTS", "-Djava.io.tmpdir=" + temporary);

    try (Launched demo = new Launched(checkout, environment, List.of("./sheaf", "demo"))) {
      String out = demo.exitsWith(0).out();
      assertThat(demo.err()).contains("building with Maven");
      assertThat(out).containsPattern("push +100 items  \\{");
      assertThat(out.lines()).hasSizeLessThan(50);
      assertThat(figure(out, "Enqueues")).isEqualTo(figure(out, "Items")).isGreaterThan(5_000);
      assertThat(figure(out, "Handler calls saved"))
          .isEqualTo(figure(out, "Enqueues") - figure(out, "Batches"))
          .isGreaterThan(figure(out, "Batches"));
      assertThat(out)
          .containsPattern("(?m)^none +\\d+ +\\d+ +\\d+ +600$")
          .containsPattern("(?m)^rate: .*} +0 +\\d+ +\\d+ +600$");
    }
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void usersFileIsBatchedWithRefusalsNamedAndLaterJobsReported() throws Exception {
    String enqueue = "{\"type\":\"%s\",\"payload\":[%d],\"batch\":{\"limit\":10%s}}\n";
    StringBuilder text = new StringBuilder("{\"type\":\"mail\"}\n");
    IntStream.range(0, 25).forEach(i -> text.append(enqueue.formatted("push", i, "")));
    text.append(enqueue.formatted("soon", 1, ",\"max_delay\":\"2s\""))
        .append(enqueue.formatted("held", 1, ",\"max_delay\":\"1h\""))
        .append(enqueue.formatted("set", 1, ",\"dedup\":true").repeat(2))
        .append("{\"type\":\"later\",\"payload\":1,\"run_at\":\"2999-01-01T00:00:00Z\"}\n");
    text.append("{\"type\":\"plain\",\"payload\":[1,2,3]}\n");
    Files.writeString(directory.resolve("mine.jsonl"), text);
    Files.writeString(
        directory.resolve("mine.yaml"),
        "types: {plain: {batch: {limit: 9}, override: {batch: {limit: 2}}}}");

    try (Launched demo =
        Launched.sheaf(directory, Map.of(), "demo", "mine.jsonl", "--config", "mine.yaml")) {
      String out = demo.exitsWith(1).out();
      assertThat(demo.err()).containsPattern("sheaf: mine.jsonl:1: .*payload");
      assertThat(out)
          .containsPattern("push +10 items  \\[0,1,2,3,4,5,6,7,8,9]")
          .containsPattern("push +5 items  \\[20,21,22,23,24]")
          .containsPattern("soon +1 item ")
          .containsPattern("plain +2 items  \\[1,2]");
      assertThat(
              Stream.of(
                      "Enqueues",
                      "Refused",
                      "Collapsed",
                      "Batches",
                      "Still scheduled",
                      "Handler calls saved")
                  .map(label -> figure(out, label)))
          .containsExactly(31L, 1L, 1L, 7L, 2L, 22L);
    }
  }

  private static long figure(String summary, String label) {
    Matcher line = Pattern.compile("(?m)^" + label + " +([\\d,]+)").matcher(summary);
    assertThat(line.find()).as("%s in %s", label, summary).isTrue();
    return Long.parseLong(line.group(1).replace(",", ""));
  }

  private static void copy(Path tree, Path checkout) throws IOException {
    if (Files.notExists(tree)) {
      return;
    }
    try (Stream<Path> files = Files.walk(tree)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path target = checkout.resolve(Launched.ROOT.relativize(file));
        Files.createDirectories(target.getParent());
        Files.copy(file, target, StandardCopyOption.COPY_ATTRIBUTES);
      }
    }
  }
}
