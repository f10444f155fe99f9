package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.route.Routed;
import dev.sheaf.engine.internal.stage.Attempt;
import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.Result;
import java.util.ArrayList;
import java.util.List;

/** Cuts a record of enqueues or results in two, to find the one in it that makes a shard throw. */
final class RecordHalves {
  private RecordHalves() {}

  /**
   * Returns the halves in order, or nothing if the record is of another kind, cannot be read, or
   * holds a single enqueue or result.
   */
  static List<Input> of(Input input) {
    List<byte[]> values = new ArrayList<>();
    Throwable unreadable =
        Attempt.failureOf(
            () -> {
              if (Frame.ROUTED.labels(input.value())) {
                split(Routed.decode(input.value()))
                    .forEach(half -> values.add(Routed.encode(half)));
              } else if (Frame.RESULTS.labels(input.value())) {
                split(Result.decode(input.value()))
                    .forEach(half -> Result.encode(half, (part, value) -> values.add(value)));
              }
            });
    return unreadable != null ? List.of() : values.stream().map(input::withValue).toList();
  }

  private static <T> List<List<T>> split(List<T> all) {
    int middle = all.size() / 2;
    return middle == 0
        ? List.of()
        : List.of(all.subList(0, middle), all.subList(middle, all.size()));
  }
}
