package dev.sheaf.proof.e2e.spring;

import static dev.sheaf.proof.e2e.Sheaf.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.Enqueue;
import dev.sheaf.client.JobStatus;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.proof.e2e.KafkaClientFault;
import dev.sheaf.proof.e2e.Sheaf;
import dev.sheaf.spring.internal.health.Reporting.State;
import dev.sheaf.spring.internal.work.WorkerLifecycle;
import dev.sheaf.worker.Worker;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class WorkerLifecycleIT {
  @Test
  void workerStartsOnceItCanIsReplacedIfItFailsAndDrainsAtTheStop() {
    KafkaClientFault fault = new KafkaClientFault();
    CompletableFuture<Void> running = new CompletableFuture<>();
    CompletableFuture<Void> released = new CompletableFuture<>();
    try (Sheaf sheaf = Sheaf.namespace(1)) {
      WorkerLifecycle lifecycle =
          new WorkerLifecycle(
              Worker.builder(fault.in(sheaf.connection()))
                  .drainTimeout(Sheaf.PATIENCE)
                  .handleOthers(
                      work -> {
                        running.complete(null);
                        released.get();
                      }));
      sheaf.own(lifecycle::stop);
      lifecycle.start();
      eventually().until(() -> lifecycle.report().state() == State.DOWN);
      assertThat(lifecycle.report().details().toString()).contains("start the Sheaf service first");

      sheaf.addInstance();
      eventually().until(() -> lifecycle.report().state() == State.UP);
      fault.throwOnceAt(KafkaClientFault.Place.SENDING);
      eventually()
          .until(() -> lifecycle.report().toString().contains(KafkaClientFault.MISSING_CLASS));
      eventually().until(() -> lifecycle.report().state() == State.UP);

      String id =
          sheaf.submit(Enqueue.of("t", 1).retention(Duration.ofHours(1), Duration.ZERO)).id();
      eventually().until(running::isDone);

      Thread stopping = Threads.start("stopping", lifecycle::stop);
      eventually().until(() -> !lifecycle.isRunning());
      Threads.join(stopping, Duration.ofMillis(300));
      assertThat(stopping.isAlive()).isTrue();
      released.complete(null);
      eventually().until(() -> !stopping.isAlive());
      eventually()
          .until(() -> sheaf.client().job(id).orElseThrow().status() == JobStatus.COMPLETED);
    }
  }
}
