package dev.sheaf.client.internal.bind;

import java.util.Map;

/** What a mapper writes for a declared type. An {@code Optional} has the shape of its content. */
public interface Shape {
  /** What its JSON is. */
  enum Form {
    LIST,
    MAP,

    /** An object with known members, or a plain value, which has none. */
    FIXED,

    /** The type does not tell, so that any path may match. */
    OPEN
  }

  Form form();

  Class<?> rawClass();

  /** The shape of a list's items, or of a map's values. */
  Shape content();

  /** By their names in JSON. A member with a serializer of its own is open. */
  Map<String, Shape> members();

  /** Whether it also has the members of another object, which are not listed. */
  boolean unwraps();
}
