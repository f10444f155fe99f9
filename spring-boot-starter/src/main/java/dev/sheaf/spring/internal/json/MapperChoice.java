package dev.sheaf.spring.internal.json;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sheaf.client.internal.bind.ApplicationJson;
import dev.sheaf.client.internal.bind.MapperJson;
import dev.sheaf.client.internal.bind.PayloadJson;
import java.util.function.Supplier;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Has payloads bound by the application's mapper. It takes effect before any bean is made, since a
 * bean may enqueue as it starts, and looks for the mapper when that is first needed.
 */
public final class MapperChoice
    implements BeanFactoryPostProcessor, SmartInitializingSingleton, DisposableBean {
  private static final boolean HAS_JACKSON_3 =
      ClassUtils.isPresent(
          "tools.jackson.databind.json.JsonMapper", MapperChoice.class.getClassLoader());

  private Supplier<PayloadJson> json = () -> MapperJson.DEFAULT;

  @Override
  public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
    json = SingletonSupplier.of(() -> find(beans));
    install();
  }

  /** Two mappers with no primary one fail the start, and not the first enqueue. */
  @Override
  @SuppressWarnings("ReturnValueIgnored")
  public void afterSingletonsInstantiated() {
    json.get();
  }

  /** Takes over from any other application in this JVM. */
  public void install() {
    ApplicationJson.install(json);
  }

  @Override
  public void destroy() {
    ApplicationJson.remove(json);
  }

  private static PayloadJson find(BeanFactory beans) {
    PayloadJson third = HAS_JACKSON_3 ? Jackson3Json.in(beans) : null;
    if (third != null) {
      return third;
    }
    ObjectMapper second = beans.getBeanProvider(ObjectMapper.class).getIfAvailable();
    return second == null ? MapperJson.DEFAULT : new MapperJson(second);
  }
}
