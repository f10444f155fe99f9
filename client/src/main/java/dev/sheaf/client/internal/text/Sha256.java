package dev.sheaf.client.internal.text;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** The hash of keys and of large payloads. */
public final class Sha256 {
  private Sha256() {}

  public static MessageDigest start() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM must have SHA-256", e);
    }
  }

  /** In lowercase hex. */
  public static String finish(MessageDigest hash) {
    return HexFormat.of().formatHex(hash.digest());
  }
}
