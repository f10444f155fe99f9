package dev.sheaf.client.internal.bind;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.AnnotationIntrospector;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.databind.util.ClassUtil;
import dev.sheaf.protocol.internal.enqueue.DerivedKey;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.Suggestion;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonPath;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Checks, before any enqueue, that a payload class has what a kind's paths name. Maps, trees,
 * polymorphic types and those with a serializer of their own may hold anything, and pass. The
 * checks throw {@link Refusal}.
 */
public record PayloadClass(ObjectMapper mapper, Class<?> type) {
  /** There must be a list of {@code item} at {@code path}. */
  public void checkList(JsonPath path, Class<?> item) {
    JavaType found = typeAt("batch.path", path, (parent, step) -> lists(parent));
    if (isOpen(found)) {
      return;
    }
    if (!isList(found)) {
      throw refuse(
          "batch.path",
          path,
          "is a "
              + found.getRawClass().getSimpleName()
              + " in "
              + type.getSimpleName()
              + ", not a list");
    }
    Class<?> held = boxed(found.getContentType().getRawClass());
    if (item != JsonNode.class
        && !isOpen(found.getContentType())
        && !boxed(item).isAssignableFrom(held)) {
      throw refuse(
          "batch.path",
          path,
          "is a list of " + held.getSimpleName() + ", not of " + item.getSimpleName());
    }
  }

  /**
   * Each path of a derived key must exist. The service skips a path that matches nothing, so a
   * misspelt one would give different payloads the same key.
   */
  public void checkKey(String field, JsonNode key) {
    for (Map.Entry<String, JsonNode> paths : key.properties()) {
      String name = field + "." + paths.getKey();
      for (JsonNode path : paths.getValue()) {
        typeAt(name, DerivedKey.path(name, path.asText()), this::suggestion);
      }
    }
  }

  /** The path must exist, and lead to no list or map. */
  public void checkTenant(JsonPath path) {
    JavaType found = typeAt("tenant.path", path, this::suggestion);
    if (isList(found) || found.isMapLikeType()) {
      throw refuse(
          "tenant.path",
          path,
          "is a %s in %s, not text or a number"
              .formatted(found.getRawClass().getSimpleName(), type.getSimpleName()));
    }
  }

  /** The items of the list at {@code list} must have the path of {@code dedup_by}. */
  public void checkDedupBy(JsonPath list, String itemPath) {
    String field = "batch.dedup_by";
    JavaType found = typeAt(field, list, this::suggestion);
    if (isList(found) && !found.getContentType().isReferenceType()) {
      new PayloadClass(mapper, found.getContentType().getRawClass())
          .typeAt(field, DerivedKey.path(field, itemPath), this::suggestion);
    }
  }

  private JavaType typeAt(
      String field, JsonPath path, BiFunction<JavaType, JsonPath.Step, String> hint) {
    JavaType at = mapper.constructType(type);
    for (JsonPath.Step step : path.steps()) {
      if (isOpen(at)) {
        return at;
      }
      JavaType next = follow(at, step);
      if (next == null) {
        throw refuse(
            field, path, "matches nothing in " + type.getSimpleName() + hint.apply(at, step));
      }
      at = next.isReferenceType() ? next.getReferencedType() : next;
    }
    return at;
  }

  private @Nullable JavaType follow(JavaType parent, JsonPath.Step step) {
    if (step.name() == null) {
      return isList(parent) ? parent.getContentType() : null;
    }
    if (parent.isMapLikeType()) {
      return parent.getContentType();
    }
    JavaType found = null;
    for (BeanPropertyDefinition property : properties(parent)) {
      AnnotatedMember member = property.getPrimaryMember();
      if (property.getName().equals(step.name())) {
        return member != null && annotations().findSerializer(member) != null
            ? TypeFactory.unknownType()
            : property.getPrimaryType();
      }
      if (member != null && annotations().findUnwrappingNameTransformer(member) != null) {
        found = TypeFactory.unknownType();
      }
    }
    return found;
  }

  /** Whether the class does not tell what its JSON holds, so that any path may match. */
  private boolean isOpen(JavaType candidate) {
    if (candidate.isContainerType() || candidate.isPrimitive()) {
      return false;
    }
    var description = mapper.getSerializationConfig().introspect(candidate);
    return candidate.isJavaLangObject()
        || candidate.isAbstract()
        || candidate.isTypeOrSubTypeOf(JsonNode.class)
        || description.findAnyGetter() != null
        || description.findJsonValueAccessor() != null
        || description.getClassInfo().hasAnnotation(JsonTypeInfo.class)
        || hasOwnSerializer(candidate);
  }

  /**
   * Whether the user gave it a serializer, by annotation or in a module. That may write any
   * members, whereas Jackson's own, as for text and times, write none.
   */
  private boolean hasOwnSerializer(JavaType candidate) {
    try {
      Class<?> serializer =
          mapper.getSerializerProviderInstance().findValueSerializer(candidate).getClass();
      return !serializer.getName().startsWith("com.fasterxml.jackson.");
    } catch (JsonMappingException e) {
      throw Refusal.of("payload", "cannot be written as JSON: " + e.getOriginalMessage());
    }
  }

  private static boolean isList(JavaType candidate) {
    return candidate.isCollectionLikeType()
        || (candidate.isArrayType()
            && !candidate.hasRawClass(byte[].class)
            && !candidate.hasRawClass(char[].class));
  }

  private String lists(JavaType parent) {
    List<String> lists =
        properties(parent).stream()
            .filter(property -> isList(property.getPrimaryType()))
            .map(property -> Json.quote(property.getName()))
            .toList();
    return "; "
        + parent.getRawClass().getSimpleName()
        + (lists.isEmpty() ? " has no list" : " has a list named " + String.join(", ", lists));
  }

  private String suggestion(JavaType parent, JsonPath.Step step) {
    List<String> names = properties(parent).stream().map(BeanPropertyDefinition::getName).toList();
    return step.name() == null || names.isEmpty()
        ? ""
        : "; " + Suggestion.of(step.name(), names, "fields", Json::quote);
  }

  private List<BeanPropertyDefinition> properties(JavaType parent) {
    return mapper.getSerializationConfig().introspect(parent).findProperties();
  }

  private AnnotationIntrospector annotations() {
    return mapper.getSerializationConfig().getAnnotationIntrospector();
  }

  private static Class<?> boxed(Class<?> maybePrimitive) {
    return maybePrimitive.isPrimitive() ? ClassUtil.wrapperType(maybePrimitive) : maybePrimitive;
  }

  private static Refusal refuse(String field, JsonPath path, String problem) {
    return Refusal.of(field, Json.quote(path.toString()) + " " + problem);
  }
}
