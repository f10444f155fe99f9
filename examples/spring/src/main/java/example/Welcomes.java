package example;

import dev.sheaf.client.BatchKind;
import dev.sheaf.client.JobKind;
import dev.sheaf.spring.SheafHandler;
import java.util.List;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration
class Welcomes {
  record Welcome(List<String> users) {}

  static final BatchKind<Welcome, String> WELCOME =
      JobKind.of("welcome", Welcome.class).batch(".users", String.class).limit(100);

  @Bean
  SheafHandler welcome() {
    return SheafHandler.of(WELCOME, batch -> System.out.println("one call for " + batch.values()));
  }
}
