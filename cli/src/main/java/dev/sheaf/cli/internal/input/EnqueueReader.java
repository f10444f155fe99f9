package dev.sheaf.cli.internal.input;

import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Streams the JSON objects in a file: one a line, pretty-printed, run together, or in arrays, in
 * UTF-8, UTF-16 or UTF-32. Commas between objects are optional. Fields are not looked at.
 *
 * <p>An object is delivered as soon as its last byte arrives, and only one is held in memory. Every
 * other piece of text is part of a refusal, after which reading goes on at the next entry.
 */
public final class EnqueueReader {
  /** The largest entry, in bytes of UTF-8. */
  private static final int MAX_BYTES = 64 << 20;

  private static final long NO_ARRAY = 0;

  private final TextCursor cursor;
  private final int maxBytes;
  private long arrayLine = NO_ARRAY;

  /** Waits for the first bytes of the source, which the caller closes. */
  public EnqueueReader(InputStream source) throws IOException {
    this(source, MAX_BYTES);
  }

  EnqueueReader(InputStream source, int maxBytes) throws IOException {
    this.cursor = new TextCursor(source);
    this.maxBytes = maxBytes;
  }

  /** Waits for the next entry; null at the end of the input. */
  public @Nullable Entry next() throws IOException {
    for (int c = cursor.peek(0); c != TextCursor.END; c = cursor.peek(0)) {
      if (c == ',' || (c == '[' && !inArray())) {
        arrayLine = c == '[' ? cursor.line() : arrayLine;
        cursor.skipAsSpace();
      } else if (TextCursor.isBlank(c) || (c == ']' && inArray())) {
        arrayLine = c == ']' ? NO_ARRAY : arrayLine;
        cursor.skip(1);
      } else {
        return entry();
      }
    }
    if (!inArray()) {
      return null;
    }
    String cause = "the input ends inside the array that starts on line " + arrayLine;
    arrayLine = NO_ARRAY;
    return new Entry.Refusal(cursor.line(), cause + "; it may have been cut short");
  }

  private boolean inArray() {
    return arrayLine != NO_ARRAY;
  }

  private Entry entry() throws IOException {
    long line = cursor.line();
    Scan scan = Scan.entry(cursor, maxBytes);
    String cause = scan.problem();
    if (cause == null) {
      return new Entry.Value(line, cursor.take(scan.length()));
    }
    String text = cursor.arrived(0).subSequence(0, scan.length()).toString();
    long problemLine = line + (text + ".").lines().count() - 1;
    BrokenEntry broken = new BrokenEntry(cursor, maxBytes, inArray(), scan);
    broken.skip();
    if (broken.isCutShort()) {
      cause = "the object is not closed; it may have been cut short";
    } else if (problemLine != line) {
      cause += " on line " + problemLine;
    }
    if (broken.endLine() != line) {
      cause += " (lines " + line + " to " + broken.endLine() + " were skipped)";
    }
    if (inArray() && cursor.peek(0) == TextCursor.END) {
      arrayLine = NO_ARRAY;
      cause += "; nothing after it could be read";
    }
    return new Entry.Refusal(line, cause);
  }
}
