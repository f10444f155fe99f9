package dev.sheaf.cli.internal.flags;

import dev.sheaf.protocol.internal.enqueue.Durations;
import dev.sheaf.protocol.internal.enqueue.Names;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import java.time.Duration;
import java.util.function.Supplier;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;

/** Reads and checks flags' values. A bad one is wrong usage. */
public final class FlagValues {
  private FlagValues() {}

  /** Builds settings whose constructor checks them. */
  public static <T> T checked(CommandSpec command, Supplier<T> settings) {
    try {
      return settings.get();
    } catch (IllegalArgumentException | Refusal e) {
      throw new ParameterException(command.commandLine(), e.getMessage(), e);
    }
  }

  /** A duration as an enqueue spells it. */
  public static final class AsDuration implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      try {
        return Duration.ofMillis(Durations.parse(text));
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException("'" + text + "' is no duration; " + e.getMessage());
      }
    }
  }

  /** A TCP port, or 0 for any that is free. */
  public static final class AsPort implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      if (!text.matches("[0-9]{1,5}") || Integer.parseInt(text) > 65_535) {
        throw new TypeConversionException("'" + text + "' is not a port from 0 to 65535");
      }
      return Integer.valueOf(text);
    }
  }

  /** The name of a queue or a type. */
  public static final class AsName implements ITypeConverter<String> {
    @Override
    public String convert(String text) {
      try {
        return Names.name("the name", text);
      } catch (Refusal e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }
}
