package dev.sheaf.streamapp.internal.http.tls;

import dev.sheaf.client.SheafException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives Jetty the certificates, and the next ones when the files change. It compares the files'
 * texts: times and watches miss a swapped link, which is how Kubernetes renews a secret.
 */
public final class ServerTls implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ServerTls.class);
  private static final long LOOK_EVERY_MS = 1_000;

  private final TlsFiles files;
  private final SslContextFactory.Server jetty = new SslContextFactory.Server();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            Thread thread = new Thread(task, "sheaf-tls");
            thread.setDaemon(true);
            return thread;
          });

  private volatile TlsIdentity identity;
  private PemTexts inUse;

  /** Why the files could not be used at the last look, and at how many looks in a row. */
  private String fault = "";

  private long looksWithFault;

  /** Throws {@link SheafException} with the file and the cause. */
  public ServerTls(TlsFiles files) {
    this.files = files;
    inUse = PemTexts.read(files);
    identity = TlsIdentity.of(inUse);
    jetty.setSslContext(identity.context());
    // Asked for, not needed: probes have none. Each route decides whether it needs one.
    jetty.setWantClientAuth(files.clientCa() != null);
    warnIfOutOfDate();
  }

  public SslContextFactory.Server jetty() {
    return jetty;
  }

  /**
   * Whether an authority of today's file vouches for a client. The handshake has checked that too,
   * but a connection, or a session that is resumed, can outlast the authority and the certificate.
   */
  public boolean trusts(List<X509Certificate> clientChain) {
    return identity.trusts(clientChain);
  }

  /** Call it once Jetty has started. */
  @SuppressWarnings("FutureReturnValueIgnored") // A look never throws.
  public void watch() {
    timer.scheduleWithFixedDelay(this::look, LOOK_EVERY_MS, LOOK_EVERY_MS, TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    timer.shutdown();
  }

  /** New connections get new certificates; those that are open stay so. */
  synchronized void look() {
    try {
      PemTexts texts = PemTexts.read(files);
      if (!texts.equals(inUse)) {
        TlsIdentity next = TlsIdentity.of(texts);
        jetty.reload(factory -> factory.setSslContext(next.context()));
        identity = next;
        inUse = texts;
        LOG.info(
            "HTTP has read its changed TLS files; the certificate is valid until {}",
            next.certificate().getNotAfter().toInstant());
        warnIfOutOfDate();
      }
      fault = "";
    } catch (Exception e) {
      String cause = e instanceof SheafException ? String.valueOf(e.getMessage()) : e.toString();
      looksWithFault = cause.equals(fault) ? looksWithFault + 1 : 1;
      fault = cause;
      // One look may fall between the writing of a certificate and of its key. Later, say it
      // hourly.
      if (looksWithFault % (3_600_000 / LOOK_EVERY_MS) == 2) {
        LOG.warn(
            "{}; HTTP keeps the TLS files that it read before, whose certificate is valid until {}",
            cause,
            identity.certificate().getNotAfter().toInstant());
      }
    }
  }

  private void warnIfOutOfDate() {
    Instant from = identity.certificate().getNotBefore().toInstant();
    Instant until = identity.certificate().getNotAfter().toInstant();
    Instant now = Instant.now();
    if (now.isBefore(from) || now.isAfter(until)) {
      LOG.warn(
          "{} is valid only from {} to {}, so clients will refuse it", inUse.cert(), from, until);
    }
  }
}
