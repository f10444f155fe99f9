package dev.sheaf.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.examples.Catalog.PriceList;
import dev.sheaf.examples.Catalog.Product;
import dev.sheaf.testkit.TestSheaf;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CatalogTest {
  private final TestSheaf sheaf = TestSheaf.create();

  @Test
  void priceListOfMegabytesArrivesWhole() {
    List<PriceList> imported = new ArrayList<>();
    sheaf.handle(Catalog.IMPORT, work -> imported.add(work.payload()));
    PriceList prices =
        new PriceList(
            "acme",
            IntStream.range(0, 50_000).mapToObj(n -> new Product(n, "Anvil " + n, 999)).toList());

    Catalog.upload(sheaf.client(), prices);
    sheaf.runReady();

    assertThat(imported).containsExactly(prices);
  }

  @Test
  void latestChangeOfAProductWins() {
    List<List<Product>> indexed = new ArrayList<>();
    sheaf.handle(Catalog.INDEX, batch -> indexed.add(batch.values()));

    Catalog.changed(sheaf.client(), new Product(1, "Anvil", 999));
    Catalog.changed(sheaf.client(), new Product(2, "Rope", 250));
    Catalog.changed(sheaf.client(), new Product(1, "Anvil", 899));
    sheaf.runReady();

    assertThat(indexed)
        .containsExactly(List.of(new Product(2, "Rope", 250), new Product(1, "Anvil", 899)));
  }
}
