package dev.sheaf.streamapp.internal.http.call;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Bounds the bytes of the bodies that are in memory at once. Large ones, coming or going, wait
 * their turn in the order of their arrival. Small ones have a part of their own, and never wait.
 */
public final class BodyBudget {
  /** Each holds a thread while it waits. */
  public static final int MOST_WAITING = 48;

  private static final int SMALL_BYTES = 32 << 20;
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);

  /** While others wait, a body must move a megabyte a second after its head start. */
  private static final long NANOS_FOR_BYTE = 1_000;

  private static final long HEAD_START_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final Semaphore small = new Semaphore(SMALL_BYTES);
  private final Semaphore places = new Semaphore(MOST_WAITING);
  private final Semaphore large;
  private final int largeBytes;

  BodyBudget(int largeBytes) {
    this.largeBytes = largeBytes;
    this.large = new Semaphore(largeBytes, /* fair= */ true);
  }

  /** A body takes two or three times its bytes while it is checked. 512 MB have room for two. */
  public static BodyBudget forHeap(long heapBytes) {
    return new BodyBudget((int) Math.min(4L * RequestBody.MAX_LARGE_BYTES, heapBytes / 7));
  }

  public Share share() {
    return new Share();
  }

  /** What one request holds, until it is closed. */
  public final class Share implements AutoCloseable {
    private final AtomicInteger smallHeld = new AtomicInteger();
    private final AtomicInteger largeHeld = new AtomicInteger();

    private Share() {}

    void addSmall(int bytes) {
      if (!small.tryAcquire(bytes)) {
        throw busy();
      }
      smallHeld.addAndGet(bytes);
    }

    /** Blocks until there is room, or throws a 503. More than the whole budget takes all of it. */
    public void awaitTurn(long bytes) {
      int wanted = (int) Math.min(bytes, largeBytes);
      if (!places.tryAcquire()) {
        throw busy();
      }
      // Many that waited with a small start each would leave no room for small requests.
      small.release(smallHeld.getAndSet(0));
      try {
        if (!large.tryAcquire(wanted, LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS)) {
          throw busy();
        }
        largeHeld.addAndGet(wanted);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new HttpFailure(503, "this instance is stopping");
      } finally {
        places.release();
      }
    }

    /** For a body that has turned out smaller than its turn allowed for. */
    void keepOnly(long bytes) {
      int held = largeHeld.getAndUpdate(now -> (int) Math.min(now, bytes));
      large.release((int) Math.max(0, held - bytes));
    }

    /** Whether its turn should be taken away, after moving so few bytes in this time. */
    public boolean isTooSlow(long bytes, long nanos) {
      return largeHeld.get() > 0
          && nanos > HEAD_START_NANOS + bytes * NANOS_FOR_BYTE
          && large.hasQueuedThreads();
    }

    @Override
    public void close() {
      small.release(smallHeld.getAndSet(0));
      keepOnly(0);
    }
  }

  private static HttpFailure busy() {
    return new HttpFailure(503, "too many large requests are in progress");
  }
}
