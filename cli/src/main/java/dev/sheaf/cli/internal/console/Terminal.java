package dev.sheaf.cli.internal.console;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A command's three streams. Data goes to standard output and all else to standard error, both as
 * UTF-8 and a whole line at a time, so threads may share it.
 */
public final class Terminal {
  private final InputStream in;
  private final OutputStream out;
  private final PrintStream err;
  private final String terminals;
  private final Object statusLock = new Object();
  private int statusLength;

  /** {@code terminals} has the digit of each of the streams 0, 1 and 2 that is a terminal. */
  public Terminal(InputStream in, OutputStream out, OutputStream err, String terminals) {
    this.in = in;
    this.out = out;
    this.err = new PrintStream(err, true, StandardCharsets.UTF_8);
    this.terminals = terminals;
  }

  public static Terminal system() {
    // System.out hides write errors. Whatever a library prints there is not data.
    System.setOut(System.err);
    // Java cannot tell which streams are terminals, so the start script does.
    String terminals = System.getProperty("sheaf.terminals", "");
    return new Terminal(System.in, new FileOutputStream(FileDescriptor.out), System.err, terminals);
  }

  public InputStream in() {
    return in;
  }

  /** Whether a person can see a question and answer it. */
  public boolean isInteractive() {
    return terminals.contains("0") && terminals.contains("2");
  }

  /** Asks a question, and returns whether the answer was yes. */
  public boolean confirm(String question) throws IOException {
    err.print(safe(question) + " [y/N] ");
    err.flush();
    String answer =
        new java.io.BufferedReader(new java.io.InputStreamReader(in, StandardCharsets.UTF_8))
            .readLine();
    return answer != null && answer.strip().matches("(?i)y|yes");
  }

  /** Shows progress, on a terminal only, until the next status or line replaces it. */
  public void status(String text) {
    synchronized (statusLock) {
      if (terminals.contains("2") && (statusLength > 0 || !text.isEmpty())) {
        String shown = safe(text);
        err.print("\r" + " ".repeat(statusLength) + "\r" + shown);
        err.flush();
        statusLength = shown.length();
      }
    }
  }

  /** Like {@link #print(String)} for each line, in one write. */
  public void print(List<String> lines) throws OutputFailure {
    if (!lines.isEmpty()) {
      String text = lines.stream().map(Terminal::safe).collect(Collectors.joining("\n"));
      printExactly(text.getBytes(StandardCharsets.UTF_8));
    }
  }

  /** Writes one line of data, made {@link #safe}. Compact JSON keeps its meaning. */
  public void print(String line) throws OutputFailure {
    printExactly(safe(line).getBytes(StandardCharsets.UTF_8));
  }

  /** Writes bytes and a newline. Once it returns, the operating system has them. */
  public void printExactly(byte[] utf8) throws OutputFailure {
    byte[] line = Arrays.copyOf(utf8, utf8.length + 1);
    line[utf8.length] = '\n';
    passOutput(line);
  }

  /** Passes on another program's standard error, unchanged. */
  public void passError(byte[] bytes) {
    err.write(bytes, 0, bytes.length);
  }

  /** Passes on another program's standard output, unchanged. */
  public synchronized void passOutput(byte[] bytes) throws OutputFailure {
    if (terminals.contains("1")) {
      status("");
    }
    try {
      out.write(bytes);
      out.flush();
    } catch (IOException e) {
      throw new OutputFailure(e);
    }
  }

  /** Writes one line, made {@link #safe}, to standard error. */
  public void note(String line) {
    status("");
    err.print(safe(line) + "\n");
  }

  /** Writes {@code sheaf: cause} to standard error. */
  public void error(String cause) {
    note("sheaf: " + cause);
  }

  /** Writes several lines, such as a stack trace, to standard error. */
  public void detail(String lines) {
    err.print(indented(lines));
  }

  public PrintWriter helpWriter() {
    return new PrintWriter(out, true, StandardCharsets.UTF_8);
  }

  /**
   * Escapes, as JSON does, every character that could end a line, command a terminal or reorder the
   * text around it.
   */
  public static String safe(String text) {
    StringBuilder safe = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\n' || c == '\r' || c == '\t') {
        safe.append(c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t");
      } else if (Character.isISOControl(c) || breaksOrReorders(c)) {
        safe.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        safe.append(c);
      }
    }
    return safe.toString();
  }

  /** Each line made safe and indented, so that none can pass for a message of its own. */
  public static String indented(String lines) {
    return lines
        .lines()
        .map(line -> "    " + safe(line.replace("\t", "  ")) + "\n")
        .collect(Collectors.joining());
  }

  private static boolean breaksOrReorders(char c) {
    return (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
  }

  /** Standard output took no more: its reader has gone, or its disk is full. */
  public static final class OutputFailure extends IOException {
    private static final long serialVersionUID = 1L;

    OutputFailure(IOException cause) {
      super("cannot write to standard output: " + cause.getMessage(), cause);
    }

    public boolean readerHasGone() {
      return String.valueOf(getMessage()).contains("Broken pipe");
    }
  }
}
