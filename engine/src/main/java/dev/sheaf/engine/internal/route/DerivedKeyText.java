package dev.sheaf.engine.internal.route;

import dev.sheaf.protocol.internal.enqueue.DerivedKey;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Out;
import java.util.ArrayList;
import java.util.List;

/** Gives the key that {@link DerivedKey} gives, from a payload on a {@link Tape}. */
final class DerivedKeyText implements TapeKeys.Reader {
  private static final byte[] NULL = {'n', 'u', 'l', 'l'};
  private static final int[] NO_MARKS = {};

  private final String type;
  private final boolean only;
  private final List<List<Tape.Step>> paths;

  DerivedKeyText(String type, DerivedKey.Recipe recipe) {
    this.type = type;
    this.only = recipe.only();
    this.paths = recipe.paths().stream().map(Tape.Step::of).toList();
  }

  @Override
  public boolean writeText(Tape tape, int payload, Out out) {
    int[] marks = new int[paths.size()];
    for (int i = 0; i < marks.length; i++) {
      marks[i] = tape.find(payload, paths.get(i));
    }
    if (only && !reaches(marks, payload, tape.next(payload))) {
      out.number('{').number('}');
    } else if (!only && reaches(marks, payload, payload + 1)) {
      out.raw(NULL);
    } else {
      return write(tape, payload, marks, only, out);
    }
    return true;
  }

  @Override
  public String keyOf(byte[] text) {
    return DerivedKey.ofText(type, text);
  }

  /** With {@code only} it keeps just the marked values, and otherwise it leaves them out. */
  private static boolean write(Tape tape, int value, int[] marks, boolean only, Out out) {
    if (only && reaches(marks, value, value + 1)) {
      return write(tape, value, NO_MARKS, false, out);
    }
    byte kind = tape.kind(value);
    if (kind != '{' && kind != '[') {
      writeScalar(tape, value, out);
      return true;
    }
    List<Integer> children = new ArrayList<>();
    for (int child = tape.first(value); child < tape.next(value); child = tape.next(child)) {
      // An array keeps its places up to the last that is picked.
      int within = tape.next(kind == '{' ? child : value);
      if (only ? reaches(marks, child, within) : !reaches(marks, child, child + 1)) {
        children.add(child);
      }
    }
    if (kind == '{') {
      children.sort(tape::compareNames);
    }
    out.number(kind);
    for (int child : children) {
      if (kind == '{') {
        if (tape.nameHasEscape(child)) {
          return false;
        }
        tape.writeName(child, out);
      }
      if (only && !reaches(marks, child, tape.next(child))) {
        out.raw(NULL);
      } else if (!write(tape, child, marks, only, out)) {
        return false;
      }
      out.number(',');
    }
    out.number(kind == '{' ? '}' : ']');
    return true;
  }

  private static void writeScalar(Tape tape, int value, Out out) {
    byte kind = tape.kind(value);
    if ((kind == '-' || (kind >= '0' && kind <= '9')) && !isDigits(tape.bytes(value))) {
      out.raw(Json.bytes(Json.respelt(tape.node(value))));
    } else {
      tape.write(tape.start(value), tape.end(value), out);
    }
  }

  private static boolean isDigits(byte[] number) {
    for (byte each : number) {
      if (each < '0' || each > '9') {
        return false;
      }
    }
    return true;
  }

  private static boolean reaches(int[] marks, int from, int to) {
    for (int mark : marks) {
      if (mark >= from && mark < to) {
        return true;
      }
    }
    return false;
  }
}
