package dev.sheaf.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;

/**
 * Runs a Spring test on the test kit, with no Kafka, worker or outbox table. It needs {@code
 * sheaf-testkit}. Add it to {@code @SpringBootTest} or to a slice, and inject {@code TestSheaf}:
 * that has the handler beans, takes what the client and the outbox enqueue, and is reset before
 * each test.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
@ImportAutoConfiguration
public @interface AutoConfigureSheaf {}
