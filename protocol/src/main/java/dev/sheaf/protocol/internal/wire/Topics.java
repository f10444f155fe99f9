package dev.sheaf.protocol.internal.wire;

import dev.sheaf.protocol.internal.json.Json;
import java.util.regex.Pattern;

/** The names of one namespace's topics and groups. */
public record Topics(String namespace) {
  public static final String DEFAULT_POOL = "default";

  /** The pool in which the service's instances stand in for HTTP workers. */
  public static final String HTTP_POOL = "http";

  /** No dots, so that one namespace's topics can never be taken for another's. */
  private static final Pattern PART = Pattern.compile("[a-zA-Z0-9][a-zA-Z0-9_-]{0,63}");

  /** Goes after a text that is not {@linkplain #isName a topic's name}. */
  public static final String NO_NAME =
      " must name one topic: 1 to 249 letters, digits, dots, - or _";

  private static final Pattern NAME = Pattern.compile("(?!\\.{1,2}$)[a-zA-Z0-9._-]{1,249}");
  private static final Pattern PRIVATE =
      Pattern.compile(
          "enqueue|routed|results|commands|replies|grants|offers|leases|rejected|chunks|config|sources"
              + "|batches\\..+|service-.+-changelog");

  public static boolean isPart(String name) {
    return PART.matcher(name).matches();
  }

  /** Checks a name that becomes a part of a topic's. */
  public static String checkPart(String what, String name) {
    if (!isPart(name)) {
      throw new IllegalArgumentException(
          what
              + " "
              + Json.quote(name)
              + " must be 1 to 64 letters, digits, - or _, and start with a letter or digit");
    }
    return name;
  }

  /** Checks the name of a direct queue, which ends its topic's name and so may hold dots. */
  public static void checkDirectQueue(String name) {
    if (!name.matches("[a-zA-Z0-9._-]{1,160}")) {
      throw new IllegalArgumentException(
          "direct queue "
              + Json.quote(name)
              + " names a topic, so it must be 1 to 160 letters, digits, dots, - or _");
    }
  }

  public String enqueue() {
    return named("enqueue");
  }

  public String routed() {
    return named("routed");
  }

  public String results() {
    return named("results");
  }

  public String commands() {
    return named("commands");
  }

  public String replies() {
    return named("replies");
  }

  public String grants() {
    return named("grants");
  }

  public String offers() {
    return named("offers");
  }

  public String leases() {
    return named("leases");
  }

  public String rejected() {
    return named("rejected");
  }

  public String dead() {
    return named("dead");
  }

  public String chunks() {
    return named("chunks");
  }

  /** What the instances note about sources: where each started, and what stops it. */
  public String sources() {
    return named("sources");
  }

  /** A source's consumer group, and the prefix of its transactional ids. */
  public String sourceGroup(String source) {
    return named("source." + source);
  }

  public String batches(String pool) {
    return named("batches." + pool);
  }

  public String direct(String queue) {
    return named("direct." + queue);
  }

  public String workerGroup(String pool) {
    return named("workers." + pool);
  }

  /** The Streams application id: the service's group, and the prefix of its transactional ids. */
  public String service() {
    return named("service");
  }

  /** Whether a topic carries the service's inner traffic: any of its own but dead and direct. */
  public boolean isPrivate(String topic) {
    return topic.startsWith(named(""))
        && PRIVATE.matcher(topic.substring(named("").length())).matches();
  }

  /** Whether Kafka takes it as the name of a topic. */
  public static boolean isName(String topic) {
    return NAME.matcher(topic).matches();
  }

  private String named(String suffix) {
    return namespace + "." + suffix;
  }
}
