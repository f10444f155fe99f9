package dev.sheaf.protocol.internal.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * jq's total order of values: null, false, true, numbers, strings, arrays, objects. Numbers compare
 * exactly and strings by code point.
 */
public final class JsonOrder {
  private JsonOrder() {}

  public static int compare(JsonNode a, JsonNode b) {
    int byKind = Integer.compare(rank(a), rank(b));
    if (byKind != 0) {
      return byKind;
    }
    return switch (a.getNodeType()) {
      case NUMBER -> compareNumbers(a, b);
      case STRING -> compareText(a.textValue(), b.textValue());
      case ARRAY -> compareArrays(a, b);
      case OBJECT -> compareObjects(a, b);
      default -> 0;
    };
  }

  /** Orders by code point, where {@link String#compareTo} orders by UTF-16 unit. */
  public static int compareText(String a, String b) {
    int shared = Math.min(a.length(), b.length());
    for (int i = 0; i < shared; i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return Integer.compare(surrogatesLast(a.charAt(i)), surrogatesLast(b.charAt(i)));
      }
    }
    return Integer.compare(a.length(), b.length());
  }

  public static List<String> sortedNames(JsonNode object) {
    List<String> names = new ArrayList<>(object.size());
    object.fieldNames().forEachRemaining(names::add);
    names.sort(JsonOrder::compareText);
    return names;
  }

  private static int surrogatesLast(char unit) {
    return Character.isSurrogate(unit) ? unit + 0x10000 : unit;
  }

  private static int rank(JsonNode value) {
    return switch (value.getNodeType()) {
      case BOOLEAN -> value.booleanValue() ? 2 : 1;
      case NUMBER -> 3;
      case STRING -> 4;
      case ARRAY -> 5;
      case OBJECT -> 6;
      default -> 0;
    };
  }

  private static int compareNumbers(JsonNode a, JsonNode b) {
    if ((a.isInt() || a.isLong()) && (b.isInt() || b.isLong())) {
      return Long.compare(a.longValue(), b.longValue());
    }
    int beyond = Integer.compare(beyondFinite(a), beyondFinite(b));
    return beyond != 0 || beyondFinite(a) != 0
        ? beyond
        : a.decimalValue().compareTo(b.decimalValue());
  }

  /** Only jq's arithmetic makes these values. As in jq, NaN sorts below every other number. */
  private static int beyondFinite(JsonNode number) {
    if (!(number.isDouble() || number.isFloat()) || Double.isFinite(number.doubleValue())) {
      return 0;
    }
    return Double.isNaN(number.doubleValue()) ? -2 : number.doubleValue() < 0 ? -1 : 1;
  }

  private static int compareArrays(JsonNode a, JsonNode b) {
    int shared = Math.min(a.size(), b.size());
    for (int i = 0; i < shared; i++) {
      int order = compare(a.get(i), b.get(i));
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(a.size(), b.size());
  }

  private static int compareObjects(JsonNode a, JsonNode b) {
    String[] left = sortedNames(a).toArray(String[]::new);
    int byNames =
        Arrays.compare(left, sortedNames(b).toArray(String[]::new), JsonOrder::compareText);
    if (byNames != 0) {
      return Integer.signum(byNames);
    }
    for (String name : left) {
      int order = compare(a.get(name), b.get(name));
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }
}
