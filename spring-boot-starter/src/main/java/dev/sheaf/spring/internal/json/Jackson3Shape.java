package dev.sheaf.spring.internal.json;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sheaf.client.internal.bind.Shape;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.introspect.ClassIntrospector;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.type.TypeFactory;

/** A type as a mapper of Jackson 3 sees it, by the rules that the client has for Jackson 2. */
record Jackson3Shape(JsonMapper mapper, JavaType type) implements Shape {
  static Shape of(JsonMapper mapper, JavaType type) {
    return new Jackson3Shape(mapper, type.isReferenceType() ? type.getReferencedType() : type);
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
    SerializationConfig config = mapper.serializationConfig();
    Map<String, Shape> members = new LinkedHashMap<>();
    for (BeanPropertyDefinition property : description().findProperties()) {
      AnnotatedMember member = property.getPrimaryMember();
      boolean open =
          member != null
              && config.getAnnotationIntrospector().findSerializer(config, member) != null;
      members.put(
          property.getName(),
          of(mapper, open ? TypeFactory.unknownType() : property.getPrimaryType()));
    }
    return members;
  }

  @Override
  public boolean unwraps() {
    SerializationConfig config = mapper.serializationConfig();
    return description().findProperties().stream()
        .map(BeanPropertyDefinition::getPrimaryMember)
        .anyMatch(
            member ->
                member != null
                    && config
                            .getAnnotationIntrospector()
                            .findUnwrappingNameTransformer(config, member)
                        != null);
  }

  private boolean hasOwnSerializer() {
    try {
      Class<?> serializer = mapper._serializationContext().findValueSerializer(type).getClass();
      return !serializer.getName().startsWith("tools.jackson.");
    } catch (JacksonException e) {
      throw Refusal.of("payload", "cannot be written as JSON: " + e.getOriginalMessage());
    }
  }

  private BeanDescription description() {
    ClassIntrospector classes = mapper.serializationConfig().classIntrospectorInstance();
    return classes.introspectForSerialization(type, classes.introspectClassAnnotations(type));
  }
}
