package dev.sheaf.protocol.internal.wire;

import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.json.Utf8;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A handler's judgement of single items, by their index in the delivered list. The sets are not to
 * be changed once they are here.
 *
 * @param reasons why the rejected items were rejected, in order; cut to what a record can hold
 */
public record Verdicts(BitSet done, BitSet retry, BitSet reject, List<String> reasons) {
  public static final Verdicts NONE =
      new Verdicts(new BitSet(), new BitSet(), new BitSet(), List.of());

  private static final int REASON_BYTES = 1_024;
  private static final int ALL_REASONS_BYTES = 32_768;
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  public Verdicts {
    List<String> kept = new ArrayList<>(0);
    int bytes = 0;
    for (String reason : reasons) {
      String line = CONTROL.matcher(Utf8.cut(reason, REASON_BYTES)).replaceAll(" ");
      bytes += Utf8.length(line) + 3;
      if (bytes > ALL_REASONS_BYTES || kept.size() == reject.cardinality()) {
        break;
      }
      kept.add(line);
    }
    reasons = List.copyOf(kept);
  }

  public boolean isEmpty() {
    return done.isEmpty() && retry.isEmpty() && reject.isEmpty();
  }

  /** Why these verdicts cannot apply to the job, or null if they can. */
  public @Nullable String problemWith(Policy policy, int items) {
    if (isEmpty()) {
      return null;
    }
    if (policy.listForm() == null) {
      return "only the items of a list batch can be judged one by one";
    }
    int highest = Math.max(done.length(), Math.max(retry.length(), reject.length())) - 1;
    if (highest >= items) {
      return "there is no item " + highest + ": the batch has " + items + ", counted from 0";
    }
    return done.intersects(retry) || done.intersects(reject) || retry.intersects(reject)
        ? "an item has two verdicts"
        : null;
  }
}
