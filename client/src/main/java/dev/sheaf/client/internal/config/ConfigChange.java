package dev.sheaf.client.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an apply or a deletion did, or would do.
 *
 * @param differences in the order of their sections and names
 * @param warnings what looks wrong, and what could not be checked
 */
public record ConfigChange(List<Difference> differences, List<String> warnings) {
  /**
   * One entry that changes.
   *
   * @param before null if it is new, or could not be read
   * @param after null if it is removed
   */
  public record Difference(String key, @Nullable JsonNode before, @Nullable JsonNode after) {
    public String section() {
      return StoredConfig.section(key);
    }

    public String name() {
      return StoredConfig.name(key);
    }
  }
}
