package dev.sheaf.engine.internal.fold.jq;

import java.util.List;

/** What an expression is for, which decides the variables that it may read. */
public enum JqUse {
  FOLD(
      List.of("existing", "new"),
      2_048,
      "the payloads are $existing and $new",
      "a fold may depend only on $existing and $new"),
  SOURCE(
      List.of("key", "headers", "timestamp", "topic", "partition", "offset"),
      8_192,
      "a source has $key, $headers, $timestamp, $topic, $partition and $offset",
      "an enqueue may depend only on its record, whose time is $timestamp"),
  FILTER(
      List.of(), 2_048, "a filter has the payload as .", "a filter may depend only on the payload");

  @SuppressWarnings("ImmutableEnumChecker") // Made by List.of.
  final List<String> variables;

  /** Of the expression, in characters. */
  final int maxLength;

  /** Said of a variable that does not exist. */
  final String variablesAdvice;

  /** Said of a builtin that reads the clock or the environment. */
  final String purityAdvice;

  JqUse(List<String> variables, int maxLength, String variablesAdvice, String purityAdvice) {
    this.variables = variables;
    this.maxLength = maxLength;
    this.variablesAdvice = variablesAdvice;
    this.purityAdvice = purityAdvice;
  }
}
