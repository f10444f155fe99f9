package dev.sheaf.engine.internal.dispatch;

/** The ready jobs of a queue that have a large payload, or the others. */
public record Lane(String queue, boolean large) {}
