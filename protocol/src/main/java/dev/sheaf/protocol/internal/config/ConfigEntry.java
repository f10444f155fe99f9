package dev.sheaf.protocol.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * One name in one section of the configuration, which is what is stored, set and deleted as a
 * whole.
 *
 * @param value as it was written, with nothing filled in; never changed
 */
public record ConfigEntry(String section, String name, JsonNode value) {
  public static final String TYPES = "types";
  public static final String QUEUES = "queues";
  public static final String SOURCES = "sources";
  public static final List<String> SECTIONS = List.of(TYPES, QUEUES, SOURCES);
}
