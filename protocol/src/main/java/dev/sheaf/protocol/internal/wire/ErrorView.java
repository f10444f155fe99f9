package dev.sheaf.protocol.internal.wire;

/** One entry in a job's history of errors. Attempts count from 1. */
public record ErrorView(int attempt, Failure failure, long dequeuedAt, long failedAt) {}
