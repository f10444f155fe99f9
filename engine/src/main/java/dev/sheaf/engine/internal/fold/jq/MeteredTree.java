package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.protocol.internal.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.Versions;
import net.thisptr.jackson.jq.internal.misc.Pair;
import net.thisptr.jackson.jq.internal.tree.ArrayConstruction;
import net.thisptr.jackson.jq.internal.tree.AssignPipeComponent;
import net.thisptr.jackson.jq.internal.tree.Conditional;
import net.thisptr.jackson.jq.internal.tree.FieldConstruction;
import net.thisptr.jackson.jq.internal.tree.ForeachExpression;
import net.thisptr.jackson.jq.internal.tree.FormattingFilter;
import net.thisptr.jackson.jq.internal.tree.FunctionCall;
import net.thisptr.jackson.jq.internal.tree.FunctionDefinition;
import net.thisptr.jackson.jq.internal.tree.JsonQueryKeyFieldConstruction;
import net.thisptr.jackson.jq.internal.tree.LabelPipeComponent;
import net.thisptr.jackson.jq.internal.tree.ObjectConstruction;
import net.thisptr.jackson.jq.internal.tree.PipeComponent;
import net.thisptr.jackson.jq.internal.tree.PipedQuery;
import net.thisptr.jackson.jq.internal.tree.ReduceExpression;
import net.thisptr.jackson.jq.internal.tree.ThisObject;
import net.thisptr.jackson.jq.internal.tree.TransformPipeComponent;
import net.thisptr.jackson.jq.internal.tree.Tuple;
import net.thisptr.jackson.jq.internal.tree.VariableAccess;
import net.thisptr.jackson.jq.internal.tree.VariableKeyFieldConstruction;
import net.thisptr.jackson.jq.internal.tree.binaryop.AlternativeOperatorExpression;
import net.thisptr.jackson.jq.internal.tree.binaryop.BinaryOperatorExpression;
import net.thisptr.jackson.jq.internal.tree.binaryop.BooleanAndExpression;
import net.thisptr.jackson.jq.internal.tree.binaryop.BooleanOrExpression;
import net.thisptr.jackson.jq.internal.tree.literal.StringLiteral;
import net.thisptr.jackson.jq.internal.tree.matcher.PatternMatcher;

/**
 * Rebuilds jackson-jq's syntax tree with every node {@link Metered} and every name checked. A kind
 * of node that is not listed here is refused, so nothing runs unmetered.
 */
final class MeteredTree {
  private static final int MAX_TREE_DEPTH = 300;
  private static final int MAX_PARAMETERS = 10;
  private static final Expression INPUT = new ThisObject();

  private final NamesInScope names;
  private final int depth;
  private final Whole whole;

  /**
   * What all nodes of one expression share.
   *
   * @param prelude the functions of the outermost scope
   * @param variablesRead gains the name of each variable that the expression reads
   */
  record Whole(JqUse use, Set<String> prelude, Set<String> variablesRead) {}

  MeteredTree(NamesInScope names, Whole whole) {
    this(names, whole, 0);
  }

  private MeteredTree(NamesInScope names, Whole whole, int depth) {
    this.names = names;
    this.whole = whole;
    this.depth = depth;
  }

  Expression guard(Expression node) throws JqException {
    if (depth > MAX_TREE_DEPTH) {
      throw new JqException("the expression chains more than " + MAX_TREE_DEPTH + " operations");
    }
    Expression rebuilt = within(names).rebuild(node, new SyntaxNode(node));
    return rebuilt instanceof Metered ? rebuilt : new Metered(rebuilt, 1);
  }

  MeteredTree binding(List<String> more) {
    return within(names.withAll(more));
  }

