/** Reads Confluent's framing around Avro and JSON, with the schemas of a registry. */
@NullMarked
package dev.sheaf.streamapp.internal.source.registry;

import org.jspecify.annotations.NullMarked;
