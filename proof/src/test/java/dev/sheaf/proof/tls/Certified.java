package dev.sheaf.proof.tls;

import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/**
 * A fresh key with its certificate: an authority's, or one for 127.0.0.1.
 *
 * @param chain its own certificate first, and the root's last
 */
public record Certified(KeyPair keys, List<X509Certificate> chain) {
  private static final AtomicLong SERIALS = new AtomicLong();
  private static final Duration DAY = Duration.ofDays(1);

  public static Certified root(String name) {
    return make(name, "EC", null, true, DAY);
  }

  public Certified authority(String name) {
    return make(name, "EC", this, true, DAY);
  }

  public Certified issue(String name) {
    return issue(name, "EC");
  }

  public Certified issue(String name, String algorithm) {
    return make(name, algorithm, this, false, DAY);
  }

  public Certified issueExpired(String name) {
    return make(name, "EC", this, false, DAY.negated());
  }

  public X509Certificate certificate() {
    return chain.get(0);
  }

  public String certificatePem() throws IOException {
    return pem(certificate());
  }

  /** As PKCS#8. */
  public String keyPem() throws IOException {
    return pem(new JcaPKCS8Generator(keys.getPrivate(), null));
  }

  public static String pem(Object... blocks) throws IOException {
    StringWriter text = new StringWriter();
    try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
      for (Object block : blocks) {
        writer.writeObject(block);
      }
    }
    return text.toString();
  }

  /** For a peer that trusts only this authority, and shows {@code own} unless that is null. */
  public SSLContext trustedBy(Certified own) throws GeneralSecurityException, IOException {
    KeyManagerFactory shown = KeyManagerFactory.getInstance("SunX509");
    KeyStore store = emptyStore();
    if (own != null) {
      store.setKeyEntry(
          "own", own.keys.getPrivate(), new char[0], own.chain.toArray(X509Certificate[]::new));
    }
    shown.init(store, new char[0]);
    KeyStore roots = emptyStore();
    roots.setCertificateEntry("root", certificate());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(roots);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(shown.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }

  private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    return store;
  }

  private static Certified make(
      String name, String algorithm, Certified issuer, boolean authority, Duration left) {
    try {
      KeyPair keys = KeyPairGenerator.getInstance(algorithm).generateKeyPair();
      X500Name subject = new X500Name("CN=" + name);
      X509v3CertificateBuilder builder =
          new JcaX509v3CertificateBuilder(
                  issuer == null
                      ? subject
                      : new X500Name(issuer.certificate().getSubjectX500Principal().getName()),
                  BigInteger.valueOf(SERIALS.incrementAndGet()),
                  Date.from(Instant.now().minus(DAY.multipliedBy(2))),
                  Date.from(Instant.now().plus(left)),
                  subject,
                  keys.getPublic())
              .addExtension(Extension.basicConstraints, true, new BasicConstraints(authority))
              .addExtension(
                  Extension.subjectAlternativeName,
                  false,
                  new GeneralNames(new GeneralName(GeneralName.iPAddress, "127.0.0.1")));
      List<X509Certificate> chain = new ArrayList<>(issuer == null ? List.of() : issuer.chain);
      chain.add(
          0,
          new JcaX509CertificateConverter()
              .getCertificate(
                  builder.build(
                      new JcaContentSignerBuilder("SHA256withECDSA")
                          .build((issuer == null ? keys : issuer.keys).getPrivate()))));
      return new Certified(keys, List.copyOf(chain));
    } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
      throw new AssertionError(e);
    }
  }
}