  /** Gives a node that adds the function to the scope in which it is applied. */
  Expression function(SyntaxNode definition) throws JqException {
    List<String> parameters = definition.list("args");
    if (parameters.size() > MAX_PARAMETERS) {
      throw new JqException("a function may have at most " + MAX_PARAMETERS + " parameters");
    }
    MeteredTree inner =
        within(names.with(signature(definition)))
            .binding(parameters.stream().map(p -> p.startsWith("$") ? p : p + "/0").toList());
    int weight =
        1 + String.join("", parameters).length() / 32 + signature(definition).length() / 32;
    Expression body = new Metered(inner.guard(definition.expression("body")), weight);
    return new FunctionDefinition(definition.text("fname"), parameters, body);
  }

  static String signature(SyntaxNode definition) {
    return definition.text("fname") + "/" + definition.list("args").size();
  }

  private MeteredTree within(NamesInScope inner) {
    return new MeteredTree(inner, whole, depth + 1);
  }

  private Expression child(SyntaxNode node, String name) throws JqException {
    return guard(node.expression(name));
  }

  private List<Expression> all(List<Expression> nodes) throws JqException {
    List<Expression> guarded = new ArrayList<>();
    for (Expression node : nodes) {
      guarded.add(guard(node));
    }
    return guarded;
  }

  private Expression rebuild(Expression node, SyntaxNode f) throws JqException {
    return switch (node.getClass().getSimpleName()) {
      case "ThisObject", "NullLiteral", "BooleanLiteral", "StringLiteral" -> node;
      case "RecursionOperator" -> call("recurse", List.of());
      case "VariableAccess" -> variable(qualified(f));
      case "FunctionCall" -> call(qualified(f), f.list("args"));
      case "FormattingFilter" -> call("@" + f.text("name"), List.of());
      case "BreakExpression" -> leave("break $" + f.text("name"));
      case "Tuple" -> new Tuple(all(f.list("qs")));
      case "PipedQuery" -> pipe(f.list("components"));
      case "SemicolonOperator" -> definition(f.list("qs"));
      case "Conditional" -> conditional(f);
      case "ReduceExpression", "ForeachExpression" -> loop(f);
      case "TryCatch", "Question" ->
          Nodes.attempt(child(f, "tryExpr"), f.has("catchExpr") ? child(f, "catchExpr") : null);
      case "NegativeExpression" -> Nodes.negation(child(f, "value"));
      case "ArrayConstruction" ->
          new Metered(new ArrayConstruction(f.has("q") ? child(f, "q") : null), 2);
      case "ObjectConstruction" -> object(f.list("fields"));
      case "StringInterpolation" -> interpolation(f);
      case "IdentifierFieldAccess" ->
          Nodes.index(target(f), TextNode.valueOf(f.text("field")), f.flag("permissive"));
      case "StringFieldAccess" -> Nodes.index(target(f), child(f, "field"), f.flag("permissive"));
      case "BracketFieldAccess" -> Nodes.index(target(f), bracketKey(f), f.flag("permissive"));
      case "BracketExtractFieldAccess" -> Nodes.iteration(target(f), f.flag("permissive"));
      default -> {
        if (!(node instanceof BinaryOperatorExpression)) {
          throw new JqException("modules (import, include, module) are not available");
        }
        yield binary(f.text("image"), f.expression("lhs"), f.expression("rhs"));
      }
    };
  }

  private static String qualified(SyntaxNode node) {
    return (node.has("moduleName") ? node.text("moduleName") + "::" : "") + node.text("name");
  }

  private Expression target(SyntaxNode access) throws JqException {
    return access.get("target") instanceof ThisObject ? INPUT : child(access, "target");
  }

  private Expression bracketKey(SyntaxNode access) throws JqException {
    Expression start = child(access, "startExpr");
    return access.flag("isRange")
        ? Nodes.binary((end, from) -> Access.sliceKey(from, end), child(access, "endExpr"), start)
        : start;
  }

  private Expression variable(String name) throws JqException {
    if (!names.has("$" + name)) {
      throw new JqException("$" + name + " is not defined; " + whole.use().variablesAdvice);
    }
    whole.variablesRead().add(name);
    return new Metered(new VariableAccess(null, name), names.lookup(name));
  }

