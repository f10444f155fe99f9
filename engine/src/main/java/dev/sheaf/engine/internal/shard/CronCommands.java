package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.Schedules;
import dev.sheaf.protocol.internal.cron.CronCommand;
import dev.sheaf.protocol.internal.cron.CronLimits;
import dev.sheaf.protocol.internal.cron.EntryView;
import dev.sheaf.protocol.internal.cron.GroupView;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Answer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers the commands about a shard's schedules. */
final class CronCommands {
  private static final int GROUPS_IN_PAGE = 1_000;

  /** More than a group or an entry takes in an answer, beside the entry's own bytes. */
  private static final int GROUP_BYTES = 400;

  private static final int ENTRY_BYTES = 200;

  /** Enough for the largest group. */
  private static final int PAGE_BYTES =
      GROUP_BYTES + CronLimits.BYTES_IN_GROUP + CronLimits.ENTRIES_IN_GROUP * ENTRY_BYTES;

  private final ShardContext shard;
  private final Schedules schedules;
  private final long now;

  CronCommands(ShardContext shard, long now) {
    this.shard = shard;
    this.schedules = shard.schedules;
    this.now = now;
  }

  Answer answer(CronCommand command) {
    try {
      return run(command);
    } catch (Refusal refusal) {
      return Answer.Refused.of(refusal);
    }
  }

  private Answer run(CronCommand command) {
    if (command instanceof CronCommand.PutGroup put) {
      new CronPuts(shard, put.group(), now).group(put.definition());
      return read(put.group(), null);
    } else if (command instanceof CronCommand.PutEntry put) {
      return putEntry(put);
    } else if (command instanceof CronCommand.SetPaused set) {
      setPaused(set.group(), set.entry(), set.paused());
      return read(set.group(), set.entry());
    } else if (command instanceof CronCommand.SetZone set) {
      new CronPuts(shard, set.group(), now).zone(set.timezone(), set.paused());
      return read(set.group(), null);
    } else if (command instanceof CronCommand.Remove remove) {
      return remove(remove.group(), remove.entry()) ? new Answer.Done() : new Answer.NotFound();
    } else if (command instanceof CronCommand.ListGroups list) {
      return page(list.after(), list.withEntries(), list.withEntries());
    } else if (command instanceof CronCommand.RemoveGroups all) {
      Answer.Crons page = page(all.after(), true, false);
      page.groups().forEach(group -> remove(group.name(), null));
      return page;
    }
    CronCommand.Read read = (CronCommand.Read) command;
    return read(read.group(), read.entry());
  }

  private Answer putEntry(CronCommand.PutEntry put) {
    String name = put.definition().name();
    if (put.onlyIfNew() && schedules.entry(put.group(), name) != null) {
      return new Answer.Conflict(
          "group %s has an entry %s already".formatted(Json.quote(put.group()), Json.quote(name)));
    }
    new CronPuts(shard, put.group(), now).entry(put.definition());
    return read(put.group(), name);
  }

  private Answer read(String name, @Nullable String entryName) {
    Schedules.Group group = schedules.group(name);
    Schedules.Entry entry = entryName == null ? null : schedules.entry(name, entryName);
    if (group == null || (entryName != null && entry == null)) {
      return new Answer.NotFound();
    }
    return new Answer.Crons(
        List.of(view(group, entry == null ? schedules.entriesOf(name) : List.of(entry))), false);
  }

  private void setPaused(String name, @Nullable String entryName, boolean paused) {
    Schedules.Group group = schedules.group(name);
    Schedules.Entry entry = entryName == null ? null : schedules.entry(name, entryName);
    if (entry != null) {
      EntryView view = entry.view();
      schedules.replace(
          name,
          entry.name(),
          entry,
          entry.with(view.pause().set(paused, now), view.nextAt(), view.lastAt()));
    } else if (group != null && entryName == null) {
      schedules.replace(name, group, group.with(group.pause().set(paused, now)));
    }
  }

  private boolean remove(String name, @Nullable String entryName) {
    Schedules.Group group = schedules.group(name);
    if (group == null) {
      return false;
    }
    if (entryName == null) {
      schedules
          .entriesOf(name)
          .forEach(entry -> schedules.replace(name, entry.name(), entry, null));
      schedules.replace(name, group, null);
      return true;
    }
    Schedules.Entry entry = schedules.entry(name, entryName);
    if (entry != null) {
      schedules.replace(name, entryName, entry, null);
      schedules.replace(name, group, group.resized(-1, -entry.view().definition().bytes()));
    }
    return entry != null;
  }

  /**
   * With {@code weighEntries}, the page ends when its entries are as much as one group can have.
   */
  private Answer.Crons page(@Nullable String after, boolean weighEntries, boolean showEntries) {
    List<GroupView> page = new ArrayList<>();
    long bytes = 0;
    for (Schedules.Group group : schedules.groupsAfter(after, GROUPS_IN_PAGE)) {
      bytes +=
          GROUP_BYTES + (weighEntries ? group.bytes() + (long) ENTRY_BYTES * group.entries() : 0);
      if (bytes > PAGE_BYTES) {
        return new Answer.Crons(page, true);
      }
      page.add(view(group, showEntries ? schedules.entriesOf(group.name()) : List.of()));
    }
    return new Answer.Crons(page, page.size() == GROUPS_IN_PAGE);
  }

  private static GroupView view(Schedules.Group group, List<Schedules.Entry> entries) {
    return new GroupView(
        group.name(),
        group.timezone(),
        group.pause(),
        entries.stream().map(Schedules.Entry::view).toList());
  }
}
