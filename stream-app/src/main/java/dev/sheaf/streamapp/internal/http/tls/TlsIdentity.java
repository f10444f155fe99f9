package dev.sheaf.streamapp.internal.http.tls;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** A key with its certificates, and the authorities of clients. Thread-safe. */
final class TlsIdentity {
  private static final char[] NO_PASSWORD = {};

  private final SSLContext context = SSLContext.getInstance("TLS");
  private final X509Certificate certificate;
  private final @Nullable X509TrustManager authorities;

  /** A chain costs signatures to check. An answer lapses, since certificates do. */
  private final LoadingCache<List<X509Certificate>, Boolean> trusted =
      Caffeine.newBuilder()
          .maximumSize(10_000)
          .expireAfterWrite(Duration.ofMinutes(1))
          .executor(Runnable::run)
          .build(this::isSignedByAnAuthority);

  private TlsIdentity(PemTexts texts) throws GeneralSecurityException, IOException {
    PrivateKey key = texts.key().privateKey();
    List<X509Certificate> all = texts.cert().certificates();
    certificate =
        all.stream()
            .filter(each -> belongTogether(key, each))
            .findFirst()
            .orElseThrow(
                () -> texts.key().fault("is not the key of a certificate in " + texts.cert()));
    KeyStore store = emptyStore();
    store.setKeyEntry("server", key, NO_PASSWORD, chainFrom(certificate, all));
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store, NO_PASSWORD);
    authorities = texts.clientCa() == null ? null : trusting(texts.clientCa().certificates());
    // Not null for none, which would mean the authorities of the whole web.
    TrustManager[] trust =
        authorities == null ? new TrustManager[0] : new TrustManager[] {authorities};
    context.init(keys.getKeyManagers(), trust, null);
  }

  /** Throws {@link SheafException}. */
  static TlsIdentity of(PemTexts texts) {
    try {
      return new TlsIdentity(texts);
    } catch (GeneralSecurityException | IOException e) {
      throw texts.cert().fault("cannot be used for TLS: " + e.getMessage());
    }
  }

  SSLContext context() {
    return context;
  }

  X509Certificate certificate() {
    return certificate;
  }

  boolean trusts(List<X509Certificate> clientChain) {
    return trusted.get(clientChain);
  }

  private boolean isSignedByAnAuthority(List<X509Certificate> chain) {
    if (authorities == null) {
      return false;
    }
    try {
      authorities.checkClientTrusted(
          chain.toArray(X509Certificate[]::new), chain.get(0).getPublicKey().getAlgorithm());
      return true;
    } catch (CertificateException e) {
      return false;
    }
  }

  /** Java would start with the wrong key, and fail each handshake. */
  private static boolean belongTogether(PrivateKey key, X509Certificate certificate) {
    try {
      Signature signature =
          Signature.getInstance(
              switch (key.getAlgorithm()) {
                case "RSA", "RSASSA-PSS" -> "SHA256withRSA";
                case "EC" -> "SHA256withECDSA";
                default -> key.getAlgorithm();
              });
      // Not an empty message, of which Java 17 verifies no Ed25519 signature.
      byte[] message = {1};
      signature.initSign(key);
      signature.update(message);
      byte[] signed = signature.sign();
      signature.initVerify(certificate.getPublicKey());
      signature.update(message);
      return signature.verify(signed);
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  /** Each certificate followed by its issuer's, in whatever order the file has them. */
  private static X509Certificate[] chainFrom(X509Certificate own, List<X509Certificate> all) {
    List<X509Certificate> chain = new ArrayList<>();
    Optional<X509Certificate> next = Optional.of(own);
    while (next.isPresent()) {
      X509Certificate last = next.get();
      chain.add(last);
      next =
          all.stream()
              .filter(each -> each.getSubjectX500Principal().equals(last.getIssuerX500Principal()))
              .filter(each -> !chain.contains(each))
              .findFirst();
    }
    return chain.toArray(X509Certificate[]::new);
  }

  private static X509TrustManager trusting(List<X509Certificate> authorities)
      throws GeneralSecurityException, IOException {
    KeyStore store = emptyStore();
    for (X509Certificate authority : authorities) {
      store.setCertificateEntry("authority-" + store.size(), authority);
    }
    TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
    factory.init(store);
    return (X509TrustManager) factory.getTrustManagers()[0];
  }

  /** It never leaves memory, and PKCS12 would spend time on encrypting the key. */
  private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    return store;
  }
}
