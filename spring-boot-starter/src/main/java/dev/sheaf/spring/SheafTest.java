package dev.sheaf.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.boot.test.autoconfigure.OverrideAutoConfiguration;
import org.springframework.boot.test.autoconfigure.json.AutoConfigureJson;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.core.annotation.AliasFor;

/**
 * A test slice: the named classes, the application's JSON settings and {@linkplain
 * AutoConfigureSheaf the test kit}, with no other auto-configuration.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.NONE)
@OverrideAutoConfiguration(enabled = false)
@AutoConfigureJson
@AutoConfigureSheaf
public @interface SheafTest {
  /** The components and configurations under test. */
  @AliasFor(annotation = SpringBootTest.class, attribute = "classes")
  Class<?>[] value();

  /** Properties for this test, as {@code name=value}. */
  @AliasFor(annotation = SpringBootTest.class)
  String[] properties() default {};
}
