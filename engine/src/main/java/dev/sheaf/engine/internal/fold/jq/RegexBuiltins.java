package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.re2j.Matcher;
import dev.sheaf.protocol.internal.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import net.thisptr.jackson.jq.internal.tree.TransformPipeComponent;
import net.thisptr.jackson.jq.internal.tree.literal.ValueLiteral;
import org.jspecify.annotations.Nullable;

/** The builtins on regular expressions that take flags. {@link Prelude} has their shorter forms. */
final class RegexBuiltins {
  private interface Use {
    void of(String text, MeteredRegex regex) throws JsonQueryException;
  }

  /** Which argument holds the flags. The first holds the regular expression. */
  private static final Map<String, Integer> FLAGS_ARGUMENT =
      Map.of(
          "test", 1, "match", 1, "capture", 1, "scan", 1, "split", 1, "splits", 1, "sub", 2, "gsub",
          2);

  private RegexBuiltins() {}

  static void addTo(Builtins table) {
    table.add("test/2", call -> with(call, 1, (text, regex) -> call.emit(test(text, regex))));
    table.add("match/2", call -> with(call, 1, (text, regex) -> match(call, text, regex)));
    table.add("sub/3", call -> with(call, 2, (text, regex) -> replace(call, text, regex)));
    table.add(
        "capture/2",
        call ->
            with(
                call,
                1,
                (text, regex) ->
                    regex.find(
                        text,
                        match -> {
                          call.emit(namedGroups(regex, match));
                          return true;
                        })));
  }

  /** Finds a mistake in a regular expression that is written out, before any record meets it. */
  static void checkLiteral(String name, List<Expression> args) throws JqException {
    Integer flagsArg = FLAGS_ARGUMENT.get(name);
    if (flagsArg == null || args.isEmpty() || (name.equals("split") && args.size() == 1)) {
      return;
    }
    JsonNode source = literal(args.get(0));
    JsonNode flags = args.size() > flagsArg ? literal(args.get(flagsArg)) : MeteredValues.NULL;
    if (source != null && flags != null) {
      Meter meter = Meter.start(new JqBudget(JqBudget.STEPS_PER_RUN));
      try (meter) {
        MeteredRegex.of(source, flags);
      } catch (JqError e) {
        throw new JqException(e.getMessageAsJsonNode().asText());
      } catch (Meter.Exceeded e) {
        throw new JqException(String.valueOf(e.getMessage()));
      }
    }
  }

  /** Null unless the node is a plain string or null. */
  private static @Nullable JsonNode literal(Expression node) {
    SyntaxNode fields = new SyntaxNode(node);
    return switch (node.getClass().getSimpleName()) {
      case "NullLiteral" -> MeteredValues.NULL;
      case "StringInterpolation" ->
          fields.list("interpolations").isEmpty()
              ? TextNode.valueOf(fields.text("template"))
              : null;
      case "StringLiteral" -> ((ValueLiteral) node).value();
      case "PipedQuery" ->
          fields.list("components").size() == 1
                  && fields.list("components").get(0) instanceof TransformPipeComponent only
              ? literal(only.expr)
              : null;
      default -> null;
    };
  }

  private static void with(BuiltinCall call, int flagsArg, Use use) throws JsonQueryException {
    String text = MeteredValues.text(call.in(), "a regular expression");
    call.each(
        flagsArg, flags -> call.each(0, source -> use.of(text, MeteredRegex.of(source, flags))));
  }

  private static JsonNode test(String text, MeteredRegex regex) throws JsonQueryException {
    boolean[] found = {false};
    regex.find(
        text,
        match -> {
          found[0] = true;
          return false;
        });
    return BooleanNode.valueOf(found[0]);
  }

  private static void match(BuiltinCall call, String text, MeteredRegex regex)
      throws JsonQueryException {
    // Offsets are in code points, and are counted on from the last match.
    int[] charsAndPoints = {0, 0};
    regex.find(
        text,
        match -> {
          int offset = charsAndPoints[1] + text.codePointCount(charsAndPoints[0], match.start());
          charsAndPoints[0] = match.start();
          charsAndPoints[1] = offset;
          ObjectNode whole = span(offset, match.group());
          ArrayNode captures = whole.putArray("captures");
          for (int group = 1; group <= regex.groups(); group++) {
            String part = match.group(group);
            int start =
                part == null ? -1 : offset + text.codePointCount(match.start(), match.start(group));
            captures.add(capture(start, part).put("name", regex.name(group)));
          }
          call.emit(whole);
          return true;
        });
  }

  private static ObjectNode span(int offset, String part) {
    Meter.charge(8L * Meter.STEP);
    return Json.object()
        .put("offset", offset)
        .put("length", part.codePointCount(0, part.length()))
        .put("string", part);
  }

  /** jq puts the members of an empty capture in another order. */
  private static ObjectNode capture(int offset, @Nullable String part) {
    if (part != null && !part.isEmpty()) {
      return span(offset, part);
    }
    Meter.charge(8L * Meter.STEP);
    return Json.object().put("offset", offset).put("string", part).put("length", 0);
  }

  private static JsonNode namedGroups(MeteredRegex regex, Matcher match) {
    ObjectNode groups = MeteredValues.object();
    for (int group = 1; group <= regex.groups(); group++) {
      String name = regex.name(group);
      if (name != null) {
        String part = match.group(group);
        MeteredValues.put(groups, name, part == null ? MeteredValues.NULL : TextNode.valueOf(part));
      }
    }
    return groups;
  }

  /** As in jq, the replacement's nth outputs make the nth result. */
  private static void replace(BuiltinCall call, String text, MeteredRegex regex)
      throws JsonQueryException {
    List<StringBuilder> results = new ArrayList<>();
    int[] copiedTo = {0};
    regex.find(
        text,
        match -> {
          ArrayNode inserts = call.collect(1, namedGroups(regex, match));
          for (int i = 0; i < inserts.size(); i++) {
            if (i == results.size()) {
              Meter.charge(Meter.STEP);
              results.add(new StringBuilder());
            }
            MeteredValues.append(results.get(i), text.substring(copiedTo[0], match.start()));
            if (!inserts.get(i).isNull()) {
              MeteredValues.append(
                  results.get(i), MeteredValues.text(inserts.get(i), "a replacement"));
            }
          }
          copiedTo[0] = match.end();
          return true;
        });
    if (results.isEmpty()) {
      call.emit(call.in());
    }
    for (StringBuilder result : results) {
      MeteredValues.append(result, text.substring(copiedTo[0]));
      call.emit(TextNode.valueOf(result.toString()));
    }
  }
}
