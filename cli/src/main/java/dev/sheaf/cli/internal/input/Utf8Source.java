package dev.sheaf.cli.internal.input;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Gives a stream's text as UTF-8. UTF-16 and UTF-32 are known by their mark, or by the zero bytes
 * of the ASCII character that JSON starts with. Gzip and a schema registry's framing are named in
 * an exception. Anything else passes through untouched.
 */
final class Utf8Source {
  /** Stands for a unit that did not decode. No UTF-8 holds this byte, so its entry is refused. */
  private static final byte MALFORMED = (byte) 0xff;

  private static final int CHUNK = 8192;

  private final PushbackInputStream in;
  private final ByteBuffer raw = ByteBuffer.allocate(CHUNK);
  private final ByteBuffer converted = ByteBuffer.allocate(2 * CHUNK).limit(0);
  private @Nullable CharsetDecoder decoder;
  private boolean started;
  private boolean ended;

  Utf8Source(InputStream in) {
    this.in = new PushbackInputStream(in, 4);
  }

  String encoding() {
    return decoder == null ? "UTF-8" : decoder.charset().name();
  }

  /** Whether a read would not have to wait. */
  boolean isReady() {
    try {
      return converted.hasRemaining() || in.available() >= (decoder == null ? 1 : 2);
    } catch (IOException e) {
      // A named pipe that was opened as a file cannot tell. A real fault shows at the next read.
      return false;
    }
  }

  /** Waits for some bytes, never for all of them; -1 at the end. */
  int read(byte[] into, int offset, int length) throws IOException {
    if (!started) {
      started = true;
      decoder = detect();
    }
    if (decoder == null) {
      return in.read(into, offset, length);
    }
    while (!converted.hasRemaining()) {
      if (ended) {
        return -1;
      }
      convert(decoder);
    }
    int count = Math.min(length, converted.remaining());
    converted.get(into, offset, count);
    return count;
  }

  private @Nullable CharsetDecoder detect() throws IOException {
    byte[] head = new byte[4];
    int count = in.readNBytes(head, 0, 2);
    boolean little = head[1] == 0 || (head[0] == (byte) 0xff && head[1] == (byte) 0xfe);
    boolean big = head[0] == 0 || (head[0] == (byte) 0xfe && head[1] == (byte) 0xff);
    String name = null;
    if (head[0] == 0x1f && head[1] == (byte) 0x8b) {
      throw new IOException("it is compressed with gzip; uncompress it first, as with zcat");
    } else if (count == 2 && little && big) {
      count += in.readNBytes(head, 2, 2);
      int first = ByteBuffer.wrap(head).getInt();
      if (first != 0xfeff && (first == 0 || first > 0x7f)) {
        throw new IOException("it is binary, as records in a schema registry's framing are");
      }
      name = "UTF-32BE";
    } else if (count == 2 && little) {
      count += in.readNBytes(head, 2, 2);
      name = count == 4 && head[2] == 0 && head[3] == 0 ? "UTF-32LE" : "UTF-16LE";
    } else if (count == 2 && big) {
      name = "UTF-16BE";
    }
    in.unread(head, 0, count);
    return name == null ? null : Charset.forName(name).newDecoder();
  }

  private void convert(CharsetDecoder from) throws IOException {
    // A single byte first: a longer read would wait for more while pushed-back bytes are at hand.
    int count = in.read(raw.array(), raw.position(), isReady() ? raw.remaining() : 1);
    ended = count < 0;
    raw.position(raw.position() + Math.max(count, 0)).flip();
    converted.clear();
    CharBuffer chars = CharBuffer.allocate(raw.remaining() + 1);
    int unit = from.charset().name().startsWith("UTF-16") ? 2 : 4;
    CoderResult result;
    do {
      result = from.decode(raw, chars.clear(), ended);
      encode(chars.flip());
      if (result.isError()) {
        converted.put(MALFORMED);
        raw.position(Math.min(raw.limit(), raw.position() + unit));
      }
    } while (result.isError());
    raw.compact();
    converted.flip();
  }

  private void encode(CharBuffer chars) {
    // The UTF-32 decoder lets lone surrogates through.
    while (StandardCharsets.UTF_8.newEncoder().encode(chars, converted, true).isError()) {
      converted.put(MALFORMED);
      chars.get();
    }
  }
}
