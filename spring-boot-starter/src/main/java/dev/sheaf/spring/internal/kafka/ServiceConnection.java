package dev.sheaf.spring.internal.kafka;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.kafka.autoconfigure.KafkaConnectionDetails;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.util.ClassUtils;

/** What a {@code KafkaConnectionDetails} bean says, such as that of a test's container. */
record ServiceConnection(
    List<String> servers, @Nullable String protocol, @Nullable SslBundle bundle) {
  static @Nullable ServiceConnection in(BeanFactory beans) {
    if (has("org.springframework.boot.autoconfigure.kafka.KafkaConnectionDetails")) {
      return OnBoot3.in(beans);
    }
    return has("org.springframework.boot.kafka.autoconfigure.KafkaConnectionDetails")
        ? OnBoot4.in(beans)
        : null;
  }

  private static boolean has(String className) {
    return ClassUtils.isPresent(className, ServiceConnection.class.getClassLoader());
  }

  private static final class OnBoot3 {
    static @Nullable ServiceConnection in(BeanFactory beans) {
      var details =
          beans
              .getBeanProvider(
                  org.springframework.boot.autoconfigure.kafka.KafkaConnectionDetails.class)
              .getIfAvailable();
      if (details == null) {
        return null;
      }
      var producer = details.getProducer();
      return new ServiceConnection(
          producer.getBootstrapServers(), producer.getSecurityProtocol(), producer.getSslBundle());
    }
  }

  private static final class OnBoot4 {
    static @Nullable ServiceConnection in(BeanFactory beans) {
      var details = beans.getBeanProvider(KafkaConnectionDetails.class).getIfAvailable();
      if (details == null) {
        return null;
      }
      var producer = details.getProducer();
      return new ServiceConnection(
          producer.getBootstrapServers(), producer.getSecurityProtocol(), producer.getSslBundle());
    }
  }
}
