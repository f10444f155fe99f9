package dev.sheaf.protocol.internal.enqueue;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.sheaf.protocol.internal.json.JsonFault;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Finds the enqueues in a record: one value, or the elements of one array. */
public final class RecordSplitter {
  /** Lenient, so that one element's excess is refused alone. The depth bounds the parser's heap. */
  private static final JsonFactory SKIMMER =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(50_000)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .build())
          .build();

  /** Where one enqueue lies in its record. */
  public record Span(int offset, int length) {}

  private RecordSplitter() {}

  /**
   * Refuses the whole record if it is a malformed or overlong array, or is known not to be JSON.
   */
  public static List<Span> split(byte[] record) {
    int prefix = Wrapping.prefixLength(record);
    int start = prefix;
    while (start < record.length && Character.isWhitespace(record[start])) {
      start++;
    }
    if (start == record.length || record[start] != '[') {
      if (start < record.length && record[start] != '{') {
        Wrapping.checkBytes(record, prefix, record.length - prefix);
      }
      return List.of(new Span(start, record.length - start));
    }
    int base = start;
    try {
      return JsonFault.guard(
          SKIMMER, record, base, record.length - base, parser -> elements(parser, base));
    } catch (JsonFault e) {
      Wrapping.checkBytes(record, prefix, record.length - prefix);
      throw EnqueueParser.malformed(e);
    }
  }

  /** The record that holds these enqueues, of which there is at least one. */
  public static byte[] join(List<byte[]> enqueues) {
    ByteBuffer array =
        ByteBuffer.allocate(1 + enqueues.stream().mapToInt(each -> each.length + 1).sum());
    for (byte[] enqueue : enqueues) {
      array.put((byte) (array.position() == 0 ? '[' : ',')).put(enqueue);
    }
    return array.put((byte) ']').array();
  }

  private static List<Span> elements(JsonParser parser, int base) throws IOException {
    List<Span> spans = new ArrayList<>();
    parser.nextToken();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      if (spans.size() == Limits.ENQUEUES_IN_RECORD) {
        throw new Refusal(
            Refusal.Kind.TOO_LARGE,
            "",
            "the record holds too many enqueues; the limit is " + Limits.ENQUEUES_IN_RECORD);
      }
      int from = (int) parser.currentTokenLocation().getByteOffset();
      parser.skipChildren().finishToken();
      spans.add(new Span(base + from, (int) parser.currentLocation().getByteOffset() - from));
    }
    if (parser.nextToken() != null) {
      throw new Refusal(Refusal.Kind.INVALID, "", "more follows the array of enqueues");
    }
    return spans;
  }
}
