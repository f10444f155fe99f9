package dev.sheaf.streamapp.internal.http.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.internal.query.Rejected;
import dev.sheaf.client.internal.query.RejectedLog;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Resend;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DashboardJsonTest {
  @Test
  void longRefusalIsCutBetweenCharactersAndSaysSo() {
    String start = "a".repeat(DashboardJson.MAX_ENQUEUE_CHARS - 1);
    List<Rejected> records =
        Stream.of(start + "b", start + "🌾")
            .map(
                text ->
                    new Rejected(0, 0, 1, Json.object().put("error", "no").put("enqueue", text)))
            .toList();

    JsonNode shown =
        DashboardJson.rejected(
                new RejectedLog.Newest(records, false, List.of()),
                List.of(Resend.NONE, Resend.NONE))
            .get("rejected");

    assertThat(shown.get(0).get("truncated").asBoolean()).isFalse();
    assertThat(shown.get(1).get("truncated").asBoolean()).isTrue();
    assertThat(shown.get(1).get("enqueue").asText()).isEqualTo(start);
  }
}
