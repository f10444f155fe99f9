package dev.sheaf.engine.internal.fold.jq;

import java.lang.reflect.Field;
import java.util.List;
import java.util.Objects;
import net.thisptr.jackson.jq.Expression;
import org.jspecify.annotations.Nullable;

/** Reads jackson-jq's syntax tree, which has no accessors. This ties Sheaf to one version of it. */
record SyntaxNode(Object node) {
  Expression expression(String name) {
    return (Expression) get(name);
  }

  String text(String name) {
    return (String) get(name);
  }

  boolean flag(String name) {
    return (Boolean) get(name);
  }

  @SuppressWarnings("unchecked") // The element types are those of the pinned version.
  <T> List<T> list(String name) {
    return (List<T>) get(name);
  }

  boolean has(String name) {
    return find(name) != null;
  }

  Object get(String name) {
    return Objects.requireNonNull(find(name), name);
  }

  private @Nullable Object find(String name) {
    for (Class<?> type = node.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          field.setAccessible(true);
          try {
            return field.get(node);
          } catch (IllegalAccessException e) {
            throw new IllegalStateException("cannot read " + field, e);
          }
        }
      }
    }
    throw new IllegalStateException(node.getClass() + " has no field " + name);
  }
}
