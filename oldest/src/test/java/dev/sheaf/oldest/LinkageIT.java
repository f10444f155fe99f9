package dev.sheaf.oldest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.micrometer.core.instrument.MeterRegistry;
import io.opentelemetry.api.OpenTelemetry;
import java.util.List;
import org.apache.kafka.common.utils.AppInfoParser;
import org.junit.jupiter.api.Test;

/** Covers the code that no test runs, such as that for a rare error of Kafka's. */
class LinkageIT {
  /** Each is used only where it is known to exist. */
  private static final List<String> GUARDED =
      List.of("io.opentelemetry.api.GlobalOpenTelemetry.getOrNoop()");

  @Test
  void librariesAreThoseThatTheManualPromises() {
    assertThat(AppInfoParser.getVersion()).isEqualTo("3.7.0");
    assertThat(new ObjectMapper().version()).hasToString("2.17.0");
    assertThat(MeterRegistry.class.getPackage().getImplementationVersion()).isEqualTo("1.13.0");
    assertThat(OpenTelemetry.class.getPackage().getImplementationVersion()).isEqualTo("1.37.0");
  }

  @Test
  void everyClassAndMemberThatSheafUsesExists() {
    JavaClasses sheaf =
        new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(
                "dev.sheaf.protocol",
                "dev.sheaf.client",
                "dev.sheaf.worker",
                "dev.sheaf.engine",
                "dev.sheaf.testkit");

    assertThat(
            sheaf.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .map(use -> use.getTargetClass().getBaseComponentType())
                .filter(LinkageIT::isOfALibrary)
                .map(JavaClass::getName)
                .distinct())
        .isNotEmpty()
        .allSatisfy(name -> Class.forName(name, false, getClass().getClassLoader()));
    assertThat(
            sheaf.stream()
                .flatMap(type -> type.getAccessesFromSelf().stream())
                .map(JavaAccess::getTarget)
                .filter(target -> !target.getOwner().isArray() && target.resolveMember().isEmpty())
                .map(target -> target.getFullName())
                // The methods of handles take any signature.
                .filter(member -> !member.startsWith("java.lang.invoke."))
                .distinct())
        .containsExactlyInAnyOrderElementsOf(GUARDED);
  }

  private static boolean isOfALibrary(JavaClass type) {
    return !type.isPrimitive() && !type.getName().matches("(java|dev\\.sheaf)\\..*");
  }
}
