package dev.sheaf.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sheaf.client.BatchKind;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.SheafClient;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.testkit.TestSheaf;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Payloads under Boot's mapper, which is Jackson 2's on Boot 3 and Jackson 3's on Boot 4. */
class PayloadsTest {
  record Line(BigDecimal unitPrice, Instant soldAt) {}

  record Order(String shopName, List<Line> orderLines) {}

  record Wrapped(JsonNode body, int after) {}

  record Loose(Map<String, Order> byShop, Optional<Order> last, Object any) {}

  static final class Flat {
    @JsonUnwrapped public Order order;
  }

  /** A constant, so it is declared before any application has started. */
  private static final BatchKind<Order, Line> ORDERS =
      JobKind.of("orders", Order.class)
          .tenantAt(".shop_name")
          .batch(".order_lines", Line.class)
          .limit(10)
          .dedupBy(".sold_at");

  private static final Line LINE = new Line(new BigDecimal("1.10"), Instant.EPOCH);

  private final ApplicationContextRunner app =
      Apps.onTheKit().withPropertyValues("spring.jackson.property-naming-strategy=SNAKE_CASE");

  @Test
  void applicationsSettingsWriteAndReadPayloads() {
    withKit(
        kit -> {
          List<Object> seen = new ArrayList<>();
          kit.handle(ORDERS, batch -> seen.addAll(List.of(batch.payload(), batch.values())));
          Order order = new Order("Zoë", List.of(LINE));
          kit.client().enqueue(ORDERS.job(order)).join();
          assertThat(kit.runReady().get(0).payload())
              .isEqualTo(
                  Json.read(
                      """
                      {"shop_name": "Zoë",
                       "order_lines": [{"unit_price": 1.10, "sold_at": "1970-01-01T00:00:00Z"}]}
                      """));
          assertThat(seen).containsExactly(order, List.of(LINE));
        });
    assertThat(Enqueue.of("t", LINE).toJson()).as("after the application").contains("unitPrice");
  }

  @Test
  void beanThatEnqueuesAsItIsMadeHasTheSettingsAlready() {
    app.withBean("early", String.class, () -> Enqueue.of("t", LINE).toJson())
        .run(context -> assertThat(context.getBean("early", String.class)).contains("unit_price"));
  }

  @Test
  void kindWithItsOwnMapperKeepsIt() {
    var kind = JobKind.of("t", Apps.Push.class, new ObjectMapper());
    withKit(kit -> assertThat(kind.job(Apps.push("a")).toJson()).contains("deviceIds"));
  }

  @Test
  void pathsAreCheckedByTheApplicationsNames() {
    withKit(
        kit -> {
          assertThatThrownBy(() -> Apps.PUSH.job(Apps.push("a")))
              .hasMessageContaining("has a list named \"device_ids\"");
          assertThatThrownBy(list(Order.class, ".shop_name")::validate)
              .hasMessageContaining("is a String in Order, not a list");
          assertThatThrownBy(list(Loose.class, ".last.lines")::validate)
              .hasMessageContaining("matches nothing");
          for (String path : List.of(".by_shop.a.order_lines", ".last.order_lines", ".any.thing")) {
            list(Loose.class, path).validate();
          }
          list(Flat.class, ".order_lines").validate();
        });
  }

  @Test
  void treesOfSheafsApiStayTrees() {
    JsonNode tree = Json.read("{\"someList\":[1.5,{\"b\":null},\"c\"],\"n\":12345678901234567890}");
    withKit(
        kit -> {
          SheafClient client = kit.client();
          client.enqueue(Enqueue.of("t", tree).orderKey("k")).join();
          client.enqueue(Enqueue.of("t", new Wrapped(tree, 7)).orderKey("k")).join();
          assertThat(kit.jobs())
              .satisfiesExactly(
                  job -> assertThat(job.payload(JsonNode.class)).isEqualTo(tree),
                  job -> {
                    Wrapped read = job.payload(Wrapped.class);
                    assertThat(read.body()).hasToString(tree.toString());
                    assertThat(read.after()).isEqualTo(7);
                  });
        });
  }

  @Test
  void largePayloadWithOneLongTextIsReadBack() {
    Order order = new Order("x".repeat(21_000_000), List.of());
    withKit(
        kit -> {
          kit.client().enqueue(Enqueue.of("t", order)).join();
          assertThat(kit.jobs().get(0).payload(Order.class).equals(order)).isTrue();
        });
  }

  @Test
  void payloadThatDoesNotFitSaysWhy() {
    withKit(
        kit -> {
          kit.client().enqueue(Enqueue.of("t", Map.of("order_lines", 1))).join();
          assertThatThrownBy(() -> kit.jobs().get(0).payload(Order.class))
              .hasMessageStartingWith("cannot read {\"order_lines\":1} as Order: ");
        });
  }

  private static <P> BatchKind<P, Line> list(Class<P> type, String path) {
    return JobKind.of("t", type).batch(path, Line.class).limit(2);
  }

  private void withKit(Consumer<TestSheaf> test) {
    app.run(context -> test.accept(context.getBean(TestSheaf.class)));
  }
}
