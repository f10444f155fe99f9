package dev.sheaf.protocol.internal.cron;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.protocol.internal.enqueue.Refusal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronExpressionTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          */20 * * * * *       | 01-01T00:00:20 01-01T00:00:40 01-01T00:01
          5/25 1-2 * * *       | 01-01T01:05 01-01T01:30 01-01T01:55 01-01T02:05
          0 9-17/4,23 * * *    | 01-01T09:00 01-01T13:00 01-01T17:00 01-01T23:00
          0 0 * * sat-Sun      | 01-05T00:00 01-06T00:00 01-12T00:00
          0 0 ? * SUN-TUE/2    | 01-06T00:00 01-08T00:00 01-13T00:00
          0 0 * * 7            | 01-06T00:00 01-13T00:00
          0 0 * * 0-0          | 01-06T00:00 01-13T00:00
          0 0 13 * Friday      | 01-04T00:00 01-11T00:00 01-13T00:00 01-18T00:00
          0 0 */10 * MON       | 01-07T00:00 01-11T00:00 01-14T00:00
          0 0 31 * *           | 01-31T00:00 03-31T00:00 05-31T00:00
          0 0 30 FEB MON       | 02-04T00:00 02-11T00:00
          0 0 L feb-april/2 *  | 02-28T00:00 04-30T00:00
          0 0 * * MON#1,5L     | 01-07T00:00 01-25T00:00 02-04T00:00 02-22T00:00
          @weekly              | 01-06T00:00 01-13T00:00
          '\t00\u00a001  1 1 * ' | 01-01T01:00
          """)
  void ticksAsWritten(String expression, String times) {
    List<LocalDateTime> expected =
        Stream.of(times.split(" ")).map(time -> LocalDateTime.parse("2030-" + time)).toList();
    assertThat(ticks(expression, "UTC", "2030-01-01T00:00Z", expected.size()))
        .map(OffsetDateTime::toLocalDateTime)
        .isEqualTo(expected);
  }

  /**
   * New York moves by an hour, Lord Howe by half, Havana and Santiago at midnight, Apia by a day.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          America/New_York    | 30 2 * * *       | 2030-03-09T02:30-05:00 2030-03-10T03:00-04:00 2030-03-11T02:30-04:00
          America/New_York    | 0,30 2,3 * * *   | 2030-03-09T03:30-05:00 2030-03-10T03:00-04:00 2030-03-10T03:30-04:00
          America/New_York    | 30 * * * *       | 2030-03-10T01:30-05:00 2030-03-10T03:30-04:00
          America/New_York    | 30 1 * * *       | 2030-11-02T01:30-04:00 2030-11-03T01:30-04:00 2030-11-04T01:30-05:00
          America/New_York    | */30 1-2 * * *   | 2030-11-03T01:30-04:00 2030-11-03T02:00-05:00
          America/New_York    | */30 * * * *     | 2030-11-03T01:30-04:00 2030-11-03T01:00-05:00 2030-11-03T01:30-05:00
          America/New_York    | 0 1/2 * * *      | 2030-11-03T01:00-04:00 2030-11-03T01:00-05:00 2030-11-03T03:00-05:00
          Australia/Lord_Howe | 15 2 * * *       | 2030-10-05T02:15+10:30 2030-10-06T02:30+11:00 2030-10-07T02:15+11:00
          Australia/Lord_Howe | 45 1 * * *       | 2030-04-06T01:45+11:00 2030-04-07T01:45+11:00 2030-04-08T01:45+10:30
          Australia/Lord_Howe | */15 * * * *     | 2030-04-07T01:45+11:00 2030-04-07T01:30+10:30 2030-04-07T01:45+10:30
          America/Havana      | @daily           | 2022-03-12T00:00-05:00 2022-03-13T01:00-04:00 2022-03-14T00:00-04:00
          America/Havana      | @daily           | 2022-11-05T00:00-04:00 2022-11-06T00:00-04:00 2022-11-07T00:00-05:00
          America/Santiago    | 30 23 * * SAT    | 2022-03-26T23:30-03:00 2022-04-02T23:30-03:00 2022-04-09T23:30-04:00
          Pacific/Apia        | 0 12 * * *       | 2011-12-29T12:00-10:00 2011-12-31T00:00+14:00 2011-12-31T12:00+14:00
          UTC                 | 0 0 * 2 MON#5    | 2072-02-29T00:00Z 2112-02-29T00:00Z
          """)
  void followsTheClocksChange(String zone, String expression, String times) {
    List<String> all = List.of(times.split(" "));
    assertThat(ticks(expression, zone, all.get(0), all.size() - 1))
        .map(OffsetDateTime::toString)
        .isEqualTo(all.subList(1, all.size()));
  }

  /**
   * The oracle watches the clock minute by minute. A fixed time ticks when the clock first reaches
   * or passes it, and any other whenever the clock shows it.
   */
  @ParameterizedTest
  @CsvSource({
    "America/New_York, 2030",
    "Australia/Lord_Howe, 2030",
    "America/Havana, 2022",
    "America/Santiago, 2022",
    "Antarctica/Troll, 2022",
    "Pacific/Apia, 2011",
    "Asia/Kathmandu, 1985"
  })
  void agreesWithWatchingTheClock(ZoneId zone, int year) {
    SplittableRandom random = new SplittableRandom(year);
    Instant change = LocalDate.of(year, 1, 1).atStartOfDay(zone).toInstant();
    int compared = 0;
    for (int changes = 0; changes < 3; changes++) {
      ZoneOffsetTransition next = zone.getRules().nextTransition(change);
      change = next == null ? change : next.getInstant();
      long start = change.toEpochMilli() - 5 * 86_400_000L;
      List<LocalDateTime> clock =
          LongStream.range(0, 8 * 1_440)
              .mapToObj(
                  n -> LocalDateTime.ofInstant(Instant.ofEpochMilli(start + n * 60_000), zone))
              .toList();
      for (int round = 0; round < 40; round++) {
        Drawn drawn = new Drawn(random);
        CronExpression expression = CronExpression.parse(drawn.toString());
        NavigableSet<Long> ticks = drawn.watch(clock, start);
        List<Long> probes = new ArrayList<>(ticks);
        random.longs(20, start, start + 7 * 86_400_000L).forEach(probes::add);
        long at = change.toEpochMilli();
        random.longs(10, at - 7_200_000, at + 7_200_000).forEach(probes::add);
        for (long after : probes) {
          Long expected = ticks.higher(after);
          if (expected != null && expression.next(after, zone) != expected) {
            throw new AssertionError(drawn + " after " + Instant.ofEpochMilli(after));
          }
          compared += expected == null ? 0 : 1;
        }
      }
    }
    assertThat(compared).isGreaterThan(3_000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                 | and has 0
          * * * *            | and has 4
          0 0 0 * * * 2030   | and has 7
          60 * * * *         | the minute must be from 0 to 59, not "60"
          0 24 * * *         | the hour must be from 0 to 23
          0 0 0 * *          | the day of the month must be from 1 to 31
          0 0 15W * *        | not "15W"
          0 0 * MON *        | or a name such as JAN, not "MON"
          0 0 * * MON#6      | the day of the week must be
          1,,2 * * * *       | not ""
          ? * * * *          | not "?"
          */0 * * * *        | a step of the minute must be from 1 to 60
          */90 * * * *       | not "90"
          0 22-2 * * *       | runs backwards; write 22-23,0-2
          99999999999 * * * * | the minute must be
          @reboot            | the shorthands are
          0 0 30 2 *         | would never fire
          0 0 31 4,6,9,11 ?  | would never fire
          0 2/24 * 3 SUN#2   | would never fire
          """)
  void mistakeIsRefusedWithItsCause(String expression, String cause) {
    EntryDefinition entry = new EntryDefinition("e", expression, null, null, "{}");
    assertThatThrownBy(() -> entry.check("America/New_York", 1_800_000_000_000L))
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.field()).isEqualTo("expression"))
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({
    "europe/berlin, Europe/Berlin",
    "America/New York, America/New_York",
    "Tokyo, Asia/Tokyo",
    "+02:00, such as",
    "'', such as"
  })
  void unknownZoneGetsAHint(String name, String hint) {
    assertThatThrownBy(() -> CronZones.named(name)).hasMessageContaining(hint);
  }

  private static List<OffsetDateTime> ticks(String text, String name, String after, int count) {
    CronExpression expression = CronExpression.parse(text);
    ZoneId zone = CronZones.named(name);
    long start = OffsetDateTime.parse(after).toInstant().toEpochMilli();
    return LongStream.iterate(start, last -> expression.next(last, zone))
        .skip(1)
        .limit(count)
        .mapToObj(tick -> OffsetDateTime.ofInstant(Instant.ofEpochMilli(tick), zone))
        .toList();
  }

  /** A field's text, and its meaning, which is worked out with no parsing. */
  private record Field(String text, IntPredicate has) {
    static Field draw(SplittableRandom random, int min, int max, int anyInFive) {
      int first = min + random.nextInt(random.nextBoolean() ? 4 : max - min + 1);
      int last = random.nextInt(first, max + 1);
      int step = random.nextInt(2, 7);
      if (random.nextInt(5) < anyInFive) {
        return new Field("*", value -> true);
      }
      return switch (random.nextInt(5)) {
        case 0 -> new Field("*/" + step, value -> (value - min) % step == 0);
        case 1 -> new Field(first + "-" + last, value -> value >= first && value <= last);
        case 2 -> new Field(max + "," + first, value -> value == first || value == max);
        default -> new Field("" + first, value -> value == first);
      };
    }
  }

  private record Drawn(Field minute, Field hour, Field day, Field weekday) {
    Drawn(SplittableRandom random) {
      this(
          Field.draw(random, 0, 59, 0),
          Field.draw(random, 0, 23, 1),
          Field.draw(random, 1, 31, 3),
          Field.draw(random, 0, 6, 3));
    }

    NavigableSet<Long> watch(List<LocalDateTime> clock, long start) {
      NavigableSet<Long> ticks = new TreeSet<>();
      LocalDateTime reached = clock.get(0);
      for (int n = 1; n < clock.size(); n++) {
        boolean passed = false;
        while (reached.isBefore(clock.get(n))) {
          reached = reached.plusMinutes(1);
          passed |= matches(reached);
        }
        if (hour.text.contains("*") ? matches(clock.get(n)) : passed) {
          ticks.add(start + n * 60_000L);
        }
      }
      return ticks;
    }

    private boolean matches(LocalDateTime time) {
      boolean byDay = day.has.test(time.getDayOfMonth());
      boolean byWeekday = weekday.has.test(time.getDayOfWeek().getValue() % 7);
      boolean both = !day.text.equals("*") && !weekday.text.equals("*");
      return minute.has.test(time.getMinute())
          && hour.has.test(time.getHour())
          && (both ? byDay || byWeekday : byDay && byWeekday);
    }

    @Override
    public String toString() {
      return String.join(" ", minute.text, hour.text, day.text, "*", weekday.text);
    }
  }
}
