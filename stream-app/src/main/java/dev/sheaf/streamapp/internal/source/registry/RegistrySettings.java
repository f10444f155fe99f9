package dev.sheaf.streamapp.internal.source.registry;

import dev.sheaf.protocol.internal.json.Json;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;
import org.jspecify.annotations.Nullable;

/**
 * Where the schema registry is and how to sign in, from the client properties that Confluent's own
 * clients take.
 *
 * @param urls of one registry's instances, with no credentials and no slash at the end
 * @param authorization the header's value
 * @param tls null for Java's default
 */
record RegistrySettings(
    List<String> urls, @Nullable String authorization, @Nullable SSLContext tls) {
  private static final String PREFIX = "schema.registry.";

  /** Throws {@link IllegalArgumentException} with the cause, which never shows a secret. */
  static RegistrySettings of(String urls, Map<String, Object> properties) {
    List<URI> parsed = Arrays.stream(urls.split(",", -1)).map(RegistrySettings::url).toList();
    return new RegistrySettings(
        parsed.stream().map(RegistrySettings::withoutCredentials).toList(),
        authorization(parsed.get(0), properties),
        tls(properties));
  }

  /** Leaves out the credentials. */
  @Override
  public String toString() {
    return String.join(",", urls);
  }

  private static URI url(String text) {
    String rule =
        "the schema registry's URL must look like http://host:8081 or https://host/path, with no query";
    try {
      URI url = new URI(text.strip());
      if (!String.valueOf(url.getScheme()).matches("(?i)https?")
          || url.getHost() == null
          || url.getPort() > 65_535
          || url.getQuery() != null
          || url.getFragment() != null) {
        throw new IllegalArgumentException(
            rule + (text.contains("_") ? "; Java takes no _ in a host's name" : ""));
      }
      return url;
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(rule + ": " + e.getReason());
    }
  }

  private static String withoutCredentials(URI url) {
    return url.getScheme()
        + "://"
        + url.getHost()
        + (url.getPort() < 0 ? "" : ":" + url.getPort())
        + url.getRawPath().replaceFirst("/+$", "");
  }

  private static @Nullable String authorization(URI url, Map<String, Object> properties) {
    checkSource(properties, "basic.auth.credentials.source", "USER_INFO", "URL");
    checkSource(properties, "bearer.auth.credentials.source", "STATIC_TOKEN");
    String user = property(properties, "basic.auth.user.info");
    String token = property(properties, "bearer.auth.token");
    if (Stream.of(user, token, url.getUserInfo()).filter(Objects::nonNull).count() > 1) {
      throw new IllegalArgumentException(
          "give the schema registry only one of basic.auth.user.info, bearer.auth.token, and a user in its URL");
    }
    if (token != null) {
      if (!token.matches("[!-~]+")) {
        throw new IllegalArgumentException(
            "bearer.auth.token must be printable ASCII, with no space");
      }
      return "Bearer " + token;
    }
    user = user != null ? user : url.getUserInfo();
    if (user != null && !user.contains(":")) {
      throw new IllegalArgumentException(
          "the schema registry's user must be given as NAME:PASSWORD");
    }
    return user == null
        ? null
        : "Basic " + Base64.getEncoder().encodeToString(user.getBytes(StandardCharsets.UTF_8));
  }

  private static void checkSource(Map<String, Object> properties, String name, String... known) {
    String source = property(properties, name);
    if (source != null && !List.of(known).contains(source)) {
      throw new IllegalArgumentException(
          "%s can be only %s, not %s"
              .formatted(name, String.join(" or ", known), Json.quote(source)));
    }
  }

  /** Confluent's clients take these names with the prefix or without. */
  private static @Nullable String property(Map<String, Object> properties, String name) {
    String value =
        properties.getOrDefault(PREFIX + name, properties.getOrDefault(name, "")).toString();
    return value.isBlank() ? null : value.strip();
  }

  /** Kafka reads the stores, so they may be of any type that it knows. */
  private static @Nullable SSLContext tls(Map<String, Object> properties) {
    Map<String, Object> own = new HashMap<>();
    properties.forEach(
        (name, value) -> {
          if (name.startsWith(PREFIX + "ssl.")) {
            own.put(name.substring(PREFIX.length()), value);
          }
        });
    if (own.isEmpty()) {
      return null;
    }
    try (DefaultSslEngineFactory factory = new DefaultSslEngineFactory()) {
      factory.configure(new ConfigDef().withClientSslSupport().parse(own));
      return factory.sslContext();
    } catch (KafkaException e) {
      throw new IllegalArgumentException(
          "cannot use the properties " + PREFIX + "ssl.*: " + e.getMessage(), e);
    }
  }
}
