package dev.sheaf.cli.internal;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import org.slf4j.LoggerFactory;

/**
 * Sends logs to standard error. Libraries such as Kafka log one level less than Sheaf does, and
 * nothing at the default level.
 */
final class Logging {
  private static final String SHEAF = "dev.sheaf";

  private Logging() {}

  static void configure(LogOptions options) {
    configure((LoggerContext) LoggerFactory.getILoggerFactory(), options, System.err);
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, e) ->
            LoggerFactory.getLogger(Logging.class).error("Thread {} failed", thread.getName(), e));
  }

  static void configure(LoggerContext context, LogOptions options, OutputStream out) {
    context.reset();
    Level libraries =
        switch (options.level) {
          case error, warn -> Level.OFF;
          case info -> Level.WARN;
          case debug -> Level.INFO;
          case trace -> Level.DEBUG;
        };
    LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
    encoder.setCharset(StandardCharsets.UTF_8);
    encoder.setLayout(new LogLayout(options));
    encoder.start();

    OutputStreamAppender<ILoggingEvent> appender =
        new OutputStreamAppender<>() {
          @Override
          protected void append(ILoggingEvent event) {
            if (event.getLoggerName().startsWith(SHEAF)
                || event.getLevel().isGreaterOrEqual(libraries)) {
              super.append(event);
            }
          }
        };
    appender.setContext(context);
    appender.setEncoder(encoder);
    appender.setOutputStream(out);
    appender.start();

    // Errors are raised even when not shown: the embedded broker learns from them why Kafka failed.
    Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
    root.setLevel(libraries.equals(Level.OFF) ? Level.ERROR : libraries);
    root.addAppender(appender);
    context.getLogger(SHEAF).setLevel(Level.toLevel(options.level.name()));
  }
}
