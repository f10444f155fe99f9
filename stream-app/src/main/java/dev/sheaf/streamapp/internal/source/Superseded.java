package dev.sheaf.streamapp.internal.source;

import org.jspecify.annotations.Nullable;

/** What a session reads is no longer what it began with. That is no fault: a new one starts. */
final class Superseded extends RuntimeException {
  private static final long serialVersionUID = 1;

  Superseded(String what) {
    super(what, null, false, false);
  }

  /** Throws if another instance already reads for a source that this one has yet to hear of. */
  static void check(Birth own, @Nullable Reading met) {
    if (met != null && own.isBefore(met.birth())) {
      throw new Superseded("the source was made again");
    }
  }
}
