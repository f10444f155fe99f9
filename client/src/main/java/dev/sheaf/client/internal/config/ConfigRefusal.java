package dev.sheaf.client.internal.config;

import dev.sheaf.client.SheafException;

/** A change of the configuration was refused, and nothing has changed. */
public final class ConfigRefusal extends SheafException {
  private static final long serialVersionUID = 1;

  ConfigRefusal(String message) {
    super(message);
  }
}
