package dev.sheaf.protocol.internal.config;

/** A mistake in a configuration. The message names its line, its field and the cause. */
public final class ConfigFault extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int line;
  private final String field;

  ConfigFault(int line, String cause) {
    this(line, "", "", cause);
  }

  /** {@code within} is the entry or section in which {@code cause} is to be read. */
  ConfigFault(int line, String within, String field, String cause) {
    super(place(line, within) + cause, null, false, false);
    this.line = line;
    this.field = within.isEmpty() || field.isEmpty() ? within + field : within + "." + field;
  }

  /** Counted from 1. It is 0 if the mistake is in no one line. */
  public int line() {
    return line;
  }

  /** From the section down, as in {@code queues.push.rate}. Empty if no field is at fault. */
  public String field() {
    return field;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  private static String place(int line, String within) {
    if (line == 0) {
      return within.isEmpty() ? "" : within + ": ";
    }
    return "line " + line + (within.isEmpty() ? "" : ", in " + within) + ": ";
  }
}
