package dev.sheaf.protocol.internal.cron;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.ShardChoice;
import org.jspecify.annotations.Nullable;

/**
 * What a client asks of a shard's schedules. Unless it says otherwise, the answer is {@link
 * Answer.Crons} with the one group, {@link Answer.NotFound} or {@link Answer.Refused}. With an
 * {@code entry}, a command is about that entry alone, and the answer has no other.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
public sealed interface CronCommand {
  /** The shard that owns a group. This is part of the stored format. */
  static int shardOf(String group, int shards) {
    return ShardChoice.of(group.hashCode(), shards);
  }

  /** Makes the group, or replaces it. */
  record PutGroup(String group, GroupDefinition definition) implements CronCommand {}

  /** Makes the group if need be. With {@code onlyIfNew}, a name in use is a conflict. */
  record PutEntry(String group, EntryDefinition definition, boolean onlyIfNew)
      implements CronCommand {}

  /** Changes nothing. */
  record Read(String group, @Nullable String entry) implements CronCommand {}

  /** Pauses or resumes. */
  record SetPaused(String group, @Nullable String entry, boolean paused) implements CronCommand {}

  /** Gives a group another zone, or with null none. It pauses or resumes it too, if asked. */
  record SetZone(String group, @Nullable String timezone, @Nullable Boolean paused)
      implements CronCommand {}

  /** Answered by {@link Answer.Done} if there was one. */
  record Remove(String group, @Nullable String entry) implements CronCommand {}

  /** The next few groups after the one named, in an order of the shard's own. */
  record ListGroups(@Nullable String after, boolean withEntries) implements CronCommand {}

  /** Removes the next few groups. Answered like a listing of them, with no entries. */
  record RemoveGroups(@Nullable String after) implements CronCommand {}
}
