package dev.sheaf.client.internal.bind;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.AnnotationIntrospector;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.type.TypeFactory;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import java.util.LinkedHashMap;
import java.util.Map;

/** A type as a mapper of Jackson 2 sees it. */
record MapperShape(ObjectMapper mapper, JavaType type) implements Shape {
  static Shape of(ObjectMapper mapper, JavaType type) {
    return new MapperShape(mapper, type.isReferenceType() ? type.getReferencedType() : type);
  }

  @Override
  public Form form() {
    if (type.isPrimitive() || type.hasRawClass(byte[].class) || type.hasRawClass(char[].class)) {
      return Form.FIXED;
    }
    if (type.isContainerType()) {
      return type.isMapLikeType() ? Form.MAP : Form.LIST;
    }
    BeanDescription description = description();
    boolean open =
        type.isJavaLangObject()
            || type.isAbstract()
            || type.isTypeOrSubTypeOf(JsonNode.class)
            || description.findAnyGetter() != null
            || description.findJsonValueAccessor() != null
            || description.getClassInfo().hasAnnotation(JsonTypeInfo.class)
            || hasOwnSerializer();
    return open ? Form.OPEN : Form.FIXED;
  }

  @Override
  public Class<?> rawClass() {
    return type.getRawClass();
  }

  @Override
  public Shape content() {
    return of(mapper, type.getContentType());
  }

  @Override
  public Map<String, Shape> members() {
    Map<String, Shape> members = new LinkedHashMap<>();
    for (BeanPropertyDefinition property : description().findProperties()) {
      AnnotatedMember member = property.getPrimaryMember();
      boolean open = member != null && annotations().findSerializer(member) != null;
      members.put(
          property.getName(),
          of(mapper, open ? TypeFactory.unknownType() : property.getPrimaryType()));
    }
    return members;
  }

  @Override
  public boolean unwraps() {
    return description().findProperties().stream()
        .map(BeanPropertyDefinition::getPrimaryMember)
        .anyMatch(
            member ->
                member != null && annotations().findUnwrappingNameTransformer(member) != null);
  }

  /**
   * Whether the user gave it a serializer, by annotation or in a module. That may write any
   * members, whereas Jackson's own, as for text and times, write none.
   */
  private boolean hasOwnSerializer() {
    try {
      Class<?> serializer =
          mapper.getSerializerProviderInstance().findValueSerializer(type).getClass();
      return !serializer.getName().startsWith("com.fasterxml.jackson.");
    } catch (JsonMappingException e) {
      throw Refusal.of("payload", "cannot be written as JSON: " + e.getOriginalMessage());
    }
  }

  private BeanDescription description() {
    return mapper.getSerializationConfig().introspect(type);
  }

  private AnnotationIntrospector annotations() {
    return mapper.getSerializationConfig().getAnnotationIntrospector();
  }
}
