package dev.sheaf.streamapp.internal.http.tls;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What the files held at one moment. Two are equal if the texts are. */
record PemTexts(PemFile cert, PemFile key, @Nullable PemFile clientCa) {
  /** Throws {@link SheafException}. */
  static PemTexts read(TlsFiles files) {
    Path ca = files.clientCa();
    return new PemTexts(
        PemFile.read("--http-tls-cert", files.cert()),
        PemFile.read("--http-tls-key", files.key()),
        ca == null ? null : PemFile.read("--http-client-ca", ca));
  }
}
