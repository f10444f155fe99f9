package dev.sheaf.streamapp.internal.source.map;

import com.fasterxml.jackson.databind.JsonNode;

/** Reads keys and values of the format {@code registry}. Thread-safe: all sources share one. */
public interface RegistryDecoder {
  /** For a process that was given no registry. */
  RegistryDecoder NONE =
      framed -> {
        throw new RegistryFailure("the format registry needs the flag --schema-registry URL");
      };

  /**
   * Blocks while it fetches a schema that it has not seen.
   *
   * @throws UndecodableBytes if the bytes are at fault
   */
  JsonNode decode(byte[] framed) throws UndecodableBytes, RegistryFailure;
}