  private Expression leave(String breakName) throws JqException {
    if (!names.has(breakName)) {
      throw new JqException(breakName + " has no label around it");
    }
    return scoped(breakName, List.of());
  }

  private Expression call(String name, List<Expression> args) throws JqException {
    if (name.equals(Respelling.GROUP)) {
      if (args.size() != 1) {
        throw new JqException("syntax error: parentheses must hold one expression");
      }
      return guard(args.get(0));
    }
    if (args.isEmpty() && (Character.isDigit(name.charAt(0)) || name.charAt(0) == '.')) {
      JsonNode number = Numbers.parse(name);
      if (number == null) {
        throw new JqException("the number " + Json.quote(name) + " is too long or too large");
      }
      return Nodes.constant(number);
    }
    String signature = name + "/" + args.size();
    if (!names.has(signature)) {
      RegexBuiltins.checkLiteral(name, args);
    }
    if (names.has(signature) || whole.prelude().contains(signature)) {
      return scoped(name, all(args));
    }
    return Builtins.call(name.equals(Respelling.NOTHING) ? "empty" : name, all(args), whole.use());
  }

  private Expression scoped(String name, List<Expression> args) {
    int weight = 1 + 2 * names.lookup(name) + args.size();
    return new Metered(
        new FunctionCall(null, name, args, Versions.JQ_1_7), weight, 3 + args.size());
  }

  private Expression definition(List<Expression> parts) throws JqException {
    SyntaxNode definition = new SyntaxNode(parts.get(0));
    String signature = signature(definition);
    Expression rest = within(names.with(signature)).guard(parts.get(1));
    return new Metered(Nodes.definition(function(definition), rest), 2 + signature.length() / 32);
  }

  private Expression pipe(List<PipeComponent> parts) throws JqException {
    PipeComponent head = parts.get(0);
    List<PipeComponent> tail = parts.subList(1, parts.size());
    if (head instanceof LabelPipeComponent label) {
      String breakName = "break $" + label.name;
      Expression body = within(names.with(breakName)).pipe(tail);
      return new Metered(Nodes.label(breakName, body), 3 + breakName.length() / 32);
    }
    if (head instanceof AssignPipeComponent binding) {
      return bind(binding, tail);
    }
    Expression first = guard(((TransformPipeComponent) head).expr);
    return tail.isEmpty() ? first : then(first, within(names).pipe(tail));
  }

  private Expression bind(AssignPipeComponent binding, List<PipeComponent> body)
      throws JqException {
    if (binding.expr instanceof Tuple tuple) {
      // In jq, "a, b as $x | c" binds only b.
      int last = tuple.qs.size() - 1;
      List<Expression> parts = all(tuple.qs.subList(0, last));
      parts.add(bind(new AssignPipeComponent(tuple.qs.get(last), binding.matcher), body));
      return new Tuple(parts);
    }
    Destructuring pattern = new Destructuring(this, binding.matcher);
    Expression bound =
        new PipedQuery(
            List.of(
                new AssignPipeComponent(pattern.source(guard(binding.expr)), pattern.matcher()),
                new TransformPipeComponent(binding(pattern.variables()).pipe(body))));
    return new Metered(bound, 3, 2);
  }

  private static Expression then(Expression first, Expression second) {
    return (scope, in, path, out, asPath) ->
        first.apply(
            scope, in, path, (value, at) -> second.apply(scope, value, at, out, false), false);
  }

  private Expression conditional(SyntaxNode node) throws JqException {
    List<Pair<Expression, Expression>> branches = new ArrayList<>();
    for (Pair<Expression, Expression> branch :
        node.<Pair<Expression, Expression>>list("switches")) {
      branches.add(Pair.of(guard(branch._1), guard(branch._2)));
    }
    return new Conditional(branches, child(node, "otherwise"));
  }

