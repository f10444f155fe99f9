package dev.sheaf.protocol.internal.cron;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A group as its shard has it.
 *
 * @param entries those that were asked for, in the order in which they were put
 */
public record GroupView(
    String name, @Nullable String timezone, PauseState pause, List<EntryView> entries) {}
