package dev.sheaf.client;

/** How {@link SheafClient#applyConfig} changes the configuration. */
public enum ConfigOption {
  /** Also removes the entries that the document does not name. */
  PRUNE,
  /** Gives a type a new queue, tenant or key even while it has jobs. */
  FORCE
}
