package dev.sheaf.client.internal.libraries;

import com.fasterxml.jackson.core.Version;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.bind.Binding;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Refuses libraries that are too old, at the first use of Sheaf. They would otherwise fail with a
 * missing method, and perhaps only when a worker drains. This class must load with any version.
 */
public final class LeastVersions {
  private static final int JACKSON_MINOR = 17;
  private static final String ALIGN =
      "; give all of Jackson's modules one version, as com.fasterxml.jackson:jackson-bom does";

  private static final @Nullable String FAULT = fault();

  record Trial(String text, byte[] bytes, List<Long> list, double number) {}

  private LeastVersions() {}

  /** Throws {@link SheafException}, which names the version that is needed. */
  public static void check() {
    if (FAULT != null) {
      throw new SheafException(FAULT);
    }
  }

  private static @Nullable String fault() {
    // Vendors number their builds in their own ways, so this looks for a method that came with 3.7.
    if (Arrays.stream(Producer.class.getMethods())
        .noneMatch(method -> method.getName().equals("clientInstanceId"))) {
      return "Sheaf needs kafka-clients 3.7 or newer, but the class path has " + kafkaVersion();
    }
    List<Version> modules = new ArrayList<>();
    for (String module :
        List.of(
            "core.json", "databind.cfg", "dataformat.cbor", "datatype.jsr310", "datatype.jdk8")) {
      try {
        Version version = versionOf(module);
        if (version.getMinorVersion() < JACKSON_MINOR) {
          return "Sheaf needs Jackson 2.%d or newer, but the class path has %s%s"
              .formatted(JACKSON_MINOR, name(version), ALIGN);
        }
        modules.add(version);
      } catch (ReflectiveOperationException e) {
        return "Sheaf needs Jackson 2.%d or newer, but the class path lacks com.fasterxml.jackson.%s"
            .formatted(JACKSON_MINOR, module);
      }
    }
    return modules.stream().map(Version::getMinorVersion).distinct().count() == 1
        ? null
        : mixed(modules);
  }

  /** Most mixtures work, and builds make them unasked. So one is refused only if a trial fails. */
  private static @Nullable String mixed(List<Version> modules) {
    String found = modules.stream().map(LeastVersions::name).collect(Collectors.joining(", "));
    try {
      CBORMapper cbor = new CBORMapper();
      cbor.readValue(
          cbor.writeValueAsBytes(new Trial("é", new byte[1], List.of(1L << 40), 0.5)), Trial.class);
      Binding.write(Binding.DEFAULT_MAPPER, List.of(Instant.EPOCH, Optional.of(Duration.ZERO)));
    } catch (LinkageError | IOException e) {
      return "Sheaf cannot run with this mixture of Jackson's modules: "
          + found
          + " ("
          + e
          + ")"
          + ALIGN;
    }
    LoggerFactory.getLogger(LeastVersions.class)
        .warn("Jackson's modules differ in version, which it does not support: {}{}", found, ALIGN);
    return null;
  }

  private static String kafkaVersion() {
    Properties build = new Properties();
    try (InputStream in = Producer.class.getResourceAsStream("/kafka/kafka-version.properties")) {
      if (in != null) {
        build.load(in);
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(LeastVersions.class).debug("Kafka's version is unreadable", e);
    }
    return build.getProperty("version", "an older one");
  }

  private static Version versionOf(String module) throws ReflectiveOperationException {
    Class<?> type = Class.forName("com.fasterxml.jackson." + module + ".PackageVersion");
    return (Version) type.getField("VERSION").get(null);
  }

  private static String name(Version version) {
    return version.getArtifactId() + " " + version;
  }
}
