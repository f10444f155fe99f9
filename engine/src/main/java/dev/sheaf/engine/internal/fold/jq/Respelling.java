package dev.sheaf.engine.internal.fold.jq;

import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.CLOSE_BRACE;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.CLOSE_BRACKET;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.CLOSE_PAR;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.COLON;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.COMMA;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.DEFAULT_EQUAL;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.DOLLAR;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.DOT;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.EOF;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.FLOAT_LITERAL;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.IDENTIFIER;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.IDENTIFIER_AFTER_DOT;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.INTEGER_LITERAL;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.KEYWORD_AS;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.KEYWORD_CATCH;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.KEYWORD_DEF;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.KEYWORD_ELIF;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.KEYWORD_ELSE;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.KEYWORD_END;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.KEYWORD_FOREACH;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.KEYWORD_IF;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.KEYWORD_MODULE;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.KEYWORD_REDUCE;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.KEYWORD_THEN;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.KEYWORD_TRY;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.OPEN_BRACE;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.OPEN_BRACKET;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.OPEN_INTERP;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.OPEN_PAR;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.OP_AND;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.PIPE;
import static net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants.SEMICOLON;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import net.thisptr.jackson.jq.internal.javacc.Token;

/**
 * Rewrites tokens so that jackson-jq's grammar reads them as jq's does.
 *
 * <ul>
 *   <li>A number becomes a call named by its digits, which are otherwise rounded to a double.
 *   <li>Parentheses become a call of {@link #GROUP}, so that the tree shows where they were.
 *   <li>{@code if} gets its optional {@code else}.
 *   <li>{@code try} gets its optional {@code catch}; without one it would swallow the whole pipe.
 *   <li>An object loses a comma at its end.
 *   <li>What follows a {@code def} is grouped, so that the function reaches all of it.
 * </ul>
 */
final class Respelling {
  static final String GROUP = "(group)";
  static final String NOTHING = "(nothing)";

  private static final int MAX_OPEN = 100;
  private static final Set<Integer> CLOSERS =
      Set.of(
          CLOSE_PAR,
          CLOSE_BRACKET,
          CLOSE_BRACE,
          SEMICOLON,
          KEYWORD_THEN,
          KEYWORD_ELIF,
          KEYWORD_ELSE,
          KEYWORD_END,
          EOF);

  /** The constructs that are open, innermost first, each by the kind of its latest keyword. */
  private final Deque<Integer> open = new ArrayDeque<>();

  private final List<Token> out = new ArrayList<>();
  private int previous = EOF;

  private Respelling() {}

  static List<Token> of(List<Token> tokens) throws JqException {
    Respelling respelling = new Respelling();
    for (Token token : tokens) {
      respelling.accept(token);
    }
    return respelling.out;
  }

  private void accept(Token token) throws JqException {
    boolean atKey = inside(OPEN_BRACE) && (previous == OPEN_BRACE || previous == COMMA);
    boolean keyword = token.kind >= KEYWORD_IF && token.kind <= KEYWORD_MODULE;
    boolean number = token.kind == INTEGER_LITERAL || token.kind == FLOAT_LITERAL;
    if ((keyword && (atKey || previous == DOLLAR))
        || (number && !atKey && previous != DOLLAR && previous != KEYWORD_DEF)) {
      token.kind = IDENTIFIER;
    }
    closeImplied(token);
    boolean afterName =
        previous == IDENTIFIER || previous == CLOSE_BRACKET || previous == CLOSE_BRACE;
    if (token.kind == OPEN_PAR && !atKey && !afterName) {
      insert(IDENTIFIER, GROUP, token);
    } else if (token.kind == KEYWORD_END && inside(KEYWORD_IF)) {
      insert(KEYWORD_ELSE, "end", token);
      insert(DOT, "end", token);
    } else if (token.kind == OPEN_BRACKET && previous == DOT && followsAccess()) {
      out.remove(out.size() - 1);
    } else if (token.kind == CLOSE_BRACE
        && atKey
        && previous == COMMA
        && out.get(out.size() - 2).kind != OPEN_BRACE) {
      out.remove(out.size() - 1);
    }
    out.add(token);
    track(token);
    previous = token.kind;
    if (open.size() > MAX_OPEN) {
      throw new JqException("brackets and definitions are nested more than " + MAX_OPEN + " deep");
    }
  }

  /** Whether the dot just seen is the needless one of {@code .a.[0]}. */
  private boolean followsAccess() {
    int kind = out.size() < 2 ? EOF : out.get(out.size() - 2).kind;
    return kind == IDENTIFIER_AFTER_DOT || kind == CLOSE_BRACKET;
  }

  private void closeImplied(Token token) {
    int kind = token.kind;
    boolean closer = CLOSERS.contains(kind);
    boolean operator = kind >= OP_AND && kind <= DEFAULT_EQUAL && previous != KEYWORD_TRY;
    boolean endsTerm =
        closer || operator || kind == PIPE || kind == COMMA || kind == COLON || kind == KEYWORD_AS;
    while ((endsTerm && inside(KEYWORD_TRY)) || (closer && inside(SEMICOLON))) {
      if (open.pop() == KEYWORD_TRY) {
        insert(KEYWORD_CATCH, token.image, token);
        insert(IDENTIFIER, NOTHING, token);
      } else {
        insert(CLOSE_PAR, token.image, token);
      }
    }
  }

  private void track(Token token) {
    switch (token.kind) {
      case OPEN_PAR, OPEN_INTERP, OPEN_BRACKET, OPEN_BRACE, KEYWORD_IF, KEYWORD_TRY, KEYWORD_DEF ->
          open.push(token.kind);
      case KEYWORD_REDUCE, KEYWORD_FOREACH -> open.push(KEYWORD_REDUCE);
      case CLOSE_PAR, CLOSE_BRACKET, CLOSE_BRACE, KEYWORD_END -> open.poll();
      case KEYWORD_AS -> close(KEYWORD_REDUCE);
      case KEYWORD_CATCH -> close(KEYWORD_TRY);
      case KEYWORD_ELSE -> {
        close(KEYWORD_IF);
        open.push(KEYWORD_ELSE);
      }
      case SEMICOLON -> {
        if (inside(KEYWORD_DEF)) {
          open.pop();
          open.push(SEMICOLON);
          insert(IDENTIFIER, GROUP, token);
          insert(OPEN_PAR, token.image, token);
        }
      }
      default -> {}
    }
  }

  private void close(int kind) {
    if (inside(kind)) {
      open.pop();
    }
  }

  private boolean inside(int kind) {
    return !open.isEmpty() && open.getFirst() == kind;
  }

  private void insert(int kind, String image, Token at) {
    Token token = new Token(kind, image);
    token.beginLine = at.beginLine;
    token.beginColumn = at.beginColumn;
    out.add(token);
  }
}
