package dev.sheaf.spring;

import dev.sheaf.client.BatchKind;
import dev.sheaf.client.JobKind;
import java.util.List;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.util.ClassUtils;

/** Small applications, on whichever line of Boot the class path has. */
final class Apps {
  static final boolean BOOT_3 = SpringBootVersion.getVersion().startsWith("3.");

  record Push(List<String> deviceIds) {}

  static final BatchKind<Push, String> PUSH =
      JobKind.of("push", Push.class).batch(".deviceIds", String.class).limit(100);

  private Apps() {}

  static ApplicationContextRunner plain() {
    return new ApplicationContextRunner()
        .withConfiguration(AutoConfigurations.of(SheafAutoConfiguration.class));
  }

  /** With Boot's mapper, and the test kit. */
  static ApplicationContextRunner onTheKit() {
    return plain()
        .withConfiguration(
            AutoConfigurations.of(
                TestKitConfiguration.class,
                moved(
                    "autoconfigure.jackson.JacksonAutoConfiguration",
                    "jackson.autoconfigure.JacksonAutoConfiguration")));
  }

  /** A class under {@code org.springframework.boot}, by its names in Boot 3 and 4. */
  static Class<?> moved(String third, String fourth) {
    return ClassUtils.resolveClassName(
        "org.springframework.boot." + (BOOT_3 ? third : fourth), null);
  }

  static Push push(String... ids) {
    return new Push(List.of(ids));
  }
}
