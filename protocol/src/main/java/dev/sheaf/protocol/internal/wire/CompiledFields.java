package dev.sheaf.protocol.internal.wire;

import static java.lang.invoke.MethodType.methodType;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializer;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes the bytes that Jackson would, without its reflection. A stored job has some sixty fields,
 * most of them zero or null, and is written several times. So once a type has been written often,
 * its fields become one method handle, which the JVM compiles as if it had been written by hand.
 */
final class CompiledFields extends BeanSerializerModifier {
  private static final long serialVersionUID = 1;

  /** Composing takes milliseconds, which a short command or a starting service should not spend. */
  private static final int COMPILED_AFTER = 1_000;

  private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
  private static final MethodType WRITES =
      methodType(void.class, Object.class, JsonGenerator.class, SerializerProvider.class);

  @Override
  public JsonSerializer<?> modifySerializer(
      SerializationConfig config, BeanDescription type, JsonSerializer<?> serializer) {
    return serializer instanceof BeanSerializer fields && fields.properties().hasNext()
        ? new Compiling(fields)
        : serializer;
  }

  private static final class Compiling extends BeanSerializer {
    private static final long serialVersionUID = 1;

    // Threads may race for these, since either way gives the same bytes.
    private transient @Nullable MethodHandle compiled;
    private int uses;

    Compiling(BeanSerializer jacksons) {
      super(jacksons);
    }

    @Override
    protected void serializeFields(Object owner, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      MethodHandle all = compiled;
      try {
        if (all != null) {
          all.invokeExact(owner, out, provider);
        } else {
          super.serializeFields(owner, out, provider);
          compiled = ++uses < COMPILED_AFTER ? compiled : inTurn(List.of(_props));
        }
      } catch (IOException | RuntimeException | Error e) {
        throw e;
      } catch (Throwable other) {
        throw new IllegalStateException(other);
      }
    }
  }

  /** By halves, since the JVM inlines only so deep. */
  private static MethodHandle inTurn(List<BeanPropertyWriter> writers)
      throws ReflectiveOperationException {
    int half = writers.size() / 2;
    return half == 0
        ? handleOf(writers.get(0))
        : MethodHandles.foldArguments(
            inTurn(writers.subList(half, writers.size())), inTurn(writers.subList(0, half)));
  }

  private static MethodHandle handleOf(BeanPropertyWriter writer)
      throws ReflectiveOperationException {
    MethodHandle getter =
        writer.getMember().getMember() instanceof Field field
            ? LOOKUP.unreflectGetter(field)
            : LOOKUP.unreflect((Method) writer.getMember().getMember());
    Class<?> type = getter.type().returnType();
    Class<?> passed =
        type == int.class || type == long.class
            ? long.class
            : type == boolean.class || type == String.class ? type : Object.class;
    MethodHandle write =
        LOOKUP.findStatic(
            CompiledFields.class,
            "write",
            WRITES.insertParameterTypes(0, BeanPropertyWriter.class, passed));
    return MethodHandles.foldArguments(
        write.bindTo(writer), getter.asType(methodType(passed, Object.class)));
  }

  static void write(
      BeanPropertyWriter field,
      long value,
      Object owner,
      JsonGenerator out,
      SerializerProvider provider)
      throws IOException {
    if (value != 0) {
      out.writeFieldName(field.getSerializedName());
      out.writeNumber(value);
    }
  }

  static void write(
      BeanPropertyWriter field,
      boolean value,
      Object owner,
      JsonGenerator out,
      SerializerProvider provider)
      throws IOException {
    if (value) {
      out.writeFieldName(field.getSerializedName());
      out.writeBoolean(true);
    }
  }

  static void write(
      BeanPropertyWriter field,
      @Nullable String value,
      Object owner,
      JsonGenerator out,
      SerializerProvider provider)
      throws IOException {
    if (value != null) {
      out.writeFieldName(field.getSerializedName());
      out.writeString(value);
    }
  }

  static void write(
      BeanPropertyWriter field,
      @Nullable Object value,
      Object owner,
      JsonGenerator out,
      SerializerProvider provider)
      throws Exception {
    if (value != null) {
      field.serializeAsField(owner, out, provider);
    }
  }
}
