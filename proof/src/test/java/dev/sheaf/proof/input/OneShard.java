package dev.sheaf.proof.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.engine.internal.stage.InfrastructureException;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Caller;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Reply;
import dev.sheaf.protocol.internal.wire.Topics;
import dev.sheaf.testkit.internal.memory.MemoryChannel;
import dev.sheaf.testkit.internal.memory.MemoryCluster;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A service of one shard in memory, as a plain producer and a client see it. */
public final class OneShard {
  public static final long START = 1_800_000_000_000L;
  public static final Topics TOPICS = new Topics("sheaf");

  /** A stage goes on from a failure, which would hide it from a test. */
  public static final Events NO_FAILURES =
      new Events() {
        @Override
        public void failed(StageKind stage) {
          throw new InfrastructureException(
              new IllegalStateException("the " + stage + " failed; see the log"));
        }
      };

  public final MemoryCluster cluster;
  public final JobQueries queries;

  public OneShard() {
    this(START);
  }

  public OneShard(long now) {
    this(now, NO_FAILURES);
  }

  public OneShard(long now, Events events) {
    cluster = new MemoryCluster(1, Set.of("direct"), events, now);
    queries = new JobQueries(new MemoryChannel(cluster));
  }

  public static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  /** The answers to the enqueues of one record, in their order. */
  public List<Answer> produce(byte[] record) {
    cluster.produce(TOPICS.enqueue(), 0, record, new Caller(1, 0));
    return cluster.drain(TOPICS.replies()).stream()
        .map(Reply::decode)
        .sorted(Comparator.comparingLong(reply -> reply.caller().call()))
        .map(Reply::answer)
        .toList();
  }

  /** An enqueue that must be accepted. */
  public Answer.Accepted accept(String enqueue) {
    Answer answer = produce(utf8(enqueue)).get(0);
    if (answer instanceof Answer.Refused refused) {
      throw new AssertionError("refused: " + refused.refusal().getMessage());
    }
    return (Answer.Accepted) answer;
  }

  public Mail.Leased lease(String queue) {
    return cluster.lease(List.of(queue));
  }

  public Map<byte[], byte[]> store() {
    return cluster.stores().get(0).entries();
  }

  /** Each entry of the store is a record of the changelog. */
  public void assertStoreFitsRecords() {
    store()
        .forEach(
            (key, value) ->
                assertThat(key.length + value.length).isLessThanOrEqualTo(Frame.MAX_RECORD_BYTES));
  }
}
