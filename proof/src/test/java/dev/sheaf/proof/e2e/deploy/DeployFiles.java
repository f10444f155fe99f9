package dev.sheaf.proof.e2e.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.sheaf.proof.e2e.Kafka;
import dev.sheaf.proof.e2e.Launched;
import dev.sheaf.proof.e2e.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files under {@code deploy/}, and the tools that read them. */
final class DeployFiles {
  static final Path ROOT = Launched.ROOT.resolve("deploy");
  static final String CHART = ROOT.resolve("helm/sheaf").toString();
  static final String FULL_VALUES = "--values=" + CHART + "/ci/full-values.yaml";

  private DeployFiles() {}

  static Launched start(String tool, String... args) throws IOException {
    List<String> command = new ArrayList<>(List.of(Tools.require(tool).toString()));
    command.addAll(List.of(args));
    return new Launched(Kafka.scratch(tool), Map.of(), command);
  }

  /** The chart's objects, for the release {@code sheaf} in the namespace {@code jobs}. */
  static List<JsonNode> chart(String... flags) throws IOException, InterruptedException {
    return documents(template(flags).exitsWith(0).out());
  }

  static Launched template(String... flags) throws IOException {
    return start(
        "helm",
        Stream.concat(Stream.of("template", "sheaf", CHART, "--namespace=jobs"), Stream.of(flags))
            .toArray(String[]::new));
  }

  static List<JsonNode> ofKind(List<JsonNode> objects, String kind) {
    return objects.stream().filter(object -> object.path("kind").asText().equals(kind)).toList();
  }

  static String text(String file) throws IOException {
    return Files.readString(ROOT.resolve(file));
  }

  static JsonNode yaml(String file) throws IOException {
    return documents(text(file)).get(0);
  }

  static List<JsonNode> documents(String yaml) throws IOException {
    try (MappingIterator<JsonNode> all =
        new YAMLMapper().readerFor(JsonNode.class).readValues(yaml)) {
      return all.readAll();
    }
  }

  /** The first group of every match. */
  static List<String> find(String text, String regex) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
