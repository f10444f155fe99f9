package dev.sheaf.cli.internal.broker;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import org.slf4j.LoggerFactory;

/**
 * Remembers Kafka's latest error: before it ends the process, it gives the cause only to its log.
 */
final class LastError extends UnsynchronizedAppenderBase<ILoggingEvent> {
  private volatile String text = "Kafka gave no cause";

  /** May be called again, and must be after logging was set up anew. */
  void listen() {
    if (LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME) instanceof Logger root) {
      setContext(root.getLoggerContext());
      start();
      root.addAppender(this);
    }
  }

  String text() {
    return text;
  }

  @Override
  protected void append(ILoggingEvent event) {
    if (event.getLevel().isGreaterOrEqual(Level.ERROR) && event.getLoggerName().contains("kafka")) {
      IThrowableProxy cause = event.getThrowableProxy();
      while (cause != null && cause.getCause() != null) {
        cause = cause.getCause();
      }
      text = event.getFormattedMessage() + (cause == null ? "" : ": " + cause.getMessage());
    }
  }
}
