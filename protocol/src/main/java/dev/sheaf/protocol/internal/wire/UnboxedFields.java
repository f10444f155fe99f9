package dev.sheaf.protocol.internal.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.List;

/**
 * Writes primitive fields without boxing them, and leaves out zero and false as {@link Tagged}
 * says. A stored job has dozens of them, and is written several times.
 */
final class UnboxedFields extends BeanSerializerModifier {
  private static final long serialVersionUID = 1;
  private static final List<Class<?>> TYPES = List.of(boolean.class, int.class, long.class);

  @Override
  public List<BeanPropertyWriter> changeProperties(
      SerializationConfig config, BeanDescription type, List<BeanPropertyWriter> writers) {
    writers.replaceAll(
        writer ->
            writer.getMember().getMember() instanceof Field field && TYPES.contains(field.getType())
                ? new Writer(writer, field.getType() == boolean.class)
                : writer);
    return writers;
  }

  private static final class Writer extends BeanPropertyWriter {
    private static final long serialVersionUID = 1;

    private final boolean isFlag;

    Writer(BeanPropertyWriter jacksons, boolean isFlag) {
      super(jacksons);
      this.isFlag = isFlag;
    }

    @Override
    public void serializeAsField(Object owner, JsonGenerator out, SerializerProvider provider)
        throws IOException, IllegalAccessException {
      if (!isFlag) {
        long value = _field.getLong(owner);
        if (value != 0) {
          out.writeFieldName(_name);
          out.writeNumber(value);
        }
      } else if (_field.getBoolean(owner)) {
        out.writeFieldName(_name);
        out.writeBoolean(true);
      }
    }
  }
}
