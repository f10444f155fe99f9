package dev.sheaf.protocol.internal.wire;

/**
 * A record that a shard could not apply, and keeps until it is replayed or deleted.
 *
 * @param id shaped like a job's, and never equal to one
 * @param at when it was set aside
 * @param topic where it stood, with {@code offset}; the partition is the shard's number
 * @param holds what is in it, in words
 */
public record AsideView(JobId id, long at, String topic, long offset, String holds, String error) {}
