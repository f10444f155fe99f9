package dev.sheaf.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.json.Json;
import java.io.ByteArrayOutputStream;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;

class LoggingTest {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final LoggerContext context = new LoggerContext();
  private final LogOptions options = new LogOptions();
  private final Logger sheaf = context.getLogger("dev.sheaf.Shard");
  private final Logger kafka = context.getLogger("org.apache.kafka.Sender");

  private void start() {
    context.setMDCAdapter(new LogbackMDCAdapter());
    Logging.configure(context, options, out);
  }

  @Test
  void byDefaultOnlySheafsWarningsShowAndWithoutTraces() {
    start();
    kafka.error("noise");
    sheaf.info("detail");
    sheaf.warn("queue {}", "a\nERROR forged", new IllegalStateException("cause"));
    assertThat(out.toString(UTF_8))
        .hasLineCount(1)
        .endsWith("Z WARN Shard: queue a\\nERROR forged: cause\n");
  }

  @Test
  void debugShowsKafkaAndTracesWhoseLinesAreIndented() {
    options.level = LogOptions.Level.debug;
    start();
    kafka.info("noise", new IllegalStateException("a\nERROR forged"));
    assertThat(out.toString(UTF_8)).contains("INFO Sender: noise", "at dev.sheaf");
    assertThat(out.toString(UTF_8).lines().skip(1)).allMatch(line -> line.startsWith(" "));
  }

  @Test
  void jsonIsOneObjectALine() {
    options.format = LogOptions.Format.json;
    start();
    sheaf.warn("é\n\"\177", new IllegalStateException("cause"));
    assertThat(out.toString(UTF_8)).hasLineCount(1);
    JsonNode line = Json.read(out.toByteArray());
    assertThat(line.get("message").asText()).isEqualTo("é\n\"\177");
    assertThat(line.get("exception").asText()).contains("cause");
  }
}
