package dev.sheaf.cli.internal;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.protocol.internal.json.Json;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;

/**
 * Writes a log event as text or JSON. In text, an event's later lines are indented, so that a
 * message cannot pass for another event.
 */
final class LogLayout extends LayoutBase<ILoggingEvent> {
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

  private final LogOptions options;

  LogLayout(LogOptions options) {
    this.options = options;
  }

  @Override
  public String doLayout(ILoggingEvent event) {
    return options.format == LogOptions.Format.json ? json(event) : text(event);
  }

  private String text(ILoggingEvent event) {
    String logger = event.getLoggerName();
    StringBuilder line = new StringBuilder(TIME.format(event.getInstant()));
    line.append(' ').append(event.getLevel()).append(' ');
    line.append(logger.substring(logger.lastIndexOf('.') + 1)).append(": ");
    line.append(event.getFormattedMessage());
    IThrowableProxy thrown = event.getThrowableProxy();
    if (thrown != null && options.showsTraces()) {
      return Terminal.safe(line.toString())
          + "\n"
          + Terminal.indented(ThrowableProxyUtil.asString(thrown));
    }
    for (IThrowableProxy cause = thrown; cause != null; cause = cause.getCause()) {
      String said = cause.getMessage() == null ? cause.getClassName() : cause.getMessage();
      if (line.indexOf(said) < 0) {
        line.append(": ").append(said);
      }
    }
    return Terminal.safe(line.toString()) + "\n";
  }

  private static String json(ILoggingEvent event) {
    ObjectNode line =
        Json.object()
            .put("time", TIME.format(event.getInstant()))
            .put("level", event.getLevel().toString())
            .put("logger", event.getLoggerName())
            .put("thread", event.getThreadName())
            .put("message", event.getFormattedMessage());
    if (event.getThrowableProxy() != null) {
      line.put("exception", ThrowableProxyUtil.asString(event.getThrowableProxy()));
    }
    return Terminal.safe(Json.text(line)) + "\n";
  }
}
