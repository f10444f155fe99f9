package dev.sheaf.protocol.internal.enqueue;

import dev.sheaf.protocol.internal.json.Utf8;

/** Why an enqueue is not accepted, in words that let its sender mend it. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The ordinals are part of format version 1. */
  public enum Kind {
    INVALID,
    TOO_LARGE,
    JQ
  }

  private final Kind kind;
  private final String field;

  /** {@code field} is empty when no one field is at fault. */
  public Refusal(Kind kind, String field, String message) {
    super(Utf8.cut(message, 2_000), null, false, false);
    this.kind = kind;
    this.field = Utf8.cut(field, Limits.NAME_BYTES);
  }

  /** The message is the field's name followed by {@code problem}. */
  public static Refusal of(String field, String problem) {
    return new Refusal(Kind.INVALID, field, field + " " + problem);
  }

  public Kind kind() {
    return kind;
  }

  public String field() {
    return field;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
