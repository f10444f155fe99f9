package dev.sheaf.protocol.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TaggedTest {
  record Before(String name, @Nullable Integer limit, @Nullable Set<String> only, Status status) {}

  record After(
      String name,
      @Nullable Integer limit,
      @Nullable Set<String> only,
      Status status,
      long hint,
      @JsonProperty(Tagged.NEEDED + "tenant") @Nullable String tenant) {}

  private static final Before BEFORE = new Before("", 0, Set.of(), Status.SCHEDULED);

  @Test
  void emptyTextAnEmptySetAndABoxedZeroAreNotNull() {
    assertThat(reread(BEFORE, Before.class)).isEqualTo(BEFORE);
  }

  @Test
  void laterFieldsCostNothingUntilTheyAreUsed() {
    assertThat(Tagged.write(after(0, null))).isEqualTo(Tagged.write(BEFORE));
    assertThat(reread(BEFORE, After.class)).isEqualTo(after(0, null));
  }

  @Test
  void earlierReaderSkipsALaterFieldUnlessItIsNeeded() {
    assertThat(reread(after(7, null), Before.class)).isEqualTo(BEFORE);
    assertThatThrownBy(() -> reread(after(0, "acme"), Before.class))
        .isInstanceOf(NewerFormatException.class)
        .hasMessageContaining("!tenant");
  }

  @Test
  void unknownConstantOrAlternativeIsOfALaterRelease() {
    assertThatThrownBy(() -> reread(Map.of("name", "n", "status", "FROZEN"), Before.class))
        .isInstanceOf(NewerFormatException.class)
        .hasMessageContaining("FROZEN");
    assertThatThrownBy(() -> reread(Map.of("Freeze", Map.of()), Command.class))
        .isInstanceOf(NewerFormatException.class)
        .hasMessageContaining("Freeze");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "null",
        "[]",
        "{'status':'READY'}",
        "{'name':null,'status':'READY'}",
        "{'name':'n','status':'READY','only':[null]}",
        "{'name':'n','status':'READY','limit':'a\\nb'}"
      })
  void missingOrMistypedFieldIsMalformed(String fields) {
    assertThatThrownBy(() -> reread(Json.read(fields.replace('\'', '"')), Before.class))
        .isInstanceOf(MalformedException.class)
        .hasMessageNotContaining("\n");
  }

  @Test
  void jobsEncodedSizeCoversItsLargestNumbers() {
    long most = Long.MAX_VALUE;
    int many = Integer.MAX_VALUE;
    JobId id = new JobId(most, JobId.MAX_SHARDS);
    JobView job =
        new JobView(
            id,
            Policy.ofFirstRelease("q", "t", most, null, null, null, null, null, null),
            Status.IN_FLIGHT,
            many,
            many,
            many,
            true,
            new JobView.Timeline(most, most, most, most, most, most, most),
            id,
            List.of("é".repeat(500)),
            new byte[900_000],
            null);
    Mail.Leased leased = new Mail.Leased(most, true, most, job, false, 0);
    assertThat(deliverySize(List.of(leased, leased)) - deliverySize(List.of(leased)))
        .isLessThanOrEqualTo(job.encodedSize());
  }

  private static int deliverySize(List<Mail.Leased> jobs) {
    return new Mail.Delivery(new WorkerId(1, 0), 0, 0, 0, jobs).encode().length;
  }

  private static After after(long hint, String tenant) {
    return new After("", 0, Set.of(), Status.SCHEDULED, hint, tenant);
  }

  private static <T> T reread(Object value, Class<T> type) {
    return Tagged.read(new In(Tagged.write(value)), type);
  }
}
