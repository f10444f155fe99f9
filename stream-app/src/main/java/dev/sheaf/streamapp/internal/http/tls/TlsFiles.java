package dev.sheaf.streamapp.internal.http.tls;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The PEM files of the HTTP server. One file may serve as several.
 *
 * @param cert the server's certificate, and those between it and its authority
 * @param clientCa the authorities whose clients may do everything, or null to ask for no
 *     certificate
 */
public record TlsFiles(Path cert, Path key, @Nullable Path clientCa) {
  /** Null if no flag is given. Throws {@link IllegalArgumentException} if one lacks another. */
  public static @Nullable TlsFiles ofFlags(
      @Nullable Path cert, @Nullable Path key, @Nullable Path clientCa) {
    if (cert != null && key != null) {
      return new TlsFiles(cert, key, clientCa);
    }
    if (cert != null || key != null) {
      throw new IllegalArgumentException(
          "--http-tls-cert and --http-tls-key go together; if one file holds both, name it twice");
    }
    if (clientCa != null) {
      throw new IllegalArgumentException(
          "--http-client-ca needs --http-tls-cert and --http-tls-key");
    }
    return null;
  }

  /** Throws {@link SheafException} with the file and the cause, unless a server could use them. */
  public void check() {
    TlsIdentity.of(PemTexts.read(this));
  }
}
