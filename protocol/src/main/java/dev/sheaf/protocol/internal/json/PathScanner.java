package dev.sheaf.protocol.internal.json;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the text of a {@link JsonPath}. */
final class PathScanner {
  private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z_]\\w*");

  private final String text;
  private int at;

  PathScanner(String text) {
    this.text = text.strip();
  }

  static boolean isIdentifier(String name) {
    return IDENTIFIER.matcher(name).matches();
  }

  JsonPath path() {
    if (text.equals(".")) {
      return JsonPath.ROOT;
    }
    if (!text.startsWith(".")) {
      throw new IllegalArgumentException("it must start with a dot, as in .items");
    }
    List<JsonPath.Step> steps = new ArrayList<>();
    while (at < text.length()) {
      boolean dotted = take('.');
      if (take('[')) {
        steps.add(next() == '"' ? quoted() : index());
        if (!take(']')) {
          throw unexpected();
        }
      } else if (dotted) {
        steps.add(next() == '"' ? quoted() : identifier());
      } else {
        throw unexpected();
      }
    }
    return new JsonPath(List.copyOf(steps));
  }

  private JsonPath.Step identifier() {
    Matcher name = IDENTIFIER.matcher(text).region(at, text.length());
    if (!name.lookingAt()) {
      throw unexpected();
    }
    at = name.end();
    return new JsonPath.Step(name.group(), 0);
  }

  private JsonPath.Step index() {
    int start = at;
    while (isDigit(next()) && at - start < 9) {
      at++;
    }
    if (at == start) {
      throw unexpected();
    }
    return new JsonPath.Step(null, Integer.parseInt(text, start, at, 10));
  }

  private JsonPath.Step quoted() {
    int start = at++;
    while (at < text.length() && next() != '"') {
      at += next() == '\\' ? 2 : 1;
    }
    if (!take('"')) {
      throw new IllegalArgumentException("a quoted name is not closed");
    }
    try {
      return new JsonPath.Step(Json.read(text.substring(start, at)).textValue(), 0);
    } catch (UncheckedIOException e) {
      throw new IllegalArgumentException("a quoted name is not a valid JSON string", e);
    }
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private char next() {
    return at < text.length() ? text.charAt(at) : '\0';
  }

  private boolean take(char expected) {
    boolean found = next() == expected;
    at += found ? 1 : 0;
    return found;
  }

  private IllegalArgumentException unexpected() {
    return new IllegalArgumentException(
        (at < text.length() ? "character " + (at + 1) + " is unexpected" : "it ends too early")
            + "; write .a.b, .items[0] or .[\"odd-name\"], with no wildcards, slices or negative"
            + " indexes");
  }
}
