package dev.sheaf.streamapp.internal.metrics;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import java.util.Set;
import java.util.regex.Pattern;

/** The JVM's memory, collections, processor time and open files, under Micrometer's usual names. */
public final class ProcessMeters implements AutoCloseable {
  /** Micrometer makes three times as many, most of which no operator of Sheaf would act on. */
  private static final Set<String> KEPT =
      Set.of(
          "jvm.memory.used",
          "jvm.memory.max",
          "jvm.gc.pause",
          "process.cpu.usage",
          "process.files.open",
          "process.files.max",
          "process.start.time");

  private static final Pattern OF_BINDERS = Pattern.compile("(jvm|process|system)\\..*");

  private final JvmGcMetrics collections = new JvmGcMetrics();

  /** Adds a filter to the registry, which must therefore have no meter yet. */
  public ProcessMeters(MeterRegistry registry) {
    registry
        .config()
        .meterFilter(
            MeterFilter.deny(
                id -> OF_BINDERS.matcher(id.getName()).matches() && !KEPT.contains(id.getName())));
    collections.bindTo(registry);
    new JvmMemoryMetrics().bindTo(registry);
    new ProcessorMetrics().bindTo(registry);
    new FileDescriptorMetrics().bindTo(registry);
    new UptimeMetrics().bindTo(registry);
  }

  @Override
  public void close() {
    collections.close();
  }
}
