package dev.sheaf.streamapp.internal.source.registry;

import org.apache.avro.Schema;

/** What a registry says of one id, as far as it is needed to read the bytes behind the framing. */
sealed interface WriterSchema {
  /** {@code characters} counts its text and that of its references. */
  record Avro(Schema schema, int characters) implements WriterSchema {}

  /** JSON reads without its schema, and is not checked against it. */
  record JsonText() implements WriterSchema {}

  /** {@code cause} continues "the schema ...". */
  record Unusable(String cause) implements WriterSchema {}
}
