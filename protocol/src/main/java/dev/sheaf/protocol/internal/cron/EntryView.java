package dev.sheaf.protocol.internal.cron;

/**
 * An entry as its shard has it.
 *
 * @param nextAt its next tick, which passes with no enqueue while it or its group is paused; or
 *     {@link CronExpression#NEVER}
 * @param lastAt when it last enqueued, or 0
 */
public record EntryView(EntryDefinition definition, PauseState pause, long nextAt, long lastAt) {}
