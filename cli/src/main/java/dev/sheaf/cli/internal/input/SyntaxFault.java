package dev.sheaf.cli.internal.input;

/** Why and where text stopped being JSON. It has no stack trace, since a file may hold millions. */
final class SyntaxFault extends Exception {
  private static final long serialVersionUID = 1L;

  /** What the scanner ran into. */
  enum Kind {
    BAD_TEXT,
    END_OF_INPUT,
    LIMIT
  }

  private final Kind kind;
  private final int offset;
  private final String problem;

  SyntaxFault(Kind kind, int offset, String problem) {
    super(problem, null, false, false);
    this.kind = kind;
    this.offset = offset;
    this.problem = problem;
  }

  /** In bytes from the cursor. */
  int offset() {
    return offset;
  }

  String problem() {
    return problem;
  }

  boolean isLimit() {
    return kind == Kind.LIMIT;
  }

  boolean isEndOfInput() {
    return kind == Kind.END_OF_INPUT;
  }
}
