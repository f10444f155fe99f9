package dev.sheaf.proof.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.proof.tls.Certified;
import dev.sheaf.streamapp.internal.source.map.RegistryDecoder;
import dev.sheaf.streamapp.internal.source.map.RegistryFailure;
import dev.sheaf.streamapp.internal.source.map.UndecodableBytes;
import dev.sheaf.streamapp.internal.source.registry.SchemaRegistry;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Fetching schemas: whose fault a failure is, and how Sheaf signs in. */
class SchemaRegistryTest {
  private static final byte[] SEVEN = MockRegistry.framed(1, new byte[] {14});

  @AutoClose private final MockRegistry registry = new MockRegistry();

  SchemaRegistryTest() throws IOException {
    registry.register("numbers", "AVRO", "\"int\"");
  }

  @Test
  void schemaIsFetchedOnceAndOutlastsAnOutage() throws Exception {
    RegistryDecoder decoder = registry.decoder(Map.of());
    byte[] json =
        MockRegistry.framed(registry.register("j", "JSON", "{}"), "{\"n\":1.10}".getBytes(UTF_8));
    assertThat(decoder.decode(SEVEN)).hasToString("7");

    registry.down();
    assertThat(decoder.decode(SEVEN)).hasToString("7");
    assertThatThrownBy(() -> decoder.decode(json))
        .isInstanceOf(RegistryFailure.class)
        .hasMessageContainingAll(registry.url(), "500", "backend data store");

    registry.up();
    assertThat(decoder.decode(json)).hasToString("{\"n\":1.10}");
    assertThat(registry.requests())
        .containsExactly("/schemas/ids/1", "/schemas/ids/2", "/schemas/ids/2");
  }

  @Test
  void referencesAreFollowedOnceEachEvenToADeletedSubject() throws Exception {
    registry.register("a b/c", "AVRO", "{\"type\":\"enum\",\"name\":\"E\",\"symbols\":[\"X\"]}");
    MockRegistry.Reference leaf = new MockRegistry.Reference("E", "a b/c", 1);
    registry.register(
        "inner",
        "AVRO",
        "{\"type\":\"record\",\"name\":\"I\",\"fields\":[{\"name\":\"e\",\"type\":\"E\"}]}",
        leaf);
    int id =
        registry.register(
            "outer",
            "AVRO",
            "{\"type\":\"record\",\"name\":\"O\",\"fields\":[{\"name\":\"i\",\"type\":\"I\"},{\"name\":\"e\",\"type\":\"E\"}]}",
            new MockRegistry.Reference("I", "inner", 1),
            leaf);
    registry.deleteSoftly("a b/c");

    assertThat(registry.decoder(Map.of()).decode(MockRegistry.framed(id, new byte[2])))
        .hasToString("{\"i\":{\"e\":\"X\"},\"e\":\"X\"}");
    assertThat(registry.requests()).hasSize(3);
  }

  @Test
  void schemaThatCanNeverBeUsedIsTheRecordsFault() {
    RegistryDecoder decoder = registry.decoder(Map.of());
    Map.of(
            99,
            "names schema 99, which is not in the registry",
            registry.register("p", "PROTOBUF", "syntax = \"proto3\";"),
            "is Protobuf",
            registry.register("b", "AVRO", "{\"type\":\"nothing\"}"),
            "is not valid Avro",
            registry.register("r", "AVRO", "\"E\"", new MockRegistry.Reference("E", "gone", 1)),
            "refers to version 1 of subject \"gone\"")
        .forEach(
            (id, cause) ->
                assertThatThrownBy(() -> decoder.decode(MockRegistry.framed(id, new byte[1])))
                    .isInstanceOf(UndecodableBytes.class)
                    .hasMessageContaining(cause));
    assertThatThrownBy(() -> decoder.decode("{\"n\":1}".getBytes(UTF_8)))
        .isInstanceOf(UndecodableBytes.class)
        .hasMessageContaining("needs the format json");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          404 | {"error_code":404,"message":"HTTP 404 Not Found"} | check that the URL
          404 | <html>Not found</html>                            | check that the URL
          200 | <html>Sign in</html>                              | but no schema
          302 | moved                                             | check that the URL
          403 | {"error_code":40301,"message":"Denied"}           | basic.auth.user.info
          429 | {"error_code":42901,"message":"Too many"}         | Too many
          """)
  void anyOtherAnswerCostsNoRecord(int status, String body, String cause) {
    registry.answerAlways(status, body);

    assertThatThrownBy(() -> registry.decoder(Map.of()).decode(SEVEN))
        .isInstanceOf(RegistryFailure.class)
        .hasMessageContaining(cause);
  }

  @Test
  void nextUrlAnswersForOneThatIsDown() throws Exception {
    try (MockRegistry first = new MockRegistry()) {
      first.down();
      RegistryDecoder decoder =
          registry.decoder(Map.of(SchemaRegistry.URL, first.url() + ", " + registry.url() + "/"));

      assertThat(decoder.decode(SEVEN)).hasToString("7");
      assertThatThrownBy(() -> decoder.decode(MockRegistry.framed(2, new byte[1])))
          .isInstanceOf(UndecodableBytes.class);
      assertThat(first.requests()).hasSize(1);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "basic.auth.user.info, me:s3cret, Basic bWU6czNjcmV0",
    "schema.registry.basic.auth.user.info, me:s3cret, Basic bWU6czNjcmV0",
    "schema.registry.url, http://me:s3cret@HOST, Basic bWU6czNjcmV0",
    "bearer.auth.token, s3cret, Bearer s3cret"
  })
  void signsInAndNeverShowsTheSecret(String property, String value, String header)
      throws Exception {
    RegistryDecoder decoder =
        registry.decoder(Map.of(property, value.replace("HOST", registry.url().substring(7))));

    registry.demand("another");
    assertThatThrownBy(() -> decoder.decode(SEVEN))
        .hasMessageContaining("401")
        .hasMessageNotContaining("s3cret");
    registry.demand(header);
    assertThat(decoder.decode(SEVEN)).hasToString("7");
  }

  @ParameterizedTest
  @CsvSource({
    "schema.registry.url, me:s3cret@registry:8081, must look like",
    "schema.registry.url, http://me:s3cret@a_b:8081, takes no _",
    "basic.auth.user.info, s3cret, NAME:PASSWORD",
    "bearer.auth.credentials.source, OAUTHBEARER, can be only STATIC_TOKEN"
  })
  void wrongPropertyIsNamedBeforeAnyCall(String property, String value, String cause) {
    assertThatThrownBy(() -> registry.decoder(Map.of(property, value)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void tlsUsesTheRegistrysOwnStores() throws Exception {
    Certified root = Certified.root("root");
    Certified client = root.issue("client");
    Map<String, String> stores = new HashMap<>();
    Map.of(
            "truststore.type", "PEM",
            "truststore.certificates", root.certificatePem(),
            "keystore.type", "PEM",
            "keystore.certificate.chain", client.certificatePem(),
            "keystore.key", client.keyPem())
        .forEach((name, value) -> stores.put("schema.registry.ssl." + name, value));
    try (MockRegistry secured = MockRegistry.secured(root.trustedBy(root.issue("registry")))) {
      secured.register("numbers", "AVRO", "\"int\"");

      assertThat(secured.decoder(stores).decode(SEVEN)).hasToString("7");
      assertThatThrownBy(() -> secured.decoder(Map.of()).decode(SEVEN))
          .isInstanceOf(RegistryFailure.class)
          .hasMessageContaining("its certificate is not accepted");
    }
  }
}
