package dev.sheaf.proof.e2e;

import static dev.sheaf.proof.e2e.Sheaf.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.cli.internal.Ran;
import dev.sheaf.client.Enqueue;
import dev.sheaf.engine.internal.route.Routed;
import dev.sheaf.proof.formats.LaterRelease;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.Topics;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Records that the service cannot apply, as an operator meets them. */
class SetAsideIT {
  private final Sheaf sheaf = Sheaf.start(1);

  @AfterEach
  void stop() {
    sheaf.close();
  }

  @Test
  void badRecordsStopNothingAndAreKeptThroughARestartUntilTheyAreDeleted() {
    Topics topics = sheaf.topics();
    sheaf.produce(
        topics.routed(),
        0,
        Routed.encode(List.of(routed(1, true), routed(2, false), routed(3, true))));
    sheaf.produce(topics.results(), 0, LaterRelease.ofNextVersion(Frame.RESULTS));
    sheaf.produce(topics.leases(), 0, LaterRelease.ofNextVersion(Frame.WORK_REQUEST));
    sheaf.produce(topics.commands(), 0, LaterRelease.ofNextVersion(Frame.REQUEST));
    eventually().until(() -> sheaf.metric("sheaf.set.aside.records") == 2);
    eventually().until(() -> sheaf.metric("sheaf.stage.failures", "stage", "dispatcher") > 0);

    sheaf.instance(0).service().close();
    sheaf.addInstance();
    Set<Integer> ran = ConcurrentHashMap.newKeySet();
    sheaf.worker(
        worker ->
            worker.handleOthers(work -> work.payload().forEach(item -> ran.add(item.asInt()))));
    sheaf.submit(Enqueue.of("t", List.of(4)));
    eventually().untilAsserted(() -> assertThat(ran).containsExactlyInAnyOrder(1, 3, 4));

    List<JsonNode> kept = setAside(0, "--json").jsonLines();
    assertThat(kept)
        .map(record -> record.get("holds").asText())
        .containsExactlyInAnyOrder(
            "1 enqueue for \"q\"", "a message that this release cannot read");
    Ran replay = setAside(1, "replay", "--all");
    assertThat(replay.out()).isEqualTo("0 records replayed\n");
    assertThat(replay.err()).contains("is kept", "format version 3", "ClassCastException");
    assertThat(setAside(0).out()).contains(kept.get(0).get("id").asText(), "CAUSE");

    assertThat(setAside(0, "delete", "--all").out()).isEqualTo("2 records deleted\n");
    assertThat(setAside(1, "replay", kept.get(0).get("id").asText()).err()).contains("no record");
  }

  private Ran setAside(int status, String... arguments) {
    String[] command =
        Stream.concat(Stream.of("set-aside"), Stream.of(arguments)).toArray(String[]::new);
    return Ran.of(sheaf.environment(), "", command).exitedWith(status);
  }

  /** What a faulty router might write: a contribution to a list batch that is no list. */
  private static Routed routed(int item, boolean sound) {
    byte[] text = Records.items("q", 10, "[" + item + "]").getBytes(StandardCharsets.UTF_8);
    long now = System.currentTimeMillis();
    ValidEnqueue valid = EnqueueParser.parse(text, 0, text.length, now);
    return new Routed(
        new Routed.Source(7, item, 0, now),
        now << Routed.AGE_SHIFT,
        null,
        sound
            ? valid
            : new ValidEnqueue(
                valid.policy(), now, false, new Payload.Whole(valid.payload().json()), null, null));
  }
}
