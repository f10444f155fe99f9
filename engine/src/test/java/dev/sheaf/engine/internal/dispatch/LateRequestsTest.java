package dev.sheaf.engine.internal.dispatch;

import static dev.sheaf.engine.internal.dispatch.Snapshots.request;
import static dev.sheaf.engine.internal.memory.MemoryService.START;
import static dev.sheaf.engine.internal.memory.MemoryService.TOPICS;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.engine.internal.stage.Layout;
import dev.sheaf.engine.internal.stage.RecordingOutlet;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class LateRequestsTest {
  private final Dispatcher dispatcher =
      new Dispatcher(new Layout(TOPICS, 1, Set.of()), new RecordingOutlet(), Events.IGNORED, START);
  private long now = START;

  @Test
  void clockThatIsAheadOfTheBrokersIsNamedInTheLog() {
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    Logger logger = (Logger) LoggerFactory.getLogger(LateRequests.class);
    log.start();
    logger.addAppender(log);
    try {
      readForHalfAMinute(12);
      assertThat(log.list).isEmpty();
      readForHalfAMinute(8_000);
      assertThat(log.list)
          .singleElement()
          .asString()
          .contains("clock is ahead of the Kafka broker's");
    } finally {
      logger.detachAppender(log);
    }
  }

  private void readForHalfAMinute(long ageMs) {
    byte[] request = request(1, 1, Map.of()).encode();
    for (long end = now + 30_000; now < end; now += 1_000) {
      dispatcher.receive(new Input(TOPICS.leases(), 0, 0, now - ageMs, request, null), now);
    }
  }
}
