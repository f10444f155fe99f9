package dev.sheaf.proof.e2e.command;

import static dev.sheaf.proof.e2e.SourceTopics.record;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.cli.internal.Ran;
import dev.sheaf.proof.e2e.Sheaf;
import dev.sheaf.proof.e2e.SourceTopics;
import dev.sheaf.proof.source.MockRegistry;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** {@code sheaf sources test}, with no service running. */
class SourceTrialIT {
  @AutoClose private final Sheaf sheaf = Sheaf.namespace(1);
  private final SourceTopics topics = sheaf.own(new SourceTopics(sheaf.kafka()));
  private final String topic = sheaf.connection().namespace() + ".orders";

  @Test
  void showsWhatBecomesOfTheLastRecordsAndWritesNothing() {
    topics.create(topic, 2);
    topics.send(IntStream.range(0, 100).mapToObj(n -> record(topic, 0, null, "old")).toList());
    topics.send(topic, 1, "[{\"type\":\"ship\",\"payload\":1.10}]", "[]", "{oops\u001b");
    topics.send(topic, 1, "[{\"payload\":1},{\"type\":\"a\",\"payload\":2}]");
    String file = source("absent", "topic: " + topic + "-absent, enqueue: .") + entry(".[]");

    Ran ran = sheaf("sources:" + file, "sources test - --limit 4").exitedWith(1);

    assertThat(ran.out().replaceAll("(is not JSON|is required).*", "$1").lines())
        .containsExactly(
            topic + "-1 offset 0: enqueued",
            "  {\"type\":\"ship\",\"payload\":1.10}",
            topic + "-1 offset 1: skipped",
            topic + "-1 offset 2: rejected",
            "  ! the record's value is not JSON",
            "    {oops\\u001b",
            topic + "-1 offset 3: rejected",
            "  {\"type\":\"a\",\"payload\":2}",
            "  ! type is required",
            "    {\"payload\":1}");
    assertThat(ran.err())
        .contains(
            "source absent: topic " + topic + "-absent does not exist",
            "last 4 records of " + topic + ": 1 enqueued, 1 skipped, 2 rejected");
    String namespace = sheaf.connection().namespace() + ".";
    try (Admin admin = sheaf.kafka().admin()) {
      assertThat(sheaf.kafka().await(admin.listTopics().names()))
          .filteredOn(name -> name.startsWith(namespace))
          .containsExactly(topic);
      assertThat(sheaf.kafka().await(admin.listGroups().all()))
          .noneMatch(group -> group.groupId().startsWith(namespace));
    }
  }

  @Test
  void enqueuesAreJudgedWithTheFilesTypesOverThoseApplied() {
    topics.create(topic, 1);
    topics.send(topic, 0, "{\"ids\":[1]}");
    sheaf("", "topics create --shards 1").succeeded();
    sheaf("types: {t: {batch: {limit: 9, path: .items}}}", "config apply - --force").succeeded();
    String file = "sources:" + entry("{type: \"t\", payload: .}");

    JsonNode refused = sheaf(file, "sources test - --json").exitedWith(1).jsonLines().get(0);
    assertThat(refused.at("/rejected/0/field").asText()).isEqualTo("batch.path");
    sheaf(file + "\ntypes: {t: {batch: {limit: 9, path: .ids}}}", "sources test -").succeeded();
    assertThat(sheaf("", "config get").out()).contains(".items").doesNotContain(topic);
  }

  @Test
  void avroIsReadThroughTheRegistryThatTheFlagNames() throws Exception {
    try (MockRegistry registry = new MockRegistry()) {
      int id = registry.register("orders-value", "AVRO", "[\"null\",\"long\"]");
      topics.create(topic, 1);
      topics.send(List.of(record(topic, 0, null, MockRegistry.framed(id, new byte[] {2, 14}))));
      String file =
          "sources:"
              + source(
                  "s",
                  "topic: " + topic + ", format: registry, enqueue: '{type: \"t\", payload: .}'");

      assertThat(sheaf(file, "sources test -").exitedWith(1).err()).contains("--schema-registry");
      assertThat(
              sheaf(file, "sources test - --json --schema-registry " + registry.url())
                  .succeeded()
                  .jsonLines())
          .map(line -> line.get("outcome").asText() + " " + line.get("enqueues"))
          .containsExactly("enqueued [{\"type\":\"t\",\"payload\":7}]");
    }
  }

  private String entry(String expression) {
    return source("s", "topic: %s, enqueue: '%s'".formatted(topic, expression));
  }

  private static String source(String name, String fields) {
    return "\n  %s: {start: latest, %s}".formatted(name, fields);
  }

  private Ran sheaf(String input, String line) {
    return Ran.of(sheaf.environment(), input, line.split(" "));
  }
}
