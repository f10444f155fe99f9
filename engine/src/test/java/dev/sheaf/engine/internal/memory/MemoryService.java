package dev.sheaf.engine.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.engine.internal.stage.InfrastructureException;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Caller;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.ErrorView;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.QueueView;
import dev.sheaf.protocol.internal.wire.Reply;
import dev.sheaf.protocol.internal.wire.Request;
import dev.sheaf.protocol.internal.wire.Topics;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * The engine in memory, as a plain producer, a worker and an operator see it. In the JSON that
 * {@link #enqueue} takes and {@link #payloads} gives, single quotes stand for double ones.
 */
public class MemoryService {
  public static final long START = 1_800_000_000_000L;
  public static final Topics TOPICS = new Topics("sheaf");

  /** The field of an enqueue that makes each retry wait 11 seconds. */
  public static final String BACKOFF = "'backoff':{'base_ms':10000,'exponent':0,'jitter_ms':0}";

  /** A stage goes on from a failure, which would hide it from a test. */
  public static final Events NO_FAILURES =
      new Events() {
        @Override
        public void failed(StageKind stage) {
          throw new InfrastructureException(
              new IllegalStateException("the " + stage + " failed; see the log"));
        }
      };

  private static final Caller CALLER = new Caller(1, 0);

  public final MemoryCluster cluster;

  public MemoryService() {
    this(4, START, NO_FAILURES);
  }

  /** The queue named {@code direct} is a direct queue. */
  public MemoryService(int shards, long now, Events events) {
    cluster = new MemoryCluster(shards, Set.of("direct"), events, now);
  }

  public static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  public static List<Integer> range(int from, int to) {
    return IntStream.range(from, to).boxed().toList();
  }

  public static List<String> payloads(List<JobView> jobs) {
    return jobs.stream()
        .map(job -> new String(job.payload(), StandardCharsets.UTF_8).replace('"', '\''))
        .toList();
  }

  /** The payload of a job that is a list of integers. */
  public static List<Integer> items(JobView job) {
    return StreamSupport.stream(Json.read(job.payload()).spliterator(), false)
        .map(JsonNode::asInt)
        .toList();
  }

  /** The answers to the enqueues of one record, in their order. */
  public List<Answer> produce(byte[] record) {
    cluster.produce(TOPICS.enqueue(), 0, record, CALLER);
    return answers();
  }

  /** An enqueue that must be accepted. */
  public Answer.Accepted accept(String enqueue) {
    Answer answer = produce(utf8(enqueue)).get(0);
    if (answer instanceof Answer.Refused refused) {
      throw new AssertionError("refused: " + refused.refusal().getMessage());
    }
    return (Answer.Accepted) answer;
  }

  /** An enqueue of type {@code t} that must be accepted. */
  public Answer.Accepted enqueue(Object payload, String... fields) {
    String rest = Stream.of(fields).map(field -> "," + field).collect(Collectors.joining());
    return accept(("{'type':'t','payload':" + payload + rest + "}").replace('\'', '"'));
  }

  /** Leases the most urgent job of these queues, or of all. Returns null if none is ready. */
  public Mail.Leased lease(String... queues) {
    return cluster.lease(List.of(queues));
  }

  /** Runs jobs until none is ready, and returns them as they were delivered. */
  public List<JobView> runReady(Function<JobView, Outcome> handler) {
    List<JobView> ran = new ArrayList<>();
    for (Mail.Leased leased = lease(); leased != null; leased = lease()) {
      ran.add(leased.job());
      cluster.report(leased, handler.apply(leased.job()));
    }
    return ran;
  }

  public List<JobView> runReady() {
    return runReady(job -> Outcome.done());
  }

  /** Also runs the retries of jobs that have {@link #BACKOFF}. */
  public List<JobView> runThroughRetries(Function<JobView, Outcome> handler) {
    List<JobView> ran = new ArrayList<>();
    while (ran.addAll(runReady(handler))) {
      cluster.advance(11_000);
    }
    return ran;
  }

  public Answer ask(int shard, Command command) {
    cluster.produce(TOPICS.commands(), shard, new Request(CALLER, 1_000, command).encode(), CALLER);
    return answers().get(0);
  }

  public Answer ask(JobId id, Function<Long, Command> commandForSerial) {
    return ask(id.shard(), commandForSerial.apply(id.serial()));
  }

  public JobView job(JobId id) {
    return ((Answer.Found) ask(id, Command.Get::new)).job();
  }

  public List<ErrorView> errors(JobId id) {
    return ((Answer.History) ask(id, Command.Errors::new)).errors();
  }

  /** Every job, oldest first, if each shard's fit in one page. */
  public List<JobView> jobs() {
    return askAll(new Command.ListJobs(JobFilter.ALL, 0, false, 1_000, true)).stream()
        .flatMap(page -> ((Answer.Page) page).jobs().stream())
        .sorted(Comparator.comparing(JobView::id))
        .toList();
  }

  /** Each shard's queues. */
  public List<QueueView> queues() {
    return askAll(new Command.Overview()).stream()
        .flatMap(overview -> ((Answer.Queues) overview).queues().stream())
        .toList();
  }

  public void setPaused(String queue, boolean paused) {
    assertThat(askAll(new Command.Pause(queue, paused))).containsOnly(new Answer.Done());
  }

  /** The JSON records that a topic has got since the last call. */
  public List<JsonNode> read(String topic) {
    return cluster.drain(topic).stream().map(Json::read).toList();
  }

  public List<String> payloadsIn(String topic) {
    return read(topic).stream().map(job -> job.get("payload").toString()).toList();
  }

  private List<Answer> askAll(Command command) {
    return range(0, cluster.layout().shards()).stream().map(shard -> ask(shard, command)).toList();
  }

  private List<Answer> answers() {
    return cluster.drain(TOPICS.replies()).stream()
        .map(Reply::decode)
        .sorted(Comparator.comparingLong(reply -> reply.caller().call()))
        .map(Reply::answer)
        .toList();
  }
}
