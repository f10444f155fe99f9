package dev.sheaf.protocol.internal.enqueue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.node.TextNode;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimesTest {
  private static final Instant NINE = Instant.parse("2031-01-05T09:00:00Z");

  private static Instant parse(String text) {
    return Instant.ofEpochMilli(Times.parse(TextNode.valueOf(text)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          strftime's %z    | 2031-01-05T10:00:00+0100
          ISO 8601, basic  | 20310105T090000Z
          ISO 8601, basic  | 20310105T100000+0100
          lower case       | 2031-01-05t09:00:00z
          date             | Sun Jan  5 09:00:00 UTC 2031
          date             | Sun Jan  5 10:00:00 CET 2031
          date             | Sun Jan  5 13:00:00 +04 2031
          date, en_US      | Sun Jan  5 04:00:00 AM EST 2031
          date, en_US      | Sun 05 Jan 2031 06:00:00 PM JST
          date, en_US      | Sun Jan  5 12:00:00 AM AKST 2031
          date, en_US      | Sun Jan  5 12:00:00 PM MSK 2031
          date, en_GB      | Sun  5 Jan 09:00:00 GMT 2031
          date -R          | Sun, 05 Jan 2031 10:00:00 +0100
          date --rfc-3339  | 2031-01-05 10:00:00.000000000+01:00
          date -Ins        | 2031-01-05T10:00:00,000000000+01:00
          date -Iminutes   | 2031-01-05T10:00+01:00
          Python           | 2031-01-05 14:30:00+05:30
          PostgreSQL       | 2031-01-05 01:00:00-08
          PostgreSQL       | 2031-01-05 10:00:00 Europe/Paris
          SQL Server       | 2031-01-05 10:00:00.0000000 +01:00
          Go               | 2031-01-05 09:00:00 +0000 UTC
          Go               | 2031-01-05 03:00:00 -0600 CST m=+0.000012345
          Go               | 2031-01-05 06:00:00 -0300 -03
          Java             | 2031-01-05T10:00+01:00[Europe/Paris]
          Java             | 2031-01-05T09:00Z[Europe/London]
          Java             | 2031-01-05T09:00Z[UTC]
          Java's Date      | Sun Jan 05 14:30:00 GMT+05:30 2031
          JavaScript       | Sun Jan 05 2031 10:00:00 GMT+0100 (Central European Standard Time)
          JavaScript       | Sunday, January 5, 2031 at 2:30:00\u202fPM GMT+5:30
          HTTP             | Sun, 05 Jan 2031 09:00:00 GMT
          git              | Sun Jan 5 10:00:00 2031 +0100
          git and Ruby     | 2031-01-05 10:00:00 +0100
          Ruby             | 2031-01-05 09:00:00 UTC
          Rails            | Sun, 05 Jan 2031 14:30:00.000000000 IST +05:30
          Elixir           | 2031-01-05 10:00:00+01:00 CET Europe/Paris
          systemd          | Sun 2031-01-05 10:00:00 CET
          an access log    | 05/Jan/2031:10:00:00 +0100
          slashes          | 2031/01/05 10:00:00 +0100
          """)
  void aTimeThatNamesItsZoneIsRead(String source, String text) {
    assertThat(parse(text)).as(source).isEqualTo(NINE);
  }

  @Test
  void aZonedDateTimeOfAnyZoneIsRead() {
    for (String zone : ZoneId.getAvailableZoneIds()) {
      ZonedDateTime time = NINE.atZone(ZoneId.of(zone));
      assertThat(parse(time.toString())).as(zone).isEqualTo(NINE);
    }
  }

  @Test
  void aFractionIsRoundedUpSoThatNothingStartsEarly() {
    assertThat(parse("2031-01-05 10:00:00.25 +0100")).isEqualTo(NINE.plusMillis(250));
    assertThat(parse("2031-01-05 10:00:00.000001 +0100")).isEqualTo(NINE.plusMillis(1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2031-01-05                           | no offset
          2031-01-05 10:00:00.123456           | no offset
          Sun Jan  5 10:00:00 2031             | no offset
          Sun Jan  5 10:00:00 CST 2031         | CST stands for several time zones
          2031-01-05 10:00:00 IST              | IST stands for several time zones
          2031-01-05 10:00:00 PST              | PST stands for several time zones
          2031-01-05 10:00:00 Europe/Pariss    | "Europe/Pariss" is not a known time zone
          2031-03-30 02:30:00 Europe/Paris     | clocks in Europe/Paris skip that time
          2031-10-26 02:30:00 Europe/Paris     | clocks in Europe/Paris show that time twice
          1/5/2031 10:00:00 AM +01:00          | the day or the month first
          Mon, 05 Jan 2031 10:00:00 +0100      | another day of the week
          2031-02-30T10:00:00Z                 | no such date
          2031-01-05T25:00:00Z                 | no such time of day
          2031-01-05 13:00:00 PM UTC           | from 1 to 12
          2031-01-05T10:00:00+2500             | no offset +2500
          2031-01-05 10:00:00 +0100 +0200      | two offsets
          2031-01-05 10:00:00 +0100 PM         | write RFC 3339
          2031-01-05 10:00:00+01 BC            | write RFC 3339
          2031-01-05 10:00:00 UTC CET          | write RFC 3339
          Jan 5 10:00:00 UTC                   | write RFC 3339
          tomorrow                             | write RFC 3339
          Wed, 31 Dec 1969 10:00:00 GMT        | between the years 1970 and 9999
          """)
  void aTimeInDoubtIsRefusedWithTheCause(String text, String cause) {
    assertThatIllegalArgumentException().isThrownBy(() -> parse(text)).withMessageContaining(cause);
  }
}
