package dev.sheaf.engine.internal.fold.jq;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is in scope at one place in an expression: {@code $variable}, {@code function/arity} and
 * {@code break $label}.
 */
record NamesInScope(String name, @Nullable NamesInScope outer, int size) {
  static final NamesInScope NONE = new NamesInScope("", null, 0);

  NamesInScope with(String inner) {
    return new NamesInScope(inner, this, size + 1);
  }

  NamesInScope withAll(List<String> inner) {
    NamesInScope names = this;
    for (String each : inner) {
      names = names.with(each);
    }
    return names;
  }

  boolean has(String wanted) {
    for (NamesInScope names = this; names != null; names = names.outer) {
      if (names.name.equals(wanted)) {
        return true;
      }
    }
    return false;
  }

  /** The {@link Metered} weight of looking a name up through this many scopes. */
  int lookup(String wanted) {
    return 1 + size / 8 + wanted.length() / 32;
  }
}
