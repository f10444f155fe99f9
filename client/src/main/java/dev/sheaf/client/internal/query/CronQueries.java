package dev.sheaf.client.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.protocol.internal.cron.CronCommand;
import dev.sheaf.protocol.internal.cron.CronJson;
import dev.sheaf.protocol.internal.cron.CronLimits;
import dev.sheaf.protocol.internal.cron.EntryDefinition;
import dev.sheaf.protocol.internal.cron.EntryView;
import dev.sheaf.protocol.internal.cron.GroupDefinition;
import dev.sheaf.protocol.internal.cron.GroupView;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Puts, reads and changes schedules. A mistake is a {@code Refusal}, thrown at once or by the
 * future. Where a method takes an {@code entry}, null stands for the whole group, and otherwise the
 * group that comes back has only that entry.
 */
public final class CronQueries {
  private final Channel channel;

  public CronQueries(Channel channel) {
    this.channel = channel;
  }

  /** Says that there is no such group or entry. */
  public static String missing(String group, @Nullable String entry) {
    return "there is no "
        + (entry == null ? "" : "entry " + Json.quote(entry) + " in ")
        + "cron group "
        + Json.quote(group);
  }

  public CompletableFuture<GroupView> put(String group, GroupDefinition definition) {
    return ask(group, null, new CronCommand.PutGroup(group, definition.checked(channel.now())))
        .thenApply(CronQueries::only);
  }

  /** With {@code onlyIfNew}, a name in use fails with {@link ConflictException}. */
  public CompletableFuture<EntryView> put(String group, EntryDefinition entry, boolean onlyIfNew) {
    entry.check(null, channel.now());
    CronLimits.checkGroup(1, entry.bytes());
    return ask(group, null, new CronCommand.PutEntry(group, entry, onlyIfNew))
        .thenApply(answer -> only(answer).entries().get(0));
  }

  public CompletableFuture<Optional<GroupView>> get(String group, @Nullable String entry) {
    return ask(group, entry, new CronCommand.Read(group, entry)).thenApply(CronQueries::found);
  }

  public CompletableFuture<Optional<GroupView>> setPaused(
      String group, @Nullable String entry, boolean paused) {
    return ask(group, entry, new CronCommand.SetPaused(group, entry, paused))
        .thenApply(CronQueries::found);
  }

  /** Applies a merge patch of {@code paused}, and for a group of {@code timezone}. */
  public CompletableFuture<Optional<GroupView>> patch(
      String group, @Nullable String entry, JsonNode patch) {
    return ask(group, entry, CronJson.readPatch(group, entry, patch)).thenApply(CronQueries::found);
  }

  /** Whether there was one. */
  public CompletableFuture<Boolean> delete(String group, @Nullable String entry) {
    return ask(group, entry, new CronCommand.Remove(group, entry))
        .thenApply(answer -> JobQueries.ifThere(Answer.Done.class, answer).isPresent());
  }

  /** Sorted. */
  public CompletableFuture<List<String>> names() {
    return fromAllShards(after -> new CronCommand.ListGroups(after, false))
        .thenApply(groups -> groups.stream().map(GroupView::name).toList());
  }

  /** Every group with its entries, sorted by name. */
  public CompletableFuture<List<GroupView>> all() {
    return fromAllShards(after -> new CronCommand.ListGroups(after, true));
  }

  /** Deletes every group, and gives their number. */
  public CompletableFuture<Integer> deleteAll() {
    return fromAllShards(CronCommand.RemoveGroups::new).thenApply(List::size);
  }

  private CompletableFuture<Answer> ask(String group, @Nullable String entry, CronCommand command) {
    CronLimits.checkName("the group's name", group);
    if (entry != null) {
      CronLimits.checkName("the entry's name", entry);
    }
    return channel.call(CronCommand.shardOf(group, channel.shards()), new Command.Cron(command));
  }

  private CompletableFuture<List<GroupView>> fromAllShards(
      Function<@Nullable String, CronCommand> pageAfter) {
    List<CompletableFuture<List<GroupView>>> shards =
        IntStream.range(0, channel.shards())
            .mapToObj(shard -> pages(shard, pageAfter, new ArrayList<>()))
            .toList();
    return CompletableFuture.allOf(shards.toArray(CompletableFuture<?>[]::new))
        .thenApply(
            done ->
                shards.stream()
                    .flatMap(groups -> groups.join().stream())
                    .sorted(Comparator.comparing(GroupView::name))
                    .toList());
  }

  private CompletableFuture<List<GroupView>> pages(
      int shard, Function<@Nullable String, CronCommand> pageAfter, List<GroupView> groups) {
    String last = groups.isEmpty() ? null : groups.get(groups.size() - 1).name();
    return channel
        .call(shard, new Command.Cron(pageAfter.apply(last)))
        .thenCompose(
            answer -> {
              Answer.Crons page = JobQueries.expect(Answer.Crons.class, answer);
              groups.addAll(page.groups());
              return page.more()
                  ? pages(shard, pageAfter, groups)
                  : CompletableFuture.completedFuture(groups);
            });
  }

  private static Optional<GroupView> found(Answer answer) {
    return answer instanceof Answer.NotFound ? Optional.empty() : Optional.of(only(answer));
  }

  private static GroupView only(Answer answer) {
    if (answer instanceof Answer.Refused refused) {
      throw refused.refusal();
    }
    return JobQueries.expect(Answer.Crons.class, answer).groups().get(0);
  }
}
