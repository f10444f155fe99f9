package dev.sheaf.protocol.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.Utf8;
import java.util.Iterator;
import java.util.Set;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * Reads a configuration that is written in YAML. It works from the parser's events, since the
 * library's own values would make {@code no} false and {@code 010} eight.
 */
final class ConfigYaml {
  /** The parser's time grows with the square of a line's length. */
  private static final int LINE_CHARACTERS = 2 * ConfigDocument.ENTRY_BYTES;

  /** The fields whose value is text, whatever it looks like. */
  private static final Set<String> NAMES = Set.of("queue", "tenant", "topic");

  /** Here too a number is text. True is not: it would give all the type's jobs one key. */
  private static final Set<String> KEYS = Set.of("key", "unique_key");

  private static final Set<String> EXPRESSIONS = Set.of("when", "fold");
  private static final Pattern NOTHING = Pattern.compile("|~|null|Null|NULL");
  private static final Pattern FLAG = Pattern.compile("true|True|TRUE|false|False|FALSE");
  private static final Pattern NUMBER =
      Pattern.compile("-?(0|[1-9]\\d{0,99})(\\.\\d{1,99})?([eE][-+]?\\d{1,3})?");

  /** Text pasted from a web page has these where it seems to have spaces. */
  private static final Pattern FALSE_SPACE =
      Pattern.compile("(^|[ :,{])[\\p{Zs}\\u200B&&[^ ]]|[\\p{Zs}\\u200B&&[^ ]]$");

  private final Parser events;

  /** The fields below which a name such as {@code queue} says nothing of its value's type. */
  private final Set<String> free;

  private boolean withinFree;

  private ConfigYaml(String text, Set<String> free) {
    this.free = free;
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    events = new ParserImpl(new StreamReader(text), options);
  }

  /** A file with no value in it gives null, on line 0. */
  static Located read(String text, Set<String> free) {
    checkLines(text);
    try {
      return new ConfigYaml(text, free).document();
    } catch (MarkedYAMLException e) {
      throw malformed(e, text);
    } catch (ReaderException e) {
      throw new ConfigFault(
          ConfigDocument.lineAfter(text.substring(0, text.indexOf(e.getCodePoint()))),
          "YAML does not allow the character U+%04X; is the file saved as UTF-8?"
              .formatted(e.getCodePoint()));
    }
  }

