package dev.sheaf.streamapp.internal.source;

/**
 * Tells a source from an earlier one of the same name. It is kept with the entry, so an instance
 * that was down while a source was deleted and made again sees the difference too.
 *
 * @param configId the id of the configuration's topic, within which the numbers rise
 * @param number 0 if it is not known
 */
record Birth(String configId, long number) {
  /**
   * Whether progress made under {@code other} counts for this source. In doubt it does, so that a
   * configuration that was lost and applied again takes no record twice.
   */
  boolean continues(Birth other) {
    return !isComparable(other) || number == other.number;
  }

  boolean isBefore(Birth other) {
    return isComparable(other) && number < other.number;
  }

  private boolean isComparable(Birth other) {
    return configId.equals(other.configId) && number != 0 && other.number != 0;
  }
}
