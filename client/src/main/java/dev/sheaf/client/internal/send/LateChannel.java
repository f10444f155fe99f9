package dev.sheaf.client.internal.send;

import dev.sheaf.client.Connection;
import dev.sheaf.client.SheafException;
import dev.sheaf.client.Tracing;
import dev.sheaf.client.UnavailableException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.JobView;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A channel that connects in the background, and keeps trying until it has. Until then a call waits
 * for that, as it would for a slow Kafka, and then fails with the cause of the last try.
 */
public final class LateChannel implements Channel {
  private static final Logger LOG = LoggerFactory.getLogger(LateChannel.class);
  private static final long PAUSE_MS = 1_000;

  private final Connection connection;
  private final Thread connector;
  private final AtomicReference<@Nullable SheafException> unreported = new AtomicReference<>();
  private volatile @Nullable Channel connected;

  /** Guarded by this, as is the next. */
  private @Nullable RuntimeException problem;

  private boolean closed;

  public LateChannel(Supplier<Channel> connect, Connection connection) {
    this.connection = connection;
    connector = Threads.named("connect").newThread(() -> keepTrying(connect));
    connector.start();
  }

  @Override
  public long now() {
    return System.currentTimeMillis();
  }

  @Override
  public CompletableFuture<Void> enqueue(Outgoing enqueue) {
    return send(channel -> channel.enqueue(enqueue));
  }

  @Override
  public CompletableFuture<Answer.Accepted> submit(Outgoing enqueue) {
    return send(channel -> channel.submit(enqueue));
  }

  @Override
  public CompletableFuture<Answer> call(int shard, Command command) {
    return channel().call(shard, command);
  }

  @Override
  public int shards() {
    return channel().shards();
  }

  @Override
  public CompletableFuture<JobView> withPayload(JobView job) {
    return channel().withPayload(job);
  }

  @Override
  public @Nullable KafkaClients kafka() {
    return channel().kafka();
  }

  @Override
  public Tracing tracing() {
    return connection.tracing();
  }

  @Override
  public void flush() {
    Channel channel = connected;
    if (channel != null) {
      channel.flush();
    }
    SheafException failure = unreported.getAndSet(null);
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      notifyAll();
    }
    connector.interrupt();
    Threads.join(connector, Duration.ofSeconds(5));
    Channel channel = connected;
    if (channel != null) {
      channel.close();
    }
  }

  private <T> CompletableFuture<T> send(Function<Channel, CompletableFuture<T>> call) {
    Channel channel;
    try {
      channel = channel();
    } catch (SheafException e) {
      unreported.set(e);
      LOG.warn("An enqueue was not sent: {}", e.getMessage());
      return CompletableFuture.failedFuture(e);
    }
    return call.apply(channel);
  }

  private Channel channel() {
    Channel channel = connected;
    return channel != null ? channel : awaitChannel();
  }

  private synchronized Channel awaitChannel() {
    long deadline = System.nanoTime() + connection.timeout().toNanos();
    while (connected == null) {
      if (closed) {
        throw new IllegalStateException("the client is closed");
      }
      long left = deadline - System.nanoTime();
      if (left <= 0) {
        String cause = problem == null ? "Kafka has not answered yet" : problem.getMessage();
        throw new UnavailableException("the client is not connected: " + cause, problem);
      }
      try {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new SheafException("interrupted while waiting for Kafka", e);
      }
    }
    return connected;
  }

  private void keepTrying(Supplier<Channel> connect) {
    try {
      while (true) {
        try {
          Channel channel = connect.get();
          if (!keep(channel)) {
            channel.close();
          }
          return;
        } catch (RuntimeException e) {
          if (!note(e)) {
            return;
          }
          Thread.sleep(PAUSE_MS);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized boolean keep(Channel channel) {
    if (!closed) {
      if (problem != null) {
        LOG.info("The client has connected");
      }
      connected = channel;
      notifyAll();
    }
    return !closed;
  }

  /** Logs each new cause once, and says whether to go on. */
  private synchronized boolean note(RuntimeException cause) {
    if (!closed && (problem == null || !problem.toString().equals(cause.toString()))) {
      LOG.warn("The client keeps trying to connect: {}", cause.getMessage());
    }
    problem = cause;
    return !closed;
  }
}
