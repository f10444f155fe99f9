package dev.sheaf.engine.internal.fold.jq;

import dev.sheaf.protocol.internal.json.Json;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.internal.javacc.ExpressionParser;
import net.thisptr.jackson.jq.internal.javacc.ExpressionParserConstants;
import net.thisptr.jackson.jq.internal.javacc.ExpressionParserTokenManager;
import net.thisptr.jackson.jq.internal.javacc.ParseException;
import net.thisptr.jackson.jq.internal.javacc.SimpleCharStream;
import net.thisptr.jackson.jq.internal.javacc.Token;
import net.thisptr.jackson.jq.internal.javacc.TokenMgrError;

/** Parses with jackson-jq, and says where the text goes wrong. */
final class Syntax {
  private Syntax() {}

  static Expression parse(String source) throws JqException {
    Iterator<Token> tokens = Respelling.of(tokens(source)).iterator();
    ExpressionParser parser =
        new ExpressionParser(
            new ExpressionParserTokenManager(new SimpleCharStream(new StringReader(""))) {
              @Override
              public Token getNextToken() {
                return tokens.hasNext()
                    ? tokens.next()
                    : new Token(ExpressionParserConstants.EOF, "");
              }
            });
    try {
      return parser.Start();
    } catch (ParseException e) {
      throw unexpected(e.currentToken.next);
    } catch (IllegalStateException | IllegalArgumentException e) {
      // The parser's own checks: a binding or label without a body, a bad escape, a bad module.
      throw unexpected(parser.getToken(1));
    }
  }

  private static List<Token> tokens(String source) throws JqException {
    // The lexer takes a comment only up to a line break.
    SimpleCharStream text = new SimpleCharStream(new StringReader(source + "\n"));
    ExpressionParserTokenManager lexer = new ExpressionParserTokenManager(text);
    List<Token> tokens = new ArrayList<>();
    try {
      Token token;
      do {
        token = lexer.getNextToken();
        tokens.add(token);
      } while (token.kind != ExpressionParserConstants.EOF);
    } catch (TokenMgrError e) {
      throw new JqException(
          "syntax error: unexpected character" + at(text.getEndLine(), text.getEndColumn() + 1));
    } catch (IllegalStateException e) {
      throw new JqException(
          "syntax error: unexpected \")\"" + at(text.getEndLine(), text.getEndColumn()));
    }
    return tokens;
  }

  private static JqException unexpected(Token token) {
    if (token.image.isEmpty()) {
      return new JqException(
          "syntax error: the expression ends too early; is a bracket, quote or \"end\" missing?");
    }
    String shown = token.image.equals(Respelling.GROUP) ? "(" : token.image;
    return new JqException(
        "syntax error: unexpected " + Json.quote(shown) + at(token.beginLine, token.beginColumn));
  }

  private static String at(int line, int column) {
    return " at line " + line + ", column " + column;
  }
}
