package dev.sheaf.proof.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.protocol.internal.enqueue.DerivedKey;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.JsonPath;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;

/** Any text is refused, or is a path whose canonical spelling means the same. */
public final class PathTarget {
  private PathTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    JsonPath path;
    try {
      path = DerivedKey.path("path", new String(input, StandardCharsets.UTF_8));
    } catch (Refusal refusal) {
      assertThat(refusal.getMessage()).startsWith("path ").doesNotContain("\n");
      return;
    }
    assertThat(JsonPath.parse(path.toString())).isEqualTo(path);
  }

  static List<byte[]> seeds() {
    return Stream.of(
            ".", ".a.b_1", ".items[0][12]", ".[\"odd.key\"].\"\\u00e9\\n\"", ".a[]", ".[-1]")
        .map(OneShard::utf8)
        .toList();
  }
}
