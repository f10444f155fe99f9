package dev.sheaf.engine.internal.fold.jq;

import java.util.ArrayList;
import java.util.List;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.internal.tree.literal.StringLiteral;
import net.thisptr.jackson.jq.internal.tree.matcher.PatternMatcher;
import net.thisptr.jackson.jq.internal.tree.matcher.matchers.ArrayMatcher;
import net.thisptr.jackson.jq.internal.tree.matcher.matchers.ObjectMatcher;
import net.thisptr.jackson.jq.internal.tree.matcher.matchers.ValueMatcher;

/** The pattern after {@code as}, with its key expressions guarded. */
final class Destructuring {
  private final List<String> variables = new ArrayList<>();
  private final PatternMatcher matcher;

  /** Complete once the constructor has returned, and so is read only at run time. */
  private int parts;

  Destructuring(MeteredTree guard, PatternMatcher pattern) throws JqException {
    matcher = rebuild(guard, pattern);
  }

  PatternMatcher matcher() {
    return matcher;
  }

  List<String> variables() {
    return variables;
  }

  /** Makes each output of a source, or of a key in the pattern, pay for one whole match. */
  Expression source(Expression source) {
    return (scope, in, path, out, asPath) ->
        new Metered(source, 2 + parts, parts).apply(scope, in, path, out, false);
  }

  private PatternMatcher rebuild(MeteredTree guard, PatternMatcher pattern) throws JqException {
    SyntaxNode fields = new SyntaxNode(pattern);
    parts++;
    if (pattern instanceof ValueMatcher) {
      variables.add("$" + fields.text("name"));
      return pattern;
    }
    if (pattern instanceof ArrayMatcher) {
      List<PatternMatcher> items = new ArrayList<>();
      for (PatternMatcher item : fields.<PatternMatcher>list("matchers")) {
        items.add(rebuild(guard, item));
      }
      return new ArrayMatcher(items);
    }
    List<ObjectMatcher.FieldMatcher> members = new ArrayList<>();
    for (ObjectMatcher.FieldMatcher member : fields.<ObjectMatcher.FieldMatcher>list("matchers")) {
      SyntaxNode f = new SyntaxNode(member);
      Expression name = f.expression("name");
      Expression key = source(Nodes.objectKey(guard.guard(name)));
      if (f.flag("dollar") && f.has("matcher")) {
        // {$a: pattern} binds both. jackson-jq's own way fails on a missing member.
        PatternMatcher whole = new ValueMatcher(((StringLiteral) name).value().textValue());
        members.add(new ObjectMatcher.FieldMatcher(false, key, rebuild(guard, whole)));
      }
      members.add(new ObjectMatcher.FieldMatcher(false, key, rebuild(guard, member.matcher())));
    }
    return new ObjectMatcher(members);
  }
}
