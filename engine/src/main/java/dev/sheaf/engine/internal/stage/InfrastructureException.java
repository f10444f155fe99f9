package dev.sheaf.engine.internal.stage;

import static java.util.Objects.requireNonNull;

/**
 * The disk or the broker failed under a {@link Store} or an {@link Outlet}. No record is to blame,
 * so a stage lets it through, and sets nothing aside.
 */
public final class InfrastructureException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public InfrastructureException(RuntimeException cause) {
    super(cause);
  }

  @Override
  public synchronized RuntimeException getCause() {
    return (RuntimeException) requireNonNull(super.getCause());
  }
}
