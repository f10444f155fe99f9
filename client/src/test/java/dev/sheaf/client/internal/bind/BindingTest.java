package dev.sheaf.client.internal.bind;

import static dev.sheaf.client.internal.bind.Binding.DEFAULT_MAPPER;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.json.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Currency;
import java.util.Date;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.TimeZone;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BindingTest {
  private static final OffsetDateTime INDIA = OffsetDateTime.parse("2031-01-05T10:00:00+05:30");
  private static final ZonedDateTime PARIS =
      ZonedDateTime.parse("2031-10-26T02:30:00+02:00[Europe/Paris]");

  record Maybe(Optional<OffsetDateTime> at, Optional<Double> amount) {}

  record Keyed(Map<ZonedDateTime, Integer> zoned, Map<OffsetDateTime, Integer> offset) {}

  record Patterned(@JsonFormat(pattern = "uuuu-MM-dd HH:mm VV") ZonedDateTime at) {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
  record Tagged(double amount, ZonedDateTime at, JsonNode more) {}

  record Born(java.sql.Date on) {}

  record Trees(JsonNode any, ObjectNode object, JsonNode nothing, JsonNode absent) {}

  static Stream<Object> values() {
    return Stream.of(
        INDIA,
        OffsetDateTime.MAX,
        INDIA.toZonedDateTime(),
        PARIS,
        PARIS.withLaterOffsetAtOverlap(),
        PARIS.withZoneSameInstant(ZoneId.of("UTC")),
        PARIS.withZoneSameInstant(ZoneOffset.UTC),
        OffsetTime.parse("10:00:00.000000001+05:30"),
        Instant.parse("2031-01-05T10:00:00.123456789Z"),
        Instant.MAX,
        LocalDateTime.parse("2031-01-05T10:00:00.000000001"),
        LocalDate.MIN,
        LocalTime.MAX,
        Duration.ofNanos(-1),
        Duration.ofSeconds(Long.MAX_VALUE, 1),
        Period.of(1, -14, 3),
        Year.of(2031),
        YearMonth.of(2031, 1),
        MonthDay.of(2, 29),
        Month.MAY,
        ZoneOffset.ofHours(3),
        new Date(1_925_000_000_123L),
        -0.0,
        1e-6,
        1e10,
        2e23,
        Double.MIN_VALUE,
        Double.MAX_VALUE,
        Double.NaN,
        Double.NEGATIVE_INFINITY,
        -0.0f,
        0.1f,
        7.038531e-26f,
        Float.MAX_VALUE,
        Long.MAX_VALUE,
        Long.MIN_VALUE,
        (byte) -1,
        BigInteger.TEN.pow(40),
        new BigDecimal("1.10"),
        new BigDecimal("1E+2"),
        new BigDecimal("0E-10"),
        new BigDecimal("100"),
        'é',
        "half \uD83D of a pair",
        new UUID(1, -1),
        URI.create("a:b%20c"),
        Locale.CANADA_FRENCH,
        Currency.getInstance("EUR"),
        OptionalLong.of(Long.MAX_VALUE),
        OptionalDouble.of(-0.0),
        new Maybe(Optional.of(INDIA), Optional.of(-0.0)),
        new Maybe(Optional.empty(), Optional.empty()),
        new Keyed(Map.of(PARIS, 1), Map.of(INDIA, 2)),
        new Patterned(PARIS),
        new Tagged(-0.0, PARIS, Json.read("[1.5,{\"a\":null}]")));
  }

  @ParameterizedTest
  @MethodSource("values")
  void theHandlerGetsAnEqualValue(Object value) {
    JsonNode delivered = Json.read(Json.bytes(Binding.write(DEFAULT_MAPPER, value)));
    assertThat((Object) Binding.read(DEFAULT_MAPPER, delivered, value.getClass())).isEqualTo(value);
  }

  @Test
  void aSqlDateKeepsItsDayWestOfGreenwich() {
    TimeZone own = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    try {
      theHandlerGetsAnEqualValue(new Born(java.sql.Date.valueOf("2031-01-05")));
    } finally {
      TimeZone.setDefault(own);
    }
  }

  @Test
  void onlyATimeInANamedZoneIsWrittenWithMoreThanItsOffset() {
    assertThat(Stream.of(INDIA, INDIA.toZonedDateTime(), INDIA.toInstant(), PARIS))
        .map(time -> Binding.write(DEFAULT_MAPPER, time).textValue())
        .containsExactly(
            "2031-01-05T10:00:00+05:30",
            "2031-01-05T10:00:00+05:30",
            "2031-01-05T04:30:00Z",
            "2031-10-26T02:30:00+02:00[Europe/Paris]");
    assertThat(Binding.write(DEFAULT_MAPPER, new Patterned(PARIS)).get("at").textValue())
        .isEqualTo("2031-10-26 02:30 Europe/Paris");
  }

  @Test
  void aTreeInsideAPayloadClassKeepsItsNumbers() {
    JsonNode json = Json.read("{\"any\":-0.0,\"object\":{\"a\":[1e-06,-0]},\"nothing\":null}");
    Trees trees = Binding.read(DEFAULT_MAPPER, json, Trees.class);
    assertThat(trees.any().toString()).isEqualTo("-0.0");
    assertThat(trees.object().toString()).isEqualTo("{\"a\":[1e-06,-0]}");
    assertThat(trees.nothing().isNull()).isTrue();
    assertThat((Object) trees.absent()).isNull();
  }

  @Test
  void aUsersOwnMapperGetsTheSignOfAZero() {
    assertThat(Binding.read(new ObjectMapper(), Json.read("[-0.0,-0]"), Double[].class))
        .containsExactly(-0.0, -0.0);
  }
}
