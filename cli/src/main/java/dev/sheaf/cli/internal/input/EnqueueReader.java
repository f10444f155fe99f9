package dev.sheaf.cli.internal.input;

import java.io.Closeable;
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
public final class EnqueueReader implements Closeable {
  /** The largest entry, in bytes of UTF-8. */
  public static final int MAX_BYTES = 64 << 20;

  private static final long NO_ARRAY = 0;
  private static final String ENCODED_TWICE =
      "expected a JSON object but found a string that holds one; unquote it, as with jq -r";

  private final InputStream source;
  private final TextCursor cursor;
  private final ValueScanner scanner;
  private long arrayLine = NO_ARRAY;

  public EnqueueReader(InputStream source) {
    this(source, MAX_BYTES);
  }

  EnqueueReader(InputStream source, int maxBytes) {
    this.source = source;
    this.cursor = new TextCursor(new Utf8Source(source));
    this.scanner = new ValueScanner(cursor, maxBytes);
  }

  /** Waits for the next entry; null at the end of the input. */
  public @Nullable Entry next() throws IOException {
    while (true) {
      int c = cursor.peek(0);
      if (c == TextCursor.END) {
        return endOfInput();
      } else if (c == ',') {
        cursor.skipMargin();
      } else if (c == '[' && !inArray()) {
        arrayLine = cursor.line();
        cursor.skipMargin();
      } else if (c == ']' && inArray()) {
        arrayLine = NO_ARRAY;
        cursor.skip(1);
      } else if (!cursor.skipBlank()) {
        return entry(c);
      }
    }
  }

  private boolean inArray() {
    return arrayLine != NO_ARRAY;
  }

  private @Nullable Entry endOfInput() {
    if (!inArray()) {
      return null;
    }
    String cause = "the input ends inside the array that starts on line " + arrayLine;
    arrayLine = NO_ARRAY;
    return new Entry.Refusal(cursor.line(), cause + "; it may have been cut short");
  }

  private Entry entry(int first) throws IOException {
    long line = cursor.line();
    try {
      if (first == '{') {
        int length = scanner.object();
        return new Entry.Value(line, cursor.take(length));
      }
      SyntaxFault notAnObject =
          first == '"' && cursor.peek(1) == '{'
              ? new SyntaxFault(SyntaxFault.Kind.BAD_TEXT, 0, ENCODED_TWICE)
              : scanner.expected(0, "a JSON object");
      int length = inArray() ? scanner.element() : 0;
      if (length == 0) {
        throw notAnObject;
      }
      cursor.skip(length);
      return new Entry.Refusal(line, notAnObject.problem());
    } catch (SyntaxFault fault) {
      return refuse(line, fault);
    }
  }

  private Entry refuse(long line, SyntaxFault fault) throws IOException {
    long faultLine = cursor.lineAt(fault.offset());
    long faultPosition = cursor.position() + fault.offset();
    BrokenEntry broken = new BrokenEntry(cursor, scanner, inArray(), fault);
    broken.skip();

    String cause = fault.problem();
    if (broken.endPosition() <= faultPosition && broken.isUnclosed() && !fault.isLimit()) {
      // The scanner took the next entries for a part of this one, and stumbled only there.
      cause = "the object is not closed; it may have been cut short";
    } else if (faultLine != line && !fault.isLimit()) {
      cause += " on line " + faultLine;
    }
    if (broken.endLine() != line) {
      cause += " (lines " + line + " to " + broken.endLine() + " were skipped)";
    }
    if (inArray() && broken.reachedEndOfInput()) {
      arrayLine = NO_ARRAY;
      cause += "; nothing after it could be read";
    }
    return new Entry.Refusal(line, cause);
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
