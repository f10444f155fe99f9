package dev.sheaf.streamapp.internal.source;

import dev.sheaf.streamapp.internal.source.map.RegistryDecoder;
import java.util.regex.Pattern;

/**
 * What an instance, and never the configuration, decides about sources.
 *
 * @param topics a source's topic must match it as a whole
 */
public record SourceSettings(Pattern topics, RegistryDecoder registry) {
  public static final SourceSettings DEFAULT =
      new SourceSettings(Pattern.compile(".*"), RegistryDecoder.NONE);
}
