package dev.sheaf.testkit.internal.memory;

import dev.sheaf.client.SheafClient;
import dev.sheaf.client.Tracing;
import dev.sheaf.client.internal.chunk.PayloadAssembly;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.client.internal.send.Outgoing;
import dev.sheaf.client.internal.trace.Tracer;
import dev.sheaf.engine.internal.memory.MemoryCluster;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Caller;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Reply;
import dev.sheaf.protocol.internal.wire.Request;
import dev.sheaf.protocol.internal.wire.Topics;
import java.util.concurrent.CompletableFuture;

/** A client's way into a {@link MemoryCluster}. Every future is complete when it is returned. */
public final class MemoryChannel implements Channel {
  private static final Caller CALLER = new Caller(1, 0);

  /** Also the lock over itself. */
  private final MemoryCluster cluster;

  private volatile Tracing tracing = Tracing.global();

  private final Topics topics;
  private final MemoryChunks chunks;

  public MemoryChannel(MemoryCluster cluster) {
    this.cluster = cluster;
    this.topics = cluster.layout().topics();
    this.chunks = new MemoryChunks(cluster);
  }

  /** A real client on this channel. */
  public SheafClient client() {
    try {
      var constructor = SheafClient.class.getDeclaredConstructor(Channel.class);
      constructor.setAccessible(true);
      return constructor.newInstance(this);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "sheaf-testkit and sheaf-client must have the same version", e);
    }
  }

  public void tracing(Tracing chosen) {
    tracing = Tracer.of(chosen);
  }

  @Override
  public Tracing tracing() {
    return tracing;
  }

  @Override
  public long now() {
    synchronized (cluster) {
      return cluster.now();
    }
  }

  @Override
  public CompletableFuture<Void> enqueue(Outgoing enqueue) {
    synchronized (cluster) {
      enqueue
          .upload(chunks)
          .join()
          .forEach(part -> cluster.produce(topics.enqueue(), 0, part, null));
    }
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public CompletableFuture<Answer.Accepted> submit(Outgoing enqueue) {
    synchronized (cluster) {
      return Channel.receipt(
          enqueue.upload(chunks).join().stream()
              .map(part -> ask(topics.enqueue(), 0, part))
              .toList());
    }
  }

  @Override
  public CompletableFuture<JobView> withPayload(JobView job) {
    synchronized (cluster) {
      return CompletableFuture.supplyAsync(
          () -> PayloadAssembly.withPayload(job, chunks), Runnable::run);
    }
  }

  @Override
  public CompletableFuture<Answer> call(int shard, Command command) {
    return shard >= shards()
        ? CompletableFuture.completedFuture(new Answer.NotFound())
        : ask(topics.commands(), shard, new Request(CALLER, 1_000, command).encode());
  }

  @Override
  public int shards() {
    return cluster.layout().shards();
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}

  private CompletableFuture<Answer> ask(String topic, int partition, byte[] record) {
    synchronized (cluster) {
      cluster.produce(topic, partition, record, CALLER);
      return CompletableFuture.completedFuture(
          Reply.decode(cluster.drain(topics.replies()).get(0)).answer());
    }
  }
}
