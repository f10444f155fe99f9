package dev.sheaf.spring.internal.test;

import dev.sheaf.spring.internal.json.MapperChoice;
import org.springframework.context.ApplicationContext;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestExecutionListener;

/**
 * Spring's tests keep several applications open, and reuse them. So before each test, this makes
 * its own application's mapper the one in force, and empties the test kit.
 */
public final class FreshStart implements TestExecutionListener {
  /** A bean that empties the test kit, which may be absent from the class path. */
  public interface Reset extends Runnable {}

  @Override
  public void beforeTestMethod(TestContext test) {
    if (test.hasApplicationContext()) {
      ApplicationContext context = test.getApplicationContext();
      context.getBeanProvider(MapperChoice.class).ifAvailable(MapperChoice::install);
      context.getBeanProvider(Reset.class).ifAvailable(Reset::run);
    }
  }
}
