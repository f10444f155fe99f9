package dev.sheaf.engine.internal.fold.jq;

import java.util.HashSet;
import java.util.Set;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.exception.JsonQueryException;

/** The builtins written in jq. They are guarded like a user's expression. */
final class Prelude {
  /** One definition a line; each may use those above it. */
  private static final String SOURCE =
      """
      def error(message): message | error;
      def values: select(. != null);
      def nulls: select(. == null);
      def booleans: select(type == "boolean");
      def numbers: select(type == "number");
      def strings: select(type == "string");
      def arrays: select(type == "array");
      def objects: select(type == "object");
      def iterables: select(type == "array" or type == "object");
      def scalars: select(type != "array" and type != "object");
      def range($from; $to): range($from; $to; 1);
      def range($to): range(0; $to; 1);
      def first: .[0];
      def last: .[-1];
      def nth($n): .[$n];
      def skip($n; f): if $n < 0 then error("skip doesn't support negative count") \
        else foreach f as $x (0; . + 1; select(. > $n) | $x) end;
      def nth($n; f): first(skip($n; f));
      def isempty(f): all(f; false);
      def any(f): any(.[]; f);
      def all(f): all(.[]; f);
      def any: any(.[]; .);
      def all: all(.[]; .);
      def add(f): [f] | add;
      def flatten: flatten(infinite);
      def recurse(f; keep): recurse(f | select(keep));
      def repeat(f): recurse(f);
      def while(keep; f): select(keep) | recurse(f; keep);
      def until(done; f): recurse(select(done | not) | f) | select(done);
      def del(f): delpaths([path(f)]);
      def paths: path(..) | select(length > 0);
      def paths(f): path(.[]? | .. | select(f));
      def pick(f): . as $whole | reduce path(f) as $p (null; setpath($p; $whole | getpath($p)));
      def map_values(f): .[] |= f;
      def with_entries(f): to_entries | map(f) | from_entries;
      def in(whole): . as $key | whole | has($key);
      def inside(whole): . as $part | whole | contains($part);
      def index($x): indices($x)[0];
      def rindex($x): indices($x)[-1];
      def IN(f): . as $x | any(f; . == $x);
      def IN(source; f): any(source == f; .);
      def INDEX(rows; f): [rows | {key: (f | tostring), value: .}] | from_entries;
      def INDEX(f): INDEX(.[]; f);
      def transpose: . as $rows | [range(map(length) | max // 0) as $i | $rows | map(.[$i])];
      def combinations: if length == 0 then [] \
        else .[1:] as $rest | .[0][] | [.] as $head | $rest | combinations | $head + . end;
      def combinations($n): [limit($n; . as $row | range(infinite) | $row)] | combinations;
      def tostream: def at($p): if isempty(.[]?) then [$p, .] else keys_unsorted as $keys \
        | ($keys[] as $k | .[$k] | at($p + [$k])), [$p + $keys[-1:]] end; at([]);
      def ltrimstr($s): if startswith($s) then .[($s | length):] end;
      def rtrimstr($s): if endswith($s) then .[:length - ($s | length)] end;
      def trimstr($s): ltrimstr($s) | rtrimstr($s);
      def toboolean: if . == true or . == "true" then true \
        elif . == false or . == "false" then false else error("\\(tojson) is not a boolean") end;
      def todateiso8601: strftime("%FT%TZ");
      def todate: todateiso8601;
      def fromdate: fromdateiso8601;
      def test($re): if ($re | type) == "array" then test($re[0]; $re[1]) else test($re; null) end;
      def match($re): if ($re | type) == "array" then match($re[0]; $re[1]) else match($re; null) end;
      def capture($re): if ($re | type) == "array" then capture($re[0]; $re[1]) else capture($re; null) end;
      def scan($re; $flags): match($re; "g" + $flags) | if .captures == [] then .string else [.captures[].string] end;
      def scan($re): scan($re; null);
      def sub($re; text): sub($re; text; null);
      def gsub($re; text; $flags): sub($re; text; "g" + $flags);
      def gsub($re; text): sub($re; text; "g");
      def splits($re; $flags): [0, (match($re; "g" + $flags) | .offset, .offset + .length), null] as $cuts \
        | explode as $points | range(0; $cuts | length; 2) as $i | $points[$cuts[$i]:$cuts[$i + 1]] | implode;
      def splits($re): splits($re; null);
      def split($re; $flags): [splits($re; $flags)];
      """;

  private static final Scope SCOPE = Scope.newEmptyScope();
  private static final Set<String> SIGNATURES = define();

  private Prelude() {}

  static Set<String> signatures() {
    return SIGNATURES;
  }

  /** A scope for one run. The shared scope behind it is never changed. */
  static Scope newScope() {
    return Scope.newChildScope(SCOPE);
  }

  private static Set<String> define() {
    Set<String> defined = new HashSet<>();
    for (String line : SOURCE.lines().toList()) {
      try {
        SyntaxNode definition =
            new SyntaxNode(new SyntaxNode(Syntax.parse(line + " .")).list("qs").get(0));
        new MeteredTree(
                NamesInScope.NONE, new MeteredTree.Whole(JqUse.FOLD, defined, new HashSet<>()))
            .function(definition)
            .apply(SCOPE, MeteredValues.NULL, none -> {});
        defined.add(MeteredTree.signature(definition));
      } catch (JqException | JsonQueryException e) {
        throw new IllegalStateException("cannot define " + line, e);
      }
    }
    return Set.copyOf(defined);
  }
}
