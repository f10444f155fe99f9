package dev.sheaf.client.internal.bind;

import static java.time.format.DateTimeFormatter.ISO_ZONED_DATE_TIME;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.datatype.jsr310.ser.ZonedDateTimeSerializer;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.ZonedDateTime;

/**
 * Writes a {@link ZonedDateTime} with the name of its zone. Jackson's {@code
 * WRITE_DATES_WITH_ZONE_ID} would too, but it overrides the pattern of a {@code @JsonFormat}.
 */
final class NamedZones extends SimpleModule {
  private static final long serialVersionUID = 1;

  NamedZones() {
    addSerializer(ZonedDateTime.class, new ZonedDateTimeSerializer(ISO_ZONED_DATE_TIME));
    addKeySerializer(
        ZonedDateTime.class,
        new JsonSerializer<ZonedDateTime>() {
          @Override
          public void serialize(ZonedDateTime key, JsonGenerator json, SerializerProvider unused)
              throws IOException {
            json.writeFieldName(ISO_ZONED_DATE_TIME.format(key));
          }
        });
    // Jackson 2.17 reads only a key that has no zone's name.
    addKeyDeserializer(
        ZonedDateTime.class,
        new KeyDeserializer() {
          @Override
          public Object deserializeKey(String key, DeserializationContext context)
              throws IOException {
            try {
              return ZonedDateTime.parse(key);
            } catch (DateTimeException e) {
              return context.handleWeirdKey(ZonedDateTime.class, key, "%s", e.getMessage());
            }
          }
        });
  }
}
