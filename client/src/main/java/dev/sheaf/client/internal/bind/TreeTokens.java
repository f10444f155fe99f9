package dev.sheaf.client.internal.bind;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.TreeTraversingParser;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Lets Jackson bind a JSON tree with the same numbers that it would get from the tree's text. */
final class TreeTokens extends TreeTraversingParser {
  TreeTokens(JsonNode tree, ObjectMapper mapper) {
    super(tree, mapper);
  }

  @Override
  public @Nullable String getText() {
    JsonToken token = currentToken();
    return token != null && token.isNumeric() ? currentNode().asText() : super.getText();
  }

  /** Jackson goes through a double, and rounding twice can give the float next to the right one. */
  @Override
  public float getFloatValue() throws IOException {
    return Float.parseFloat(currentNumericNode().asText());
  }
}
