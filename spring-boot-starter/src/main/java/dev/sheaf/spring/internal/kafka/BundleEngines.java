package dev.sheaf.spring.internal.kafka;

import static java.util.Objects.requireNonNull;

import java.security.KeyStore;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import org.apache.kafka.common.security.auth.SslEngineFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;

/** Gives Kafka's clients the TLS of one of Boot's SSL bundles. */
public final class BundleEngines implements SslEngineFactory {
  /** The client property whose value is the bundle. */
  static final String BUNDLE = "sheaf.ssl.bundle";

  private @Nullable SslBundle bundle;
  private @Nullable SSLContext context;

  @Override
  public void configure(Map<String, ?> properties) {
    bundle = (SslBundle) requireNonNull(properties.get(BUNDLE));
    context = bundle.createSslContext();
  }

  @Override
  public SSLEngine createClientSslEngine(String host, int port, String identification) {
    SSLEngine engine = requireNonNull(context).createSSLEngine(host, port);
    engine.setUseClientMode(true);
    SSLParameters parameters = engine.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm(identification);
    // Null leaves the engine's defaults.
    parameters.setCipherSuites(requireNonNull(bundle).getOptions().getCiphers());
    parameters.setProtocols(bundle.getOptions().getEnabledProtocols());
    engine.setSSLParameters(parameters);
    return engine;
  }

  @Override
  public SSLEngine createServerSslEngine(String host, int port) {
    throw new UnsupportedOperationException("Sheaf is only a client of Kafka");
  }

  @Override
  public boolean shouldBeRebuilt(Map<String, Object> next) {
    return false;
  }

  @Override
  public Set<String> reconfigurableConfigs() {
    return Set.of();
  }

  @Override
  public @Nullable KeyStore keystore() {
    return requireNonNull(bundle).getStores().getKeyStore();
  }

  @Override
  public @Nullable KeyStore truststore() {
    return requireNonNull(bundle).getStores().getTrustStore();
  }

  @Override
  public void close() {}
}
