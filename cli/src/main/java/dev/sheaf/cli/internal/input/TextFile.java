package dev.sheaf.cli.internal.input;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a small file that starts with an ASCII character, in the encodings that enqueues have. */
public final class TextFile {
  private TextFile() {}

  /**
   * The text, without a byte-order mark.
   *
   * @param otherwise decodes a file that is not UTF-16, UTF-32 or valid UTF-8
   */
  public static String read(Path file, Charset otherwise) throws IOException {
    Utf8Source source = new Utf8Source(new ByteArrayInputStream(Files.readAllBytes(file)));
    return decode(source, otherwise).replaceFirst("^\uFEFF", "");
  }

  private static String decode(Utf8Source source, Charset otherwise) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    byte[] chunk = new byte[8192];
    for (int count = 0; count >= 0; count = source.read(chunk, 0, chunk.length)) {
      bytes.write(chunk, 0, count);
    }
    try {
      ByteBuffer utf8 = ByteBuffer.wrap(bytes.toByteArray());
      return StandardCharsets.UTF_8.newDecoder().decode(utf8).toString();
    } catch (CharacterCodingException e) {
      if (!source.encoding().equals("UTF-8")) {
        throw new IOException("it is not valid " + source.encoding(), e);
      }
      return bytes.toString(otherwise);
    }
  }
}
