package dev.sheaf.proof.tls;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.sheaf.cli.internal.Ran;
import dev.sheaf.streamapp.internal.http.tls.TlsFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The files and flags of access that stop a start, before it needs Kafka. */
class TlsFilesTest {
  private static final Certified ROOT = Certified.root("root");
  private static final Certified SERVER = ROOT.issue("server");

  @TempDir Path directory;

  static Stream<Arguments> unfitKeys() throws IOException {
    String key = SERVER.keyPem();
    String encrypted =
        "-----BEGIN EC PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,%s\n\nAAAA\n-----END EC PRIVATE KEY-----\n"
            .formatted("0".repeat(32));
    return Stream.of(
        unfit("", "is empty"),
        unfit(SERVER.certificatePem(), "holds no private key"),
        unfit(ROOT.keyPem(), "is not the key of a certificate in --http-tls-cert"),
        unfit(key + ROOT.keyPem(), "holds several private keys"),
        unfit(encrypted, "holds a key with a passphrase"),
        unfit(key.substring(0, 80), "is not valid PEM: block 1 is cut short"),
        unfit(key.replace("\n", "\\n"), "is not valid PEM"),
        unfit(" ".repeat(1 << 20) + key, "is larger than 1 MiB"),
        Arguments.of(key.getBytes(UTF_16), "is not PEM"),
        Arguments.of(SERVER.keys().getPrivate().getEncoded(), "is not PEM"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("unfitKeys")
  void unfitKeyIsNamedWithItsCause(byte[] key, String cause) throws IOException {
    Path certificate = Files.writeString(directory.resolve("tls.crt"), SERVER.certificatePem());
    Path file = Files.write(directory.resolve("tls.key"), key);

    assertThatCode(new TlsFiles(certificate, file, null)::check)
        .hasMessageStartingWith("--http-tls-key " + file + " " + cause)
        .hasMessageNotContaining(SERVER.keyPem().lines().toList().get(1));
  }

  @Test
  void keyMayHaveOpenSslsOlderForm() throws IOException {
    Certified server = ROOT.issue("server", "RSA");
    String text = Certified.pem(server.keys().getPrivate(), server.certificate());
    Path file = Files.writeString(directory.resolve("all.pem"), text);

    assertThat(text).contains("BEGIN RSA PRIVATE KEY");
    assertThatCode(new TlsFiles(file, file, file)::check).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --http-tls-cert a                                                       | go together
          --http-client-ca a                                                      | needs --http-tls-cert
          --http-read-token r                                                     | needs --http-token or
          --http-read-token r --http-no-auth                                      | needs --http-token or
          --http-read-token r --http-token r                                      | must differ
          --http-tls-cert a --http-tls-key a --http-client-ca a --http-token t    | not both
          --http-tls-cert a --http-tls-key a --http-client-ca a --http-no-auth    | not both
          --http-tls-cert a --http-tls-key a --http-host 0.0.0.0                  | lets other machines
          """)
  void flagsThatWouldLeaveADoubtAreWrongUsage(String flags, String cause) {
    assertThat(Ran.of(Map.of(), "", ("serve " + flags).split(" ")).exitedWith(2).err())
        .contains(cause);
  }

  private static Arguments unfit(String text, String cause) {
    return Arguments.of(text.getBytes(UTF_8), cause);
  }
}
