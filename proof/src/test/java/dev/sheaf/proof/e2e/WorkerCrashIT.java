package dev.sheaf.proof.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.sheaf.client.Job;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.JobStatus;
import dev.sheaf.client.SheafException;
import dev.sheaf.proof.formats.LaterRelease;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.worker.Worker;
import dev.sheaf.worker.internal.work.WorkerRuntime;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.LoggerFactory;

/** A worker that can no longer work says so, and ends. Each test has a queue and a pool. */
class WorkerCrashIT {
  private static final Logger LOG = (Logger) LoggerFactory.getLogger(WorkerRuntime.class);
  private static Sheaf sheaf;

  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final ListAppender<ILoggingEvent> log = new ListAppender<>();

  @BeforeAll
  static void start() {
    sheaf = Sheaf.start(1);
  }

  @AfterAll
  static void stop() {
    sheaf.close();
  }

  @BeforeEach
  void listen() {
    log.list = new CopyOnWriteArrayList<>();
    log.start();
    LOG.addAppender(log);
  }

  @AfterEach
  void stopListening() {
    LOG.detachAppender(log);
  }

  @ParameterizedTest
  @EnumSource
  void errorInAKafkaClientEndsRun(KafkaClientFault.Place place) {
    JobKind<String> kind = kind(place.name());
    KafkaClientFault fault = new KafkaClientFault();
    fault.throwOnceAt(place);
    sheaf.submit(kind.job("a"));
    Worker.Builder worker =
        Worker.builder(fault.in(sheaf.connection()))
            .pool(kind.queue())
            .meterRegistry(meters)
            .handle(kind, work -> {});

    assertThat(CompletableFuture.runAsync(worker::run))
        .failsWithin(Sheaf.PATIENCE)
        .withThrowableOfType(ExecutionException.class)
        .havingCause()
        .isInstanceOf(SheafException.class)
        .withMessageContaining("NoClassDefFoundError: " + KafkaClientFault.MISSING_CLASS)
        .withCauseInstanceOf(NoClassDefFoundError.class);
    assertReported(KafkaClientFault.MISSING_CLASS);
  }

  @Test
  void errorBetweenTwoJobsCostsNeitherAnAttempt() {
    JobKind<String> kind = kind("between");
    meters
        .config()
        .onMeterAdded(
            meter -> {
              if (meter.getId().getName().equals("sheaf.worker.outcomes")) {
                throw new NoSuchMethodError("of another Micrometer");
              }
            });
    String first = sheaf.submit(kind.maxLatency(Duration.ofSeconds(1)).job("a")).id();
    String second = sheaf.submit(kind.job("b")).id();
    Worker worker =
        sheaf.worker(w -> w.pool("between").meterRegistry(meters).handle(kind, work -> {}));

    Sheaf.eventually().until(() -> worker.failure().isPresent());
    assertThatThrownBy(worker::join).hasMessageContaining("of another Micrometer");
    assertReported("of another Micrometer");
    awaitJob(first, JobStatus.COMPLETED, 0);
    awaitJob(second, JobStatus.READY, 0);
  }

  @Test
  void newerFormatStopsAWorkerOnceItsRunningJobHasFinished() {
    JobKind<String> kind = kind("newer");
    CountDownLatch running = new CountDownLatch(1);
    CountDownLatch finish = new CountDownLatch(1);
    Worker worker =
        sheaf.worker(
            w ->
                w.pool("newer")
                    .meterRegistry(meters)
                    .drainTimeout(Sheaf.PATIENCE)
                    .handle(
                        kind,
                        work -> {
                          running.countDown();
                          finish.await();
                        }));
    String id = sheaf.submit(kind.job("a")).id();
    Sheaf.eventually().until(() -> running.getCount() == 0);

    mailNewerFormat("newer");
    Sheaf.eventually().until(() -> worker.failure().isPresent());
    finish.countDown();

    assertThatThrownBy(worker::join).hasMessageContaining("run the newer release");
    assertReported("run the newer release");
    awaitJob(id, JobStatus.COMPLETED, 0);
  }

  @Test
  void commandExitsWithTheCause(@TempDir Path directory) throws Exception {
    try (Launched work =
        Launched.sheaf(
            directory, sheaf.environment(), "work", "--pool", "cli", "--queues", "cli")) {
      awaitJob(sheaf.submit(kind("cli").job("a")).id(), JobStatus.COMPLETED, 0);
      mailNewerFormat("cli");
      assertThat(work.exitsWith(1).err()).contains("sheaf: a message has format version 3");
    }
  }

  @Test
  void whateverAHandlerThrowsFailsOnlyItsJob() {
    JobKind<String> kind = kind("thrown").retryLimit(0);
    Error unprintable =
        new AssertionError() {
          @Override
          public String getMessage() {
            throw new IllegalStateException();
          }
        };
    Worker worker =
        sheaf.worker(
            w ->
                w.pool("thrown")
                    .meterRegistry(meters)
                    .handle(
                        kind,
                        work -> {
                          throw work.payload().equals("a") ? unprintable : new LinkageError();
                        }));
    awaitJob(sheaf.submit(kind.job("a")).id(), JobStatus.DEAD, 1);
    awaitJob(sheaf.submit(kind.job("b")).id(), JobStatus.DEAD, 1);

    worker.close();
    assertThat(worker.failure()).isEmpty();
    assertThat(meters.get("sheaf.worker.crashes").counter().count()).isZero();
  }

  private void assertReported(String cause) {
    assertThat(meters.get("sheaf.worker.crashes").counter().count()).isOne();
    assertThat(log.list)
        .filteredOn(event -> event.getLevel().equals(Level.ERROR))
        .singleElement()
        .satisfies(event -> assertThat(event.getFormattedMessage()).contains(cause));
  }

  private static JobKind<String> kind(String queue) {
    return JobKind.of("t", String.class)
        .queue(queue)
        .retention(Duration.ofHours(1), Duration.ofHours(1));
  }

  private static void awaitJob(String id, JobStatus status, int errors) {
    Sheaf.eventually().until(() -> sheaf.client().job(id).map(Job::status).orElseThrow() == status);
    assertThat(sheaf.client().errors(id)).hasSize(errors);
  }

  private static void mailNewerFormat(String pool) {
    sheaf.produce(sheaf.topics().batches(pool), 0, LaterRelease.ofNextVersion(Frame.DELIVERY));
  }
}
