package dev.sheaf.cli.internal.console;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Locale;
import java.util.Objects;

/** Formats counts and the causes of I/O errors for messages. */
public final class Words {
  private Words() {}

  public static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  /** As in "1 job" and "1,200 jobs". */
  public static String count(long value, String noun) {
    return number(value) + " " + noun + (value == 1 ? "" : noun.endsWith("ch") ? "es" : "s");
  }

  /** At most {@code width} characters, ending in dots if some are left out. */
  public static String cut(String text, int width) {
    return text.codePointCount(0, text.length()) <= width
        ? text
        : text.substring(0, text.offsetByCodePoints(0, width - 3)) + "...";
  }

  /** Why a file could not be used. Java's own message is often only the file's name. */
  public static String cause(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "no such file";
    }
    if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    String reason = e instanceof FileSystemException file ? file.getReason() : e.getMessage();
    return Objects.requireNonNullElse(reason, e.toString());
  }
}
