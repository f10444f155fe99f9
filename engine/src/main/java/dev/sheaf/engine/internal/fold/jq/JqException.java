package dev.sheaf.engine.internal.fold.jq;

import dev.sheaf.protocol.internal.json.Utf8;

/** Why an expression cannot be compiled or run, in one short line. */
public final class JqException extends Exception {
  private static final long serialVersionUID = 1L;
  private static final int MAX_BYTES = 300;

  JqException(String message) {
    super(oneLine(message), null, false, false);
  }

  private static String oneLine(String message) {
    return Utf8.shorten(message, MAX_BYTES).replaceAll("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}]", " ");
  }
}
