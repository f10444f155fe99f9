package dev.sheaf.client.internal.bind;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import java.io.IOException;
import java.util.regex.Pattern;

/**
 * Reads a {@link java.sql.Date} as the day that was written. Jackson reads it as midnight in UTC,
 * which west of Greenwich is the day before.
 */
final class SqlDates extends BeanDeserializerModifier {
  private static final long serialVersionUID = 1;
  private static final Pattern DAY =
      Pattern.compile("\\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\\d|3[01])");

  /** Compares the class's name, since an application's runtime may lack {@code java.sql}. */
  @Override
  public JsonDeserializer<?> modifyDeserializer(
      DeserializationConfig config, BeanDescription type, JsonDeserializer<?> jacksons) {
    return type.getBeanClass().getName().equals("java.sql.Date") ? new Days(jacksons) : jacksons;
  }

  private static final class Days extends DelegatingDeserializer {
    private static final long serialVersionUID = 1;

    Days(JsonDeserializer<?> jacksons) {
      super(jacksons);
    }

    /** Called for a field with a {@code @JsonFormat}, which then decides alone. */
    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> formatted) {
      return formatted;
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      return DAY.matcher(parser.getText()).matches()
          ? java.sql.Date.valueOf(parser.getText())
          : super.deserialize(parser, context);
    }
  }
}
