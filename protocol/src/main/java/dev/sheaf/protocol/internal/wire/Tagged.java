package dev.sheaf.protocol.internal.wire;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.deser.DeserializationProblemHandler;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.jsontype.TypeIdResolver;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.dataformat.cbor.CBORGenerator;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import dev.sheaf.protocol.internal.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes records as CBOR maps and reads them back, so that a record's components are the only
 * declaration of its fields.
 *
 * <ul>
 *   <li>A field's tag is its name, or what {@code @JsonProperty} says. The names of enum constants
 *       and of a sealed interface's records are tags too. None may change once it is released.
 *   <li>Null, zero and false are left out, and are what an absent field reads as. So a field that
 *       is added later must be primitive or {@code @Nullable}.
 *   <li>A reader skips a tag that it does not know, unless the tag starts with {@link #NEEDED}.
 * </ul>
 */
public final class Tagged {
  /** Starts the tag of a field without which a reader would do the wrong thing. */
  public static final String NEEDED = "!";

  private static final CBORMapper CBOR = mapper();

  private Tagged() {}

  public static byte[] write(Object value) {
    return write(value, new Out(0)).end();
  }

  /** Appends it, and returns {@code out}. */
  public static Out write(Object value, Out out) {
    try {
      CBOR.writeValue(out.asStream(), value);
      return out;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Reads the rest of {@code in}. Throws {@link MalformedException} or {@link
   * NewerFormatException}.
   */
  public static <T> T read(In in, Class<T> type) {
    ByteBuffer rest = in.rest();
    try {
      return requireNonNull(
          CBOR.readValue(
              rest.array(), rest.arrayOffset() + rest.position(), rest.remaining(), type));
    } catch (NewerFormatException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw new MalformedException(
          "the bytes are no " + type.getSimpleName() + ": " + printable(e));
    }
  }

  private static CBORMapper mapper() {
    CBORMapper.Builder mapper =
        CBORMapper.builder()
            .annotationIntrospector(new Declarations())
            .addHandler(new UnknownTags())
            .addModule(new SimpleModule().setSerializerModifier(new CompiledFields()))
            .addMixIn(BitSet.class, BitSetAsBytes.class)
            .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
            .defaultPropertyInclusion(JsonInclude.Value.construct(Include.NON_NULL, Include.ALWAYS))
            .enable(CBORGenerator.Feature.LENIENT_UTF_ENCODING)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .disable(DeserializationFeature.WRAP_EXCEPTIONS);
    // Not for all types: an empty set and a boxed zero differ from null.
    for (Class<?> primitive : List.of(boolean.class, int.class, long.class)) {
      mapper.withConfigOverride(
          primitive,
          type ->
              type.setIncludeAsProperty(
                  JsonInclude.Value.construct(Include.NON_DEFAULT, Include.ALWAYS)));
    }
    return mapper.build();
  }

  /** A record's bytes may be anyone's, and these words reach logs. */
  private static String printable(Object text) {
    return Json.quote(String.valueOf(text));
  }

  /** Tells Jackson what Java's own declarations say: the alternatives, and what may be null. */
  private static final class Declarations extends JacksonAnnotationIntrospector {
    private static final long serialVersionUID = 1;

    @Override
    public @Nullable List<NamedType> findSubtypes(Annotated type) {
      Class<?>[] permitted = type.getRawType().getPermittedSubclasses();
      return permitted == null ? null : Stream.of(permitted).map(NamedType::new).toList();
    }

    @Override
    public JsonSetter.Value findSetterInfo(Annotated member) {
      boolean mayBeAbsent =
          !(member instanceof AnnotatedParameter parameter)
              || !parameter.getDeclaringClass().isRecord()
              || parameter.getRawType().isPrimitive()
              || parameter
                  .getDeclaringClass()
                  .getRecordComponents()[parameter.getIndex()]
                  .getAnnotatedType()
                  .isAnnotationPresent(Nullable.class);
      return JsonSetter.Value.construct(mayBeAbsent ? Nulls.DEFAULT : Nulls.FAIL, Nulls.FAIL);
    }
  }

  /** What a later release has added. An unknown constant or alternative is always needed. */
  private static final class UnknownTags extends DeserializationProblemHandler {
    @Override
    public boolean handleUnknownProperty(
        DeserializationContext context,
        JsonParser parser,
        JsonDeserializer<?> reader,
        Object owner,
        String tag)
        throws IOException {
      if (tag.startsWith(NEEDED)) {
        throw unknown(tag);
      }
      parser.skipChildren();
      return true;
    }

    @Override
    public Object handleWeirdStringValue(
        DeserializationContext context, Class<?> type, String value, String problem) {
      if (type.isEnum()) {
        throw unknown(value);
      }
      return NOT_HANDLED;
    }

    @Override
    public JavaType handleUnknownTypeId(
        DeserializationContext context,
        JavaType base,
        String tag,
        TypeIdResolver known,
        String problem) {
      throw unknown(tag);
    }

    private static NewerFormatException unknown(String tag) {
      return new NewerFormatException(
          "a record needs " + printable(tag) + ", which this build of Sheaf does not know");
    }
  }

  /** Jackson takes these annotations as if {@link BitSet} had them. */
  abstract static class BitSetAsBytes {
    @JsonCreator
    static BitSet valueOf(byte[] bytes) {
      return BitSet.valueOf(bytes);
    }

    @JsonValue
    abstract byte[] toByteArray();
  }
}
