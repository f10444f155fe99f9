package dev.sheaf.engine.internal.shard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.enqueue.JobPatch;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.ShownJob;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobJson;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Outcome;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A job as it is shown gives an enqueue that makes its like. */
class EnqueueAgainTest {
  private final MemoryService service = new MemoryService();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "null",
        "{'n':1.10,'big':18446744073709551617},'queue':'q','max_latency':'90s','tenant':'a','order_key':'o'",
        "1,'unique_key':{},'unique_while':'active','backoff':{'base_ms':1},'retention':{'dead_ms':5}",
        "{'a b':[1,2]},'batch':{'limit':7,'path':'.[\\'a b\\']','bisect':true,'max_bytes':999}",
        "[2,1],'batch':{'limit':7,'dedup':true,'quiet':'1s','max_delay':'2s','min_interval':'3s'}",
        "{'l':[{'id':1}]},'batch':{'limit':7,'path':'.l','dedup_by':'.id'}",
        "[{'id':1}],'batch':{'limit':7,'dedup_by':'.id'}",
        "3,'batch':{'key':'k','when':'$existing < 9','fold':'$existing + $new'}"
      })
  void deadRecordComesBackWithItsPayloadKeysAndSettings(String fields) {
    service.enqueue(fields, "'retry_limit':3");
    service.cluster.advance(5_000);
    JobView first = service.runReady(job -> Outcome.killed(Failure.of("no"))).get(0);
    JsonNode dead = service.read(MemoryService.TOPICS.dead()).get(0);

    JobView again = service.job(service.accept(enqueueOf(dead)).job().id());

    assertThat(again.id()).isNotEqualTo(first.id());
    assertThat(again.attempts()).isZero();
    assertThat(again.times().runAt()).isEqualTo(service.cluster.now());
    assertThat(settingsOf(again)).isEqualTo(settingsOf(first));
  }

  @Test
  void runAtThatIsStillToComeIsKept() {
    long at = MemoryService.START + 60_000;
    JobView job = service.job(service.enqueue(1, "'run_at':" + at).job().id());

    assertThat(service.accept(enqueueOf(shown(job))).job().times().readyAt()).isEqualTo(at);
  }

  @Test
  void waitIsCutToALatencyThatWasPatchedBelowIt() {
    JobId id = service.enqueue("[1]", "'batch':{'limit':9,'max_delay':'1m'}").job().id();
    service.ask(
        id, serial -> new Command.Patch(serial, JobPatch.parse("{\"max_latency\":\"5s\"}")));

    assertThat(
            service.accept(enqueueOf(shown(service.job(id)))).job().policy().batch().maxDelayMs())
        .isEqualTo(5_000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"type":"t","payload":1}                          | no job
          {"jobs":[]}                                       | a page of jobs
          {"status":"dead","attempts":1,"payload_bytes":9}  | payload is large
          {"status":"ready","attempts":0,"folded":false}    | payload is missing
          """)
  void whatCannotBeEnqueuedAgainSaysWhy(String json, String cause) {
    assertThatThrownBy(() -> enqueueOf(Json.read(json)))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(cause);
  }

  private String enqueueOf(JsonNode job) {
    return Json.text(ShownJob.enqueueOf(job, service.cluster.now()));
  }

  private static ObjectNode shown(JobView job) {
    return (ObjectNode) Json.read(Json.bytes(JobJson.job(job)));
  }

  /** A list form that was sent as jq also remembers that spelling. */
  private static List<Object> settingsOf(JobView job) {
    Policy policy = job.policy();
    return List.of(
        policy.withSettings(
            policy.queue(), policy.maxLatencyMs(), null, policy.retryLimit(), policy.backoff()),
        String.valueOf(policy.batch()).replaceFirst("asSent=.*, dedupBy", "dedupBy"),
        new String(job.payload(), StandardCharsets.UTF_8));
  }
}
