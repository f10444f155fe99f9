package example;

import dev.sheaf.spring.SheafOutbox;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Welcomes each follower once: a second follow breaks the table's key, and is rolled back. */
@SpringBootApplication
@RestController
public class Follows {
  private final JdbcClient db;
  private final SheafOutbox outbox;

  Follows(JdbcClient db, SheafOutbox outbox) {
    this.db = db;
    this.outbox = outbox;
  }

  @PostMapping("/follows/{user}")
  @Transactional
  public void follow(@PathVariable String user) {
    outbox.enqueue(Welcomes.WELCOME.job(new Welcomes.Welcome(List.of(user))));
    db.sql("INSERT INTO follows VALUES (?)").param(user).update();
  }

  public static void main(String[] args) {
    SpringApplication.run(Follows.class, args);
  }
}
