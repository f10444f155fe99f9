package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.sun.management.ThreadMXBean;
import dev.sheaf.protocol.internal.json.Json;
import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * Runs the runaway expressions, then every builtin in an endless loop on every awkward value.
 * Prints what it is about to run, and fails on anything but a result or a refusal by one of the
 * limits.
 */
public final class Runaways {
  private static final long STEPS_PER_LOOP = 50_000;

  /** Work that goes unpaid shows as allocation, which unlike time does not vary with load. */
  private static final long MAX_BYTES_PER_STEP = 500;

  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private Runaways() {}

  public static void main(String[] args) throws JqException {
    JqProgram.compile(".");
    for (String file : List.of("jq-runaway.txt", "jq-runaway-more.txt")) {
      for (String source : Cases.lines(file)) {
        System.out.println(source);
        run(source, MeteredValues.NULL, JqBudget.STEPS_PER_RUN);
      }
    }
    Map<String, JsonNode> values = awkwardValues();
    for (String signature : Cases.builtins()) {
      System.out.println(signature);
      String[] parts = signature.split("/", -1);
      int arity = Integer.parseInt(parts[1]);
      for (String argument : arity == 0 ? List.of("") : List.of("$existing", "1e9")) {
        String call =
            parts[0]
                + (arity == 0
                    ? ""
                    : "(" + String.join(";", Collections.nCopies(arity, argument)) + ")");
        String source = "last(range(1e12) | $existing | try (" + call + " | empty) catch empty)";
        values.forEach((name, value) -> run(source + " # " + name, value, STEPS_PER_LOOP));
      }
    }
  }

  private static void run(String source, JsonNode existing, long steps) {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    try {
      JqProgram.compile(source).outputs(existing, MeteredValues.NULL, new JqBudget(steps), 10);
    } catch (JqException e) {
      if (e.getMessage().contains("thread's stack")) {
        throw new AssertionError(source, e);
      }
    } catch (RuntimeException e) {
      throw new AssertionError(source, e);
    }
    long allocated = THREADS.getCurrentThreadAllocatedBytes() - before;
    if (allocated > MAX_BYTES_PER_STEP * steps) {
      throw new AssertionError(source + " allocated " + allocated + " bytes");
    }
  }

  private static Map<String, JsonNode> awkwardValues() {
    JsonNode doubled = Json.array();
    JsonNode deep = Json.array();
    ArrayNode numbers = Json.array();
    ObjectNode wide = Json.object();
    for (int i = 0; i < 5000; i++) {
      doubled = i < 60 ? Json.array().add(doubled).add(doubled) : doubled;
      deep = Json.array().add(deep);
      numbers.add(i * 7919 % 5000);
      wide.put("k" + i, i);
    }
    return Map.of(
        "doubled",
        doubled,
        "deep",
        deep,
        "numbers",
        numbers,
        "wide",
        wide,
        "text",
        TextNode.valueOf("é' ".repeat(10_000)),
        "exponent",
        Json.read("1e999999999"),
        "digits",
        Json.read("0." + "7".repeat(990)));
  }
}
