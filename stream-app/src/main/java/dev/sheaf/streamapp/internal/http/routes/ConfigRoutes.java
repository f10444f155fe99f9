package dev.sheaf.streamapp.internal.http.routes;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.internal.config.ConfigChange;
import dev.sheaf.client.internal.config.ConfigRefusal;
import dev.sheaf.client.internal.config.ConfigStore;
import dev.sheaf.client.internal.config.StoredConfig;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.config.ConfigDocument;
import dev.sheaf.protocol.internal.config.ConfigEntry;
import dev.sheaf.protocol.internal.config.ConfigFault;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.http.call.Call;
import dev.sheaf.streamapp.internal.http.call.HttpFailure;
import dev.sheaf.streamapp.internal.http.call.Response;
import dev.sheaf.streamapp.internal.http.call.Route;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Reads and changes the configuration. The calls block, so they have threads of their own. */
public final class ConfigRoutes implements AutoCloseable {
  private static final String ENTRY = "/config/{section}/{name}";
  private static final Map<String, ConfigStore.Mode> MODES =
      Map.of(
          "prune",
          ConfigStore.Mode.PRUNE,
          "force",
          ConfigStore.Mode.FORCE,
          "dry_run",
          ConfigStore.Mode.DRY_RUN);

  private final ConfigStore store;
  private final BlockingCalls calls = new BlockingCalls("configuration");

  public ConfigRoutes(KafkaClients kafka) {
    store = new ConfigStore(kafka);
  }

  public List<Route> routes() {
    List<String> ofChange = List.of("force", "dry_run");
    return List.of(
        Route.read(
            "/config", call -> later(() -> Response.ok(ConfigDocument.toTree(store.get().list())))),
        Route.put("/config", call -> put(call, ConfigDocument::parse))
            .taking(List.of("prune"))
            .taking(ofChange),
        Route.read(ENTRY, this::getEntry),
        Route.put(ENTRY, this::putEntry).taking(ofChange),
        Route.delete(ENTRY, this::deleteEntry).taking(ofChange));
  }

  @Override
  public void close() {
    calls.close();
  }

  private CompletableFuture<Response> getEntry(Call call) {
    String section = call.path("section");
    String name = call.path("name");
    return later(
        () ->
            Response.ok(
                store
                    .get()
                    .entry(section, name)
                    .orElseThrow(() -> missing(section, name))
                    .value()));
  }

  private CompletableFuture<Response> putEntry(Call call) {
    String section = call.path("section");
    String name = call.path("name");
    return put(call, body -> List.of(ConfigDocument.parseEntry(section, name, body)));
  }

  private CompletableFuture<Response> put(Call call, Function<byte[], List<ConfigEntry>> parser) {
    Set<ConfigStore.Mode> modes = modes(call);
    byte[] body = call.document();
    return later(() -> Response.ok(json(store.apply(parser.apply(body), modes))));
  }

  private CompletableFuture<Response> deleteEntry(Call call) {
    String section = call.path("section");
    String name = call.path("name");
    Set<ConfigStore.Mode> modes = modes(call);
    return later(
        () -> {
          if (store.delete(section, name, modes).differences().isEmpty()) {
            throw missing(section, name);
          }
          return Response.NO_CONTENT;
        });
  }

  private CompletableFuture<Response> later(Supplier<Response> work) {
    return calls.later(
        () -> {
          try {
            return work.get();
          } catch (ConfigFault | ConfigRefusal e) {
            throw new HttpFailure(400, String.valueOf(e.getMessage()));
          }
        });
  }

  private static Set<ConfigStore.Mode> modes(Call call) {
    return MODES.entrySet().stream()
        .filter(mode -> call.query().choice(mode.getKey(), List.of("false", "true")).equals("true"))
        .map(Map.Entry::getValue)
        .collect(Collectors.toSet());
  }

  private static HttpFailure missing(String section, String name) {
    return new HttpFailure(404, StoredConfig.noEntry(section, name));
  }

  private static ObjectNode json(ConfigChange change) {
    ObjectNode json = Json.object();
    ArrayNode changes = json.putArray("changes");
    for (ConfigChange.Difference difference : change.differences()) {
      ObjectNode entry =
          changes.addObject().put("section", difference.section()).put("name", difference.name());
      Optional.ofNullable(difference.before()).ifPresent(value -> entry.set("before", value));
      Optional.ofNullable(difference.after()).ifPresent(value -> entry.set("after", value));
    }
    change.warnings().forEach(json.putArray("warnings")::add);
    return json;
  }
}
