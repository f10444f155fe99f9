package dev.sheaf.proof;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/** The borders that keep the logic simulable and the public surface small. */
class ArchitectureTest {
  private static final JavaClasses SHEAF =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("-tests.jar"))
          .withImportOption(location -> !location.contains("/dev/sheaf/examples/"))
          .withImportOption(location -> !location.contains("/dev/sheaf/bench/"))
          .importPackages("dev.sheaf");
  private static final String[] LOGIC = {
    "dev.sheaf.protocol..", "dev.sheaf.engine..", "dev.sheaf.worker.internal.slots.."
  };

  @Test
  void logicKnowsNothingOfKafkaOrItsOtherAdapters() {
    noClasses()
        .that()
        .resideInAnyPackage(LOGIC)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.kafka..",
            "org.rocksdb..",
            "io.micrometer..",
            "io.javalin..",
            "dev.sheaf.client..",
            "dev.sheaf.streamapp..")
        .check(SHEAF);
  }

  @Test
  void logicIsGivenItsTime() {
    noClasses()
        .that()
        .resideInAnyPackage(LOGIC)
        .should()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(Instant.class, "now")
        .orShould()
        .callMethod(Math.class, "random")
        .check(SHEAF);
  }

  @Test
  void logicStartsNoThreads() {
    noClasses()
        .that()
        .resideInAnyPackage(LOGIC)
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Thread.class, java.util.concurrent.Executors.class)
        .check(SHEAF);
  }

  @Test
  void noTwoClassesShareAName() {
    assertThat(
            SHEAF.stream()
                .filter(JavaClass::isTopLevelClass)
                .map(JavaClass::getSimpleName)
                .filter(name -> !name.equals("package-info")))
        .isNotEmpty()
        .doesNotHaveDuplicates();
  }

  @Test
  void kafkasInternalsStayInTheThreeClassesThatNeedThem() {
    noClasses()
        .that()
        .haveNameNotMatching(".*\\.(CommitHook|TaskGate|EmbeddedBroker)(\\$.*)?")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.kafka..internals..",
            "kafka..",
            "org.apache.kafka.metadata..",
            "org.apache.kafka.server..")
        .check(SHEAF);
  }

  @Test
  void noInternalTypeShowsInThePublicApi() {
    var internal = JavaClass.Predicates.resideInAPackage("dev.sheaf.*.internal..");
    assertThat(
            SHEAF.stream()
                .filter(
                    type ->
                        !internal.test(type) && type.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(type -> type.getMembers().stream())
                .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC)))
        .isNotEmpty()
        .noneMatch(member -> member.getAllInvolvedRawTypes().stream().anyMatch(internal));
    classes()
        .should()
        .resideInAnyPackage(
            "dev.sheaf.client",
            "dev.sheaf.worker",
            "dev.sheaf.testkit",
            "dev.sheaf.spring",
            "dev.sheaf.*.internal..")
        .check(SHEAF);
  }

  @Test
  void everyPackageIsNullMarked() {
    assertThat(SHEAF.stream().map(JavaClass::getPackage).distinct())
        .allMatch(each -> each.isAnnotatedWith(NullMarked.class));
  }
}
