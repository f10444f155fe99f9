package dev.sheaf.streamapp.internal.http.tls;

import dev.sheaf.client.SheafException;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.X509TrustedCertificateBlock;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;

/**
 * The text of one PEM file. Bouncy Castle only parses it; the JDK does all cryptography. Methods
 * throw {@link SheafException} with the flag, the file and the cause, and never show the text.
 */
record PemFile(String flag, Path path, String text) {
  /** A system's whole bundle of authorities has a quarter of this. */
  private static final int MAX_BYTES = 1 << 20;

  static PemFile read(String flag, Path path) {
    PemFile named = new PemFile(flag, path, "");
    byte[] bytes;
    try (InputStream in = Files.newInputStream(path)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    } catch (NoSuchFileException e) {
      throw named.fault("does not exist");
    } catch (AccessDeniedException e) {
      throw named.fault("may not be read by this user");
    } catch (IOException e) {
      throw named.fault("cannot be read: " + e.getMessage());
    }
    if (bytes.length > MAX_BYTES) {
      throw named.fault("is larger than 1 MiB, which no PEM file needs");
    }
    return new PemFile(flag, path, new String(bytes, StandardCharsets.UTF_8));
  }

  /** At least one, in the file's order. */
  List<X509Certificate> certificates() {
    List<X509Certificate> certificates = new ArrayList<>();
    for (Object block : blocks()) {
      Object plain =
          block instanceof X509TrustedCertificateBlock trusted
              ? trusted.getCertificateHolder()
              : block;
      if (plain instanceof X509CertificateHolder holder) {
        try {
          certificates.add(new JcaX509CertificateConverter().getCertificate(holder));
        } catch (GeneralSecurityException e) {
          throw fault("holds a certificate that Java cannot use: " + e.getMessage());
        }
      }
    }
    if (certificates.isEmpty()) {
      throw fault("holds no certificate, which starts with -----BEGIN CERTIFICATE-----");
    }
    return certificates;
  }

  /** The only one: PKCS#8, PKCS#1 or SEC 1. */
  PrivateKey privateKey() {
    List<PrivateKeyInfo> keys = new ArrayList<>();
    for (Object block : blocks()) {
      if (block instanceof PEMEncryptedKeyPair || block instanceof PKCS8EncryptedPrivateKeyInfo) {
        throw fault(
            "holds a key with a passphrase; remove it with: openssl pkey -in FILE -out NEW");
      } else if (block instanceof PEMKeyPair pair) {
        keys.add(pair.getPrivateKeyInfo());
      } else if (block instanceof PrivateKeyInfo key) {
        keys.add(key);
      }
    }
    if (keys.size() != 1) {
      throw fault(keys.isEmpty() ? "holds no private key" : "holds several private keys; keep one");
    }
    try {
      return new JcaPEMKeyConverter().getPrivateKey(keys.get(0));
    } catch (IOException e) {
      throw fault("holds a key that Java cannot use; use RSA, EC or Ed25519");
    }
  }

  SheafException fault(String predicate) {
    return new SheafException(this + " " + predicate);
  }

  @Override
  public String toString() {
    return flag + " " + path;
  }

  private List<Object> blocks() {
    // Indentation comes with a paste from YAML, and a mark from an editor, also between joined
    // files.
    String lines =
        text.replace("\uFEFF", "").lines().map(String::strip).collect(Collectors.joining("\n"));
    List<Object> blocks = new ArrayList<>();
    try (PEMParser parser = new PEMParser(new StringReader(lines))) {
      for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
        blocks.add(block);
      }
    } catch (IOException | RuntimeException e) {
      throw fault(
          "is not valid PEM: block %d is cut short, damaged or of an unknown kind"
              .formatted(blocks.size() + 1));
    }
    // The parser takes a first line that has lost its end, or its line breaks, for a comment.
    if (blocks.size() != text.split("-----BEGIN", -1).length - 1) {
      throw fault("is not valid PEM: each -----BEGIN ...----- must be a whole line of its own");
    }
    if (blocks.isEmpty()) {
      throw fault(
          text.isBlank()
              ? "is empty"
              : "is not PEM, which is UTF-8 or ASCII text with a line -----BEGIN ...-----;"
                  + " convert DER, PKCS#12 or UTF-16 first");
    }
    return blocks;
  }
}
