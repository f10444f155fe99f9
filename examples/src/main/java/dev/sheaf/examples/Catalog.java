package dev.sheaf.examples;

import dev.sheaf.client.BatchKind;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.SheafClient;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A shop's catalog: an import of any size, and a search index in which the latest change wins. */
public final class Catalog {
  /** One product, as it is now. */
  public record Product(long id, String title, long cents) {}

  /** A supplier's whole range. */
  public record PriceList(String supplier, List<Product> products) {}

  /** Products that have changed. */
  public record Changes(List<Product> products) {}

  public static final JobKind<PriceList> IMPORT =
      JobKind.of("import", PriceList.class).queue("imports");

  public static final BatchKind<Changes, Product> INDEX =
      JobKind.of("index", Changes.class)
          .batch(".products", Product.class)
          .limit(500)
          .dedupBy(".id");

  private Catalog() {}

  /** The list may have up to 32 MiB of JSON. Completes when Kafka has all of it. */
  public static CompletableFuture<Void> upload(SheafClient sheaf, PriceList prices) {
    return sheaf.enqueue(IMPORT.job(prices));
  }

  /** The order key keeps an older batch from finishing after a newer one. */
  public static CompletableFuture<Void> changed(SheafClient sheaf, Product product) {
    return sheaf.enqueue(INDEX.job(new Changes(List.of(product))).orderKey("products"));
  }
}
