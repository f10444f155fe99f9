package dev.sheaf.client.internal.send;

import dev.sheaf.protocol.internal.wire.Answer;
import java.util.concurrent.CompletableFuture;

/**
 * One part of an enqueue on its way.
 *
 * @param stored completes when Kafka has it
 * @param answer completes when the service has accepted or refused it
 */
public record SentPart(CompletableFuture<Void> stored, CompletableFuture<Answer> answer) {}
