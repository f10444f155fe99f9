package dev.sheaf.streamapp.internal.source.map;

/**
 * The schema registry cannot be asked, or will not answer. No record is at fault: the same one must
 * be tried again later. The message is fit to show as a source's error.
 */
public final class RegistryFailure extends Exception {
  private static final long serialVersionUID = 1;

  public RegistryFailure(String message) {
    super(message, null, false, false);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
