package dev.sheaf.spring.internal.health;

import dev.sheaf.spring.internal.health.Reporting.Report;
import dev.sheaf.spring.internal.health.Reporting.State;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** The health indicator {@code sheaf}, whose classes Boot 4 has moved. */
@Configuration(proxyBeanMethods = false)
@Conditional(HealthConfiguration.IsEnabled.class)
public final class HealthConfiguration {
  private static final String BEAN = "sheafHealthIndicator";

  private HealthConfiguration() {}

  private static Report worstOf(List<Reporting> parts) {
    List<Report> reports = parts.stream().map(Reporting::report).toList();
    Map<String, Object> details = new TreeMap<>();
    reports.forEach(report -> details.putAll(report.details()));
    return new Report(
        reports.stream().map(Report::state).max(Comparator.naturalOrder()).orElse(State.UP),
        details);
  }

  static final class IsEnabled implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata annotated) {
      Environment settings = context.getEnvironment();
      return settings.getProperty(
          "management.health.sheaf.enabled",
          Boolean.class,
          settings.getProperty("management.health.defaults.enabled", Boolean.class, true));
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(org.springframework.boot.actuate.health.HealthIndicator.class)
  static class OnBoot3 {
    @Bean(BEAN)
    @ConditionalOnMissingBean(name = BEAN)
    org.springframework.boot.actuate.health.HealthIndicator indicator(
        ObjectProvider<Reporting> parts) {
      return () -> {
        Report report = worstOf(parts.stream().toList());
        return org.springframework.boot.actuate.health.Health.status(report.state().name())
            .withDetails(report.details())
            .build();
      };
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(HealthIndicator.class)
  @ConditionalOnMissingClass("org.springframework.boot.actuate.health.HealthIndicator")
  static class OnBoot4 {
    @Bean(BEAN)
    @ConditionalOnMissingBean(name = BEAN)
    HealthIndicator indicator(ObjectProvider<Reporting> parts) {
      return () -> {
        Report report = worstOf(parts.stream().toList());
        return Health.status(report.state().name()).withDetails(report.details()).build();
      };
    }
  }
}
