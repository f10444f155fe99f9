package dev.sheaf.protocol.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.json.Json;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.resolver.Resolver;

/** Writes JSON as YAML that {@link ConfigYaml} reads back as it was. */
final class YamlPrinter {
  private static final Resolver RESOLVER = new Resolver();

  /** Other text is put in double quotes, the one style that keeps every character. */
  private static final Pattern SIMPLE = Pattern.compile("[\\p{L}\\p{N}_./-]+");

  private YamlPrinter() {}

  static String print(JsonNode value) {
    DumperOptions options = new DumperOptions();
    options.setSplitLines(false);
    StringWriter text = new StringWriter();
    new Yaml(options).serialize(node(value), text);
    return text.toString();
  }

  private static Node node(JsonNode value) {
    if (value.isObject()) {
      List<NodeTuple> members = new ArrayList<>();
      for (Map.Entry<String, JsonNode> member : value.properties()) {
        members.add(new NodeTuple(text(member.getKey()), node(member.getValue())));
      }
      return new MappingNode(Tag.MAP, members, FlowStyle.BLOCK);
    }
    if (value.isArray()) {
      List<Node> elements = new ArrayList<>();
      value.forEach(element -> elements.add(node(element)));
      return new SequenceNode(Tag.SEQ, elements, FlowStyle.FLOW);
    }
    if (value.isTextual()) {
      return text(value.textValue());
    }
    String plain = Json.text(value);
    return new ScalarNode(
        RESOLVER.resolve(NodeId.scalar, plain, true), plain, null, null, ScalarStyle.PLAIN);
  }

  private static Node text(String text) {
    boolean plain =
        SIMPLE.matcher(text).matches()
            && RESOLVER.resolve(NodeId.scalar, text, true).equals(Tag.STR);
    return new ScalarNode(
        Tag.STR, text, null, null, plain ? ScalarStyle.PLAIN : ScalarStyle.DOUBLE_QUOTED);
  }
}