  private Expression loop(SyntaxNode node) throws JqException {
    Destructuring pattern = new Destructuring(this, (PatternMatcher) node.get("matcher"));
    MeteredTree inner = binding(pattern.variables());
    Expression source = pattern.source(child(node, "iterExpr"));
    Expression start = child(node, "initExpr");
    if (node.node() instanceof ReduceExpression) {
      return new ReduceExpression(
          pattern.matcher(), start, inner.child(node, "reduceExpr"), source);
    }
    Expression extract = node.has("extractExpr") ? inner.child(node, "extractExpr") : null;
    return Nodes.withoutPath(
        new ForeachExpression(
            pattern.matcher(), start, inner.child(node, "updateExpr"), extract, source));
  }

  private Expression object(List<FieldConstruction> members) throws JqException {
    ObjectConstruction object = new ObjectConstruction();
    List<WideObject.Member> all = new ArrayList<>();
    int weight = 3;
    for (FieldConstruction member : members) {
      SyntaxNode f = new SyntaxNode(member);
      Expression key;
      Expression value;
      if (member instanceof VariableKeyFieldConstruction) {
        key = new StringLiteral(f.text("name"));
        value = variable(f.text("name"));
      } else {
        key = f.get("key") instanceof String name ? new StringLiteral(name) : child(f, "key");
        value = f.has("value") ? child(f, "value") : new Metered(Nodes.index(INPUT, key, false), 1);
      }
      object.add(new JsonQueryKeyFieldConstruction(new Metered(Nodes.objectKey(key), 1, 2), value));
      all.add(new WideObject.Member(key, value));
      weight++;
    }
    return new Metered(all.size() > WideObject.NARROW ? new WideObject(all) : object, weight);
  }

  /** A string with interpolations is the sum of its parts. */
  private Expression interpolation(SyntaxNode node) throws JqException {
    Expression format =
        node.has("formatter")
            ? child(node, "formatter")
            : guard(new FormattingFilter("text", Versions.JQ_1_7));
    String template = node.text("template");
    List<Pair<Integer, Expression>> holes = node.list("interpolations");
    Expression text =
        new StringLiteral(
            template.substring(0, holes.isEmpty() ? template.length() : holes.get(0)._1));
    for (int i = 0; i < holes.size(); i++) {
      int end = i + 1 < holes.size() ? holes.get(i + 1)._1 : template.length();
      JsonNode after = TextNode.valueOf(template.substring(holes.get(i)._1, end));
      Expression hole = then(guard(holes.get(i)._2), format);
      text =
          new Metered(Nodes.binary((a, b) -> Operators.sum(List.of(a, b, after)), text, hole), 1);
    }
    return text;
  }

  private Expression binary(String symbol, Expression left, Expression right) throws JqException {
    boolean assigns = symbol.endsWith("=") && !Set.of("==", "!=", "<=", ">=").contains(symbol);
    // In jq, assignment binds tighter than "//"; in jackson-jq it is the other way round.
    if (assigns && right instanceof AlternativeOperatorExpression) {
      SyntaxNode or = new SyntaxNode(right);
      return new Metered(
          new AlternativeOperatorExpression(
              binary(symbol, left, or.expression("lhs")), child(or, "rhs")),
          1);
    }
    if (assigns && left instanceof AlternativeOperatorExpression) {
      SyntaxNode or = new SyntaxNode(left);
      return new Metered(
          new AlternativeOperatorExpression(
              child(or, "lhs"), binary(symbol, or.expression("rhs"), right)),
          1);
    }
    Expression a = guard(left);
    Expression b = guard(right);
    return switch (symbol) {
      case "and" -> new BooleanAndExpression(a, b);
      case "or" -> new BooleanOrExpression(a, b);
      case "//" -> new AlternativeOperatorExpression(a, b);
      case "|=" -> new Metered(Nodes.update(a, b), 4, 4);
      case "=" -> Nodes.assignment((old, value) -> value, a, b);
      default ->
          assigns
              ? Nodes.assignment(Operators.named(symbol.substring(0, symbol.length() - 1)), a, b)
              : Nodes.binary(Operators.named(symbol), a, b);
    };
  }
}
