package dev.sheaf.cli.internal.input;

/** One enqueue in a file, or one stretch of the file that could not be read. */
public sealed interface Entry {
  /** The line on which the entry starts, counting from 1. */
  long line();

  /** A well-formed JSON object in valid UTF-8, spelt exactly as in the file. */
  record Value(long line, byte[] json) implements Entry {}

  /** The cause is one line. It says how far the entry reached, if beyond its first line. */
  record Refusal(long line, String cause) implements Entry {}
}
