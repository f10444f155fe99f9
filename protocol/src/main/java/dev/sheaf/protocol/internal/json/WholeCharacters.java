package dev.sheaf.protocol.internal.json;

import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.json.PackageVersion;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import java.io.IOException;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;

/**
 * Writes a character such as an emoji as its four bytes of UTF-8, and not as two escapes. Keys,
 * size limits and the cuts of a list follow from those bytes, so a client must write the same as
 * the service, whichever Jackson it runs with.
 */
final class WholeCharacters extends JsonGeneratorDelegate {
  /** From this Jackson 2.x on, its own feature is known to write the same bytes as this class. */
  private static final int OWN_FEATURE_SINCE = 23;

  WholeCharacters(JsonGenerator escaping) {
    super(escaping, false);
  }

  /** For a factory whose generators write whole characters. */
  static JsonFactoryBuilder factoryBuilder() {
    JsonFactoryBuilder builder = new JsonFactoryBuilder();
    return PackageVersion.VERSION.getMinorVersion() >= OWN_FEATURE_SINCE
        ? builder.enable(JsonWriteFeature.valueOf("COMBINE_UNICODE_SURROGATES_IN_UTF8"))
        : builder.addDecorator((factory, generator) -> new WholeCharacters(generator));
  }

  @Override
  public void writeFieldName(String name) throws IOException {
    if (hasSurrogate(name)) {
      delegate.writeFieldName(new Quoted(name));
    } else {
      delegate.writeFieldName(name);
    }
  }

  @Override
  public void writeString(String text) throws IOException {
    if (text != null && hasSurrogate(text)) {
      delegate.writeString(new Quoted(text));
    } else {
      delegate.writeString(text);
    }
  }

  @Override
  public void writeString(char[] text, int offset, int length) throws IOException {
    if (hasSurrogate(CharBuffer.wrap(text, offset, length))) {
      delegate.writeString(new Quoted(new String(text, offset, length)));
    } else {
      delegate.writeString(text, offset, length);
    }
  }

  private static boolean hasSurrogate(CharSequence text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Text with the bytes that go between its quotes. Half of a pair has no UTF-8, and is escaped.
   */
  private static final class Quoted extends SerializedString {
    private static final long serialVersionUID = 1;

    Quoted(String text) {
      super(text);
      StringBuilder escaped = new StringBuilder();
      CharBuffer.wrap(JsonStringEncoder.getInstance().quoteAsString(text))
          .codePoints()
          .forEach(
              point -> {
                if (Character.getType(point) == Character.SURROGATE) {
                  escaped.append("\\u%04X".formatted(point));
                } else {
                  escaped.appendCodePoint(point);
                }
              });
      _quotedUTF8Ref = escaped.toString().getBytes(StandardCharsets.UTF_8);
    }
  }
}
