package dev.sheaf.proof.input;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The fuzz targets. Each throws if an input is neither handled nor refused. */
enum FuzzTarget {
  ENQUEUE(EnqueueTarget.class, EnqueueTarget::fuzzerTestOneInput, EnqueueTarget::seeds),
  PATH(PathTarget.class, PathTarget::fuzzerTestOneInput, PathTarget::seeds),
  TIME(TimeTarget.class, TimeTarget::fuzzerTestOneInput, TimeTarget::seeds),
  JQ(JqTarget.class, JqTarget::fuzzerTestOneInput, JqTarget::seeds),
  WIRE(WireTarget.class, WireTarget::fuzzerTestOneInput, WireTarget::seeds),
  STORED(StoredTarget.class, StoredTarget::fuzzerTestOneInput, StoredTarget::seeds);

  final Class<?> entry;
  final Consumer<byte[]> check;
  final Supplier<List<byte[]>> seeds;

  FuzzTarget(Class<?> entry, Consumer<byte[]> check, Supplier<List<byte[]>> seeds) {
    this.entry = entry;
    this.check = check;
    this.seeds = seeds;
  }
}
