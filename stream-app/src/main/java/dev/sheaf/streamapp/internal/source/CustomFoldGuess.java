package dev.sheaf.streamapp.internal.source;

import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonFault;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Whether an enqueue may have a custom fold, of which a record must hold only a few. It never
 * misses one in the compact JSON that a source makes, and a wrong yes only makes a record smaller.
 */
final class CustomFoldGuess implements Predicate<byte[]> {
  private final Set<String> typesWithOne;

  CustomFoldGuess(Configuration configuration) {
    typesWithOne = Set.copyOf(configuration.typesWithCustomFolds());
  }

  @Override
  public boolean test(byte[] enqueue) {
    return new String(enqueue, StandardCharsets.ISO_8859_1).contains("\"fold\":")
        || (!typesWithOne.isEmpty() && typesWithOne.contains(typeOf(enqueue)));
  }

  private static String typeOf(byte[] enqueue) {
    try {
      return Json.parse(enqueue, 0, enqueue.length).path("type").asText();
    } catch (JsonFault refusedByTheRouter) {
      return "";
    }
  }
}