  private static void checkLines(String text) {
    int number = 0;
    for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
      number++;
      if (lines.next().length() > LINE_CHARACTERS) {
        throw new ConfigFault(
            number, "a line of YAML may have at most " + LINE_CHARACTERS + " characters");
      }
    }
  }

  private Located document() {
    Located document = Located.scalar(NullNode.instance, 0);
    while (!events.checkEvent(Event.ID.StreamEnd)) {
      if (events.getEvent().is(Event.ID.DocumentStart)) {
        Located next = value("", lineOf(events.peekEvent()), 0);
        if (document.value().isNull()) {
          document = next;
        } else if (!next.value().isNull()) {
          throw new ConfigFault(next.line(), "a second YAML document begins; put all in one");
        }
      }
    }
    return document;
  }

  private Located value(String field, int line, int depth) {
    Event event = next();
    if (event instanceof ScalarEvent scalar) {
      return Located.scalar(typed(withinFree ? "" : field, scalar), line);
    }
    boolean outerIsFree = withinFree;
    withinFree |= free.contains(field);
    Located value;
    if (event.is(Event.ID.SequenceStart)) {
      value = Located.list(line, depth);
      while (!events.checkEvent(Event.ID.SequenceEnd)) {
        value.add(value("", lineOf(events.peekEvent()), depth + 1));
      }
    } else {
      value = Located.object(line, depth);
      while (!events.checkEvent(Event.ID.MappingEnd)) {
        ScalarEvent name = name();
        value.put(name.getValue(), value(name.getValue(), lineOf(name), depth + 1));
      }
    }
    withinFree = outerIsFree;
    events.getEvent();
    return value;
  }

  private ScalarEvent name() {
    Event event = next();
    if (!(event instanceof ScalarEvent name)) {
      throw new ConfigFault(
          lineOf(event), "a name must be text; is this a template that was not filled in?");
    }
    if (name.isPlain() && name.getValue().equals("<<")) {
      throw new ConfigFault(lineOf(name), "merging with << is not supported; write the fields out");
    }
    return name;
  }

  /** The start of a value, unless it uses a part of YAML that JSON lacks. */
  private Event next() {
    Event event = events.getEvent();
    String anchor = event instanceof NodeEvent node ? node.getAnchor() : null;
    if (anchor != null) {
      throw new ConfigFault(
          lineOf(event),
          "anchors and aliases, such as %s, are not supported; write the value out, or quote it if it is text"
              .formatted(Json.quote((event instanceof AliasEvent ? "*" : "&") + anchor)));
    }
    if (event instanceof ScalarEvent scalar
        && scalar.isPlain()
        && FALSE_SPACE.matcher(scalar.getValue()).find()) {
      throw falseSpace(lineOf(event));
    }
    String tag =
        event instanceof ScalarEvent scalar
            ? scalar.getTag()
            : ((CollectionStartEvent) event).getTag();
    if (tag != null && !(event instanceof ScalarEvent && tag.equals(Tag.STR.getValue()))) {
      throw new ConfigFault(
          lineOf(event),
          "tags, such as %s, are not supported; quote text that starts with !"
              .formatted(Json.quote(tag.replace(Tag.PREFIX, "!!"))));
    }
    return event;
  }

  private static JsonNode typed(String field, ScalarEvent scalar) {
    String text = scalar.getValue();
    if (!scalar.isPlain() || scalar.getTag() != null) {
      return TextNode.valueOf(text);
    }
    if (NOTHING.matcher(text).matches()) {
      return NullNode.instance;
    }
    if (NAMES.contains(field) || EXPRESSIONS.contains(field)) {
      return TextNode.valueOf(text);
    }
    if (FLAG.matcher(text).matches()) {
      return BooleanNode.valueOf(Boolean.parseBoolean(text));
    }
    return !KEYS.contains(field) && NUMBER.matcher(text).matches()
        ? Json.read(text)
        : TextNode.valueOf(text);
  }

  private static ConfigFault malformed(MarkedYAMLException e, String text) {
    Mark at = e.getProblemMark();
    Mark start = e.getContextMark();
    String problem = String.valueOf(e.getProblem()).replaceFirst("\\. \\(Do not use .*", "");
    if (problem.contains("(TAB)")) {
      return new ConfigFault(at.getLine() + 1, "YAML allows no tab here; use spaces");
    }
    int first = (start != null && problem.startsWith("could not find") ? start : at).getLine();
    if (FALSE_SPACE.matcher(text.lines().skip(first).findFirst().orElse("")).find()) {
      return falseSpace(first + 1);
    }
    if (start != null && problem.equals("could not find expected ':'")) {
      return new ConfigFault(start.getLine() + 1, "a name needs a colon and a space after it");
    }
    String hint = "";
    if (String.valueOf(e.getContext()).contains("alias") || problem.contains("'@'")) {
      hint = "; quote text that starts with * or @";
    } else if (problem.startsWith("expected <block end>")
        || problem.startsWith("mapping values are")) {
      hint = "; check the indentation and the colons, here and on the line above";
    } else if (problem.endsWith("but got [")) {
      hint = "; inside { } or [ ], quote a path that has brackets";
    } else if (start != null && start.getLine() != at.getLine()) {
      hint = ", " + e.getContext() + " that begins on line " + (start.getLine() + 1);
    }
    return new ConfigFault(
        Math.min(at.getLine() + 1, (int) text.lines().count()),
        "not valid YAML: " + Utf8.shorten(problem, 200).replaceAll("\\p{Cc}", " ") + hint);
  }

  private static ConfigFault falseSpace(int line) {
    return new ConfigFault(
        line, "a no-break or other special space stands here; type a plain one, or quote the text");
  }

  private static int lineOf(Event event) {
    return event.getStartMark().getLine() + 1;
  }
}
