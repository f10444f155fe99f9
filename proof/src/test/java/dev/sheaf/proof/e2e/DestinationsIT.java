package dev.sheaf.proof.e2e;

import static dev.sheaf.proof.e2e.Sheaf.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.Enqueue;
import dev.sheaf.client.SheafException;
import dev.sheaf.client.UnavailableException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.wire.Topics;
import dev.sheaf.streamapp.internal.service.Service;
import dev.sheaf.streamapp.internal.topics.Destinations;
import dev.sheaf.streamapp.internal.topics.TopicPlan;
import dev.sheaf.streamapp.internal.topics.TopicSetup;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The topics that come and go while the stages send to them. */
class DestinationsIT {
  private final Sheaf sheaf = Sheaf.namespace(2);
  private final KafkaClients kafka = sheaf.kafka();
  private final Topics topics = sheaf.topics();
  private final Admin admin = sheaf.own(kafka.admin());
  private final TopicSetup setup = new TopicSetup(kafka, admin);
  private final TopicPlan plan =
      new TopicPlan(setup.layout(2, Set.of("mail")), Set.of("brief"), 16);

  /** What happens before the first call of a method of Admin. */
  private final Map<String, Runnable> beforeFirst = new ConcurrentHashMap<>();

  @AfterEach
  void stop() {
    sheaf.close();
  }

  @Test
  void poolThatAnotherMadeIsFoundWithoutListingTheClustersTopics() {
    assertThat(setup.check(plan, true)).isEmpty();
    List<String> calls = new ArrayList<>();
    Destinations destinations = destinations(calls::add);
    kafka.await(admin.createTopics(List.of(plan.pool("late", 2).toNewTopic(1))).all());

    eventually()
        .until(
            () -> {
              destinations.refresh();
              return !destinations.exists(topics.batches("no such name"), 0)
                  && destinations.exists(topics.batches("late"), 1);
            });
    assertThat(calls).containsOnly("describeTopics");
  }

  @Test
  void startWaitsForABrokerThatDoesNotKnowANewTopicYet() {
    AtomicInteger asked = new AtomicInteger();
    Admin everyOtherLags =
        watched(
            (call, args) -> {
              if (call.equals("describeTopics") && asked.incrementAndGet() % 2 == 0) {
                args[0] = List.of(topics.batches("absent"));
              }
            });

    Destinations destinations =
        new Destinations(kafka, new TopicSetup(kafka, everyOtherLags), admin, plan, true);

    assertThat(destinations.exists(topics.chunks(), 3)).isTrue();
  }

  @Test
  void poolWhoseTopicIsDeletedInUseGetsItBackAndRunsEveryJob() {
    Service service = sheaf.addInstance().service();
    Set<Integer> ran = ConcurrentHashMap.newKeySet();
    for (int i = 0; i < 2; i++) {
      sheaf.worker(
          worker ->
              worker
                  .pool("brief")
                  .queues("q")
                  .handleOthers(work -> ran.add(work.payload().asInt())));
    }
    eventually().until(() -> sheaf.metric("sheaf.workers", "pool", "brief") == 2);
    sheaf.submitAll(IntStream.range(0, 20).mapToObj(i -> Enqueue.of("t", i).queue("q")));
    eventually().until(() -> ran.size() == 20);

    kafka.await(admin.deleteTopics(List.of(topics.batches("brief"))).all());
    sheaf.submitAll(IntStream.range(20, 200).mapToObj(i -> Enqueue.of("t", i).queue("q")));

    eventually().until(() -> ran.size() == 200);
    eventually().until(service::isReady);
  }

  /** The blocked send itself has the broker make such a topic, with one partition. */
  @ParameterizedTest
  @CsvSource({
    "batches.brief, 16, retention.ms, 600000",
    "direct.mail, 2, retention.ms, -1",
    "chunks, 4, cleanup.policy, compact"
  })
  void deletedTopicThatTheBrokerMakesFirstGetsItsPartitionsAndSettings(
      String suffix, int count, String name, String value) {
    String topic = topics.namespace() + "." + suffix;
    beforeFirst.put("createTopics", () -> make(topic, 1, Map.of()));

    deleteInUse(topic, count, () -> assertThat(setting(topic, name)).isEqualTo(value));
  }

  @Test
  void topicThatAnOperatorMakesAgainKeepsItsRetention() {
    String topic = topics.direct("mail");
    beforeFirst.put("createTopics", () -> make(topic, 2, Map.of("retention.ms", "777000")));

    deleteInUse(
        topic,
        2,
        () -> assertThat(setting(topic, "message.timestamp.type")).isEqualTo("LogAppendTime"));

    assertThat(setting(topic, "retention.ms")).isEqualTo("777000");
  }

  @ParameterizedTest
  @ValueSource(strings = {"createPartitions", "describeConfigs", "incrementalAlterConfigs"})
  void stepThatTimesOutIsTriedAgain(String step) {
    String topic = topics.direct("mail");
    beforeFirst.put("createTopics", () -> make(topic, 1, Map.of()));
    beforeFirst.put(step, DestinationsIT::timeOut);

    deleteInUse(
        topic,
        2,
        () -> {
          assertThat(setting(topic, "retention.ms")).isEqualTo("-1");
          assertThat(setting(topic, "message.timestamp.type")).isEqualTo("LogAppendTime");
        });
  }

  @Test
  void deletedTopicIsMadeAgainThoughTheFirstTryTimesOut() {
    String topic = topics.batches("brief");
    beforeFirst.put("createTopics", DestinationsIT::timeOut);

    deleteInUse(topic, 16, () -> assertThat(setting(topic, "retention.ms")).isEqualTo("600000"));
  }

  /** No one asks for the topic after its deletion, as when the only stream thread is blocked. */
  private void deleteInUse(String topic, int count, Runnable settingsHold) {
    assertThat(setup.check(plan, true)).isEmpty();
    Destinations destinations =
        destinations(
            call -> Optional.ofNullable(beforeFirst.remove(call)).ifPresent(Runnable::run));
    assertThat(destinations.exists(topic, count - 1)).isTrue();

    kafka.await(admin.deleteTopics(List.of(topic)).all());

    eventually()
        .ignoreException(SheafException.class)
        .untilAsserted(
            () -> {
              destinations.refresh();
              assertThat(beforeFirst).isEmpty();
              assertThat(kafka.partitions(topic)).isEqualTo(count);
              settingsHold.run();
            });
  }

  private void make(String topic, int partitions, Map<String, String> settings) {
    NewTopic made = new NewTopic(topic, partitions, (short) 1).configs(settings);
    kafka.await(admin.createTopics(List.of(made)).all());
  }

  private static void timeOut() {
    throw new UnavailableException("the controller is away", null);
  }

  private String setting(String topic, String name) {
    return setup.settings().of(List.of(topic)).get(topic).get(name).value();
  }

  /** {@code beforeCall} gets the name of each method of Admin that is called after the start. */
  private Destinations destinations(Consumer<String> beforeCall) {
    return new Destinations(
        kafka, setup, watched((call, args) -> beforeCall.accept(call)), plan, true);
  }

  private Admin watched(BiConsumer<String, Object[]> beforeCall) {
    return (Admin)
        Proxy.newProxyInstance(
            Admin.class.getClassLoader(),
            new Class<?>[] {Admin.class},
            (proxy, method, args) -> {
              beforeCall.accept(method.getName(), args);
              return method.invoke(admin, args);
            });
  }
}
