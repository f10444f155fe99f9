package dev.sheaf.proof.e2e.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.sheaf.proof.e2e.Sheaf;
import dev.sheaf.proof.tls.Certified;
import dev.sheaf.streamapp.internal.http.HttpApi;
import dev.sheaf.streamapp.internal.http.HttpSettings;
import dev.sheaf.streamapp.internal.http.tls.ServerTls;
import dev.sheaf.streamapp.internal.http.tls.TlsFiles;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.cert.Certificate;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/** Handshakes, and files that change under a running server. */
class TlsIT {
  private static final Certified ROOT = Certified.root("root");

  private static Sheaf sheaf;

  @TempDir Path directory;

  @BeforeAll
  static void start() {
    sheaf = Sheaf.start(1);
  }

  @AfterAll
  static void stop() {
    sheaf.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"RSA", "EC", "Ed25519"})
  void oneFileServesAsPeopleJoinAndPasteIt(String algorithm) throws Exception {
    Certified between = ROOT.authority("between");
    Certified server = between.issue("server", algorithm);
    String joined =
        "Bag Attributes\n" + between.certificatePem() + "\uFEFF" + server.keyPem() + "\n";
    Path file = directory.resolve("all.pem");
    Files.writeString(file, (joined + server.certificatePem()).indent(4).replace("\n", "\r\n"));

    try (HttpApi api = serve(new TlsFiles(file, file, null), "token")) {
      HttpResponse<String> answer = get(client(null), api, "/version");
      assertThat(answer.statusCode()).isEqualTo(401);
      assertThat(answer.sslSession().orElseThrow().getPeerCertificates())
          .containsExactly(server.certificate(), between.certificate());
    }
  }

  @Test
  void renewedFilesServeNewConnectionsAndUnfitOnesLeaveTheOld() throws Exception {
    Certified first = ROOT.issue("first");
    Certified second = ROOT.issue("second");
    Certified leaving = Certified.root("leaving");
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.list = new CopyOnWriteArrayList<>();
    log.start();
    Logger logger = (Logger) LoggerFactory.getLogger(ServerTls.class);
    logger.addAppender(log);

    try (HttpApi api = serve(mount(first, first, ROOT, leaving), null)) {
      HttpClient stays = client(ROOT.authority("between").issue("stays"));
      HttpClient leaves = client(leaving.issue("leaves"));
      assertThat(get(stays, api, "/version").statusCode()).isEqualTo(200);
      assertThat(get(leaves, api, "/version").statusCode()).isEqualTo(200);

      mount(second, first, ROOT);
      Sheaf.eventually().until(() -> !log.list.isEmpty());
      assertThat(log.list.get(0).getFormattedMessage())
          .contains("is not the key of a certificate", "keeps the TLS files");
      assertThat(shown(client(null), api)).isEqualTo(first.certificate());
      assertThat(get(leaves, api, "/version").statusCode()).isEqualTo(200);

      mount(second, second, ROOT);
      Sheaf.eventually().until(() -> get(leaves, api, "/version").statusCode() == 401);
      assertThat(get(leaves, api, "/version").body()).contains("its authority has left");
      assertThat(shown(client(null), api)).isEqualTo(second.certificate());
      assertThat(shown(stays, api)).isEqualTo(first.certificate());
      assertThat(get(stays, api, "/version").statusCode()).isEqualTo(200);
    } finally {
      logger.detachAppender(log);
    }
  }

  @Test
  void expiredOrWronglySignedCertificateFailsTheHandshake() throws Exception {
    Certified server = ROOT.issue("server");
    try (HttpApi api = serve(mount(server, server, ROOT), null)) {
      HttpClient expired = client(ROOT.issueExpired("late"));
      HttpClient ofANamesake = client(Certified.root("root").issue("client"));

      assertThatThrownBy(() -> get(expired, api, "/version")).isInstanceOf(IOException.class);
      assertThatThrownBy(() -> get(ofANamesake, api, "/version")).isInstanceOf(IOException.class);
      assertThat(get(client(ROOT.issue("client")), api, "/version").statusCode()).isEqualTo(200);
    }
  }

  /** As Kubernetes renews a secret: by turning one link to a new directory. */
  private TlsFiles mount(Certified certificate, Certified key, Certified... clientAuthorities)
      throws IOException {
    Path version = Files.createTempDirectory(directory, "version");
    Files.writeString(version.resolve("tls.crt"), certificate.certificatePem());
    Files.writeString(version.resolve("tls.key"), key.keyPem());
    StringBuilder authorities = new StringBuilder();
    for (Certified authority : clientAuthorities) {
      authorities.append(authority.certificatePem());
    }
    Files.writeString(version.resolve("ca.crt"), authorities);
    Path data =
        Files.move(
            Files.createSymbolicLink(directory.resolve("next"), version),
            directory.resolve("data"),
            StandardCopyOption.ATOMIC_MOVE);
    return new TlsFiles(data.resolve("tls.crt"), data.resolve("tls.key"), data.resolve("ca.crt"));
  }

  private static HttpApi serve(TlsFiles files, String token) {
    return HttpApi.start(
        new HttpSettings(HttpSettings.DEFAULT_HOST, 0, token, false, null, files),
        sheaf.connection(),
        sheaf.instance(0).statusRoutes());
  }

  private static HttpClient client(Certified own) throws Exception {
    return HttpClient.newBuilder().sslContext(ROOT.trustedBy(own)).build();
  }

  private static Certificate shown(HttpClient client, HttpApi api) throws Exception {
    return get(client, api, "/health").sslSession().orElseThrow().getPeerCertificates()[0];
  }

  private static HttpResponse<String> get(HttpClient client, HttpApi api, String path)
      throws Exception {
    return client.send(
        HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + api.port() + path))
            .timeout(Sheaf.PATIENCE)
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }
}
