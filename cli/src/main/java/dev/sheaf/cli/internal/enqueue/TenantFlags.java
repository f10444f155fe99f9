package dev.sheaf.cli.internal.enqueue;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.cli.internal.flags.FlagValues;
import dev.sheaf.protocol.internal.enqueue.DerivedKey;
import dev.sheaf.protocol.internal.enqueue.Names;
import dev.sheaf.protocol.internal.enqueue.TenantField;
import dev.sheaf.protocol.internal.json.Json;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The tenant for the enqueues that name none. */
final class TenantFlags {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(
      names = "--tenant",
      paramLabel = "NAME",
      description = "The tenant of each enqueue that names none.")
  @Nullable String name;

  @Option(
      names = "--tenant-path",
      paramLabel = "PATH",
      description = "Likewise, as a path in the payload, such as .account.")
  @Nullable String path;

  /** Checks the flags, and gives what adds the tenant to an enqueue. */
  UnaryOperator<JsonNode> filler() {
    if (name == null && path == null) {
      return UnaryOperator.identity();
    }
    JsonNode tenant = FlagValues.checked(command, this::field);
    return json ->
        json instanceof ObjectNode enqueue && !enqueue.hasNonNull(TenantField.FIELD)
            ? enqueue.set(TenantField.FIELD, tenant)
            : json;
  }

  private JsonNode field() {
    if (path == null) {
      return TextNode.valueOf(Names.key("--tenant", requireNonNull(name)));
    }
    if (name != null) {
      throw new ParameterException(
          command.commandLine(), "--tenant and --tenant-path cannot go together");
    }
    return Json.object().put("path", DerivedKey.path("--tenant-path", path).toString());
  }
}
