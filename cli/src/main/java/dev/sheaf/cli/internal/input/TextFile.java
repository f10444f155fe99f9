package dev.sheaf.cli.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.ByteSourceJsonBootstrapper;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;

/** Text in UTF-8, UTF-16 or UTF-32 that starts with an ASCII character. Jackson tells which. */
public final class TextFile {
  private TextFile() {}

  /** Needs the first four bytes. Refuses the binary files that are mistaken for enqueues. */
  static Charset charsetOf(byte[] start) throws IOException {
    IOContext context = new IOContext(null, null, null, null, ContentReference.unknown(), false);
    Charset charset =
        Charset.forName(
            new ByteSourceJsonBootstrapper(context, start, 0, start.length)
                .detectEncoding()
                .getJavaName());
    if (start.length > 1 && start[0] == 0x1f && start[1] == (byte) 0x8b) {
      throw new IOException("it is compressed with gzip; uncompress it first, as with zcat");
    }
    // The framing starts with zero bytes, as UTF-32 does, but not with an ASCII character.
    if (charset.name().equals("UTF-32BE")
        && !new String(start, 0, 4, charset).matches("[\1-\177]?")) {
      throw new IOException("it is binary, as records in a schema registry's framing are");
    }
    return charset;
  }

  /** All of a small file. One that is not UTF-16, UTF-32 or valid UTF-8 is in {@code otherwise}. */
  public static String read(Path file, Charset otherwise) throws IOException {
    byte[] all = Files.readAllBytes(file);
    Charset charset = charsetOf(all);
    String text;
    try {
      text = charset.newDecoder().decode(ByteBuffer.wrap(all)).toString();
    } catch (CharacterCodingException e) {
      if (!charset.equals(UTF_8)) {
        throw new IOException("it is not valid " + charset, e);
      }
      text = new String(all, otherwise);
    }
    return text.replaceFirst("^\uFEFF", "");
  }
}
